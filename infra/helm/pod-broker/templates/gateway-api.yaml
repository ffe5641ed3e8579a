{{- /* Fields that the API server would default are written out, so that Argo CD sees no difference. */}}
{{- if eq .Values.exposure.type "gateway" }}
{{- $gateway := .Values.exposure.gateway }}
{{- $parent := include "broker.parent" . | fromYaml }}
{{- $secure := hasPrefix "https:" .Values.url }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {{- include "broker.metadata" (list $ "pod-broker") | nindent 2 }}
spec:
  parentRefs: [{{ toJson $parent }}]
  hostnames: {{ include "broker.hosts" . }}
  rules:
    - matches: [{path: {type: PathPrefix, value: /}}]
      backendRefs: [{group: "", kind: Service, name: pod-broker, port: 80, weight: 1}]
      {{- with $gateway.requestTimeout }}
      timeouts: {request: {{ quote . }}}
      {{- end }}
{{- if $gateway.create }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  {{- include "broker.metadata" (list $ $gateway.name) | nindent 2 }}
  {{- with $gateway.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  gatewayClassName: {{ $gateway.className | quote }}
  {{- with $gateway.addresses }}
  addresses: {{ toJson . }}
  {{- end }}
  {{- if $gateway.listenerSets }}
  allowedListeners: {namespaces: {from: Same}}
  {{- end }}
  listeners:
    - name: http
      protocol: HTTP
      port: 80
      allowedRoutes: {namespaces: {from: Same}}
    {{- if $secure }}
    - name: https
      protocol: HTTPS
      port: 443
      allowedRoutes: {namespaces: {from: Same}}
      {{- with $gateway.tlsSecrets }}
      tls:
        mode: Terminate
        certificateRefs:
          {{- range . }}
          - {group: "", kind: Secret, name: {{ quote . }}}
          {{- end }}
      {{- end }}
    {{- end }}
{{- if $secure }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {{- include "broker.metadata" (list $ "pod-broker-redirect") | nindent 2 }}
spec:
  parentRefs: [{{ toJson (merge (dict "sectionName" "http") $parent) }}]
  rules:
    - matches: [{path: {type: PathPrefix, value: /}}]
      filters:
        - type: RequestRedirect
          requestRedirect: {scheme: https, statusCode: 301}
{{- end }}
{{- end }}
{{- end }}
