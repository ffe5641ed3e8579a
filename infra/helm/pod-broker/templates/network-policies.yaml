{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- range $role := list "gateway" "controller" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "broker.metadata" (list $ (printf "pod-broker-%s" $role)) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "broker.selector" (list $ $role) | nindent 6 }}
  policyTypes: [Ingress{{ if $policy.egress }}, Egress{{ end }}]
  {{- with $policy.egress }}
  egress:
    {{- toYaml . | nindent 4 }}
    {{- if eq $role "gateway" }}
    - ports: [{port: 8082, protocol: TCP}]
      to:
        - podSelector:
            matchLabels: {{- include "broker.selector" (list $ "controller") | nindent 14 }}
    {{- end }}
  {{- end }}
  ingress:
    {{- if eq $role "gateway" }}
    - ports: [{port: 8080, protocol: TCP}]
      {{- with $policy.from }}
      from: {{ toJson . }}
      {{- end }}
    # By the pods' label, since a namespace that was made beforehand has none of ours.
    - ports: [{port: 8081, protocol: TCP}]
      from:
        - namespaceSelector: {}
          podSelector:
            matchLabels: {app.broker/broker: {{ $.Release.Namespace | quote }}}
        {{- if $.Values.selkies.enabled }}
        - namespaceSelector: {}
          podSelector:
            matchExpressions: [{key: app.kubernetes.io/managed-by, operator: In, values: [pod-broker, reservation-broker]}]
        {{- end }}
    {{- else }}
    - ports: [{port: 8082, protocol: TCP}]
      from:
        - podSelector:
            matchLabels: {{- include "broker.selector" (list $ "gateway") | nindent 14 }}
    {{- end }}
    {{- if and (eq $role "controller") $.Values.webhook.enabled }}
    # From anywhere, as the API server has no address that holds on every cluster.
    - ports: [{port: 9443, protocol: TCP}]
    {{- end }}
    {{- if $.Values.metrics.enabled }}
    - ports: [{port: 9090, protocol: TCP}]
      from:
        {{- with $policy.metricsFrom }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - namespaceSelector:
            matchExpressions: [{key: app.broker/broker, operator: DoesNotExist}]
          podSelector:
            matchExpressions: [{key: app.broker/broker, operator: DoesNotExist}]
        {{- end }}
    {{- end }}
{{- end }}
{{- end }}
