{{- if .Values.webhook.enabled }}
{{- $prefix := get (dict "builtin" "app.broker" "openshift" "service.beta.openshift.io") .Values.serviceCa.provider }}
{{- $annotations := deepCopy .Values.webhook.annotations }}
{{- with $prefix }}{{ $_ := set $annotations (printf "%s/inject-cabundle" .) "true" }}{{ end }}
apiVersion: v1
kind: Service
metadata:
  {{- include "broker.metadata" (list $ "pod-broker-webhook") | nindent 2 }}
  {{- with $prefix }}
  annotations:
    {{ . }}/serving-cert-secret-name: pod-broker-webhook-tls
  {{- end }}
spec:
  selector: {{- include "broker.selector" (list $ "controller") | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: webhook, protocol: TCP}
---
# It has no caBundle, so that neither Helm nor Argo CD owns the one that is injected.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "broker.clusterMetadata" (list $ "pod-broker") | nindent 2 }}
  {{- with $annotations }}
  annotations: {{ toJson . }}
  {{- end }}
webhooks:
  - name: apps.app.broker
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: {{ .Values.webhook.failurePolicy }}
    timeoutSeconds: {{ int .Values.webhook.timeoutSeconds }}
    clientConfig:
      service: {name: pod-broker-webhook, namespace: {{ .Release.Namespace | quote }}, path: /validate, port: 443}
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}}
    # Deletions and statuses never wait on it, nor does an update that leaves the spec alone, as a migration's.
    matchConditions:
      - name: spec-changes
        expression: oldObject == null || has(object.spec) != has(oldObject.spec) || (has(object.spec) && object.spec != oldObject.spec)
    rules:
      - apiGroups: [gcp.solutions]
        apiVersions: [v1]
        resources: [brokerappconfigs]
        operations: [CREATE, UPDATE]
        scope: Namespaced
{{- end }}
