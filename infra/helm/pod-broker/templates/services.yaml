apiVersion: v1
kind: Service
metadata:
  {{- include "broker.metadata" (list $ "pod-broker") | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .Values.service.clusterIP }}
  clusterIP: {{ quote . }}
  {{- end }}
  selector: {{- include "broker.selector" (list $ "gateway") | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http, protocol: TCP}
    {{- if .Values.tls.secrets }}
    - {name: https, port: 443, targetPort: http, protocol: TCP}
    {{- end }}
    - {name: pod-api, port: 8081, targetPort: pod-api, protocol: TCP}
---
# Gateways call any controller here, for the work that they may not do themselves.
apiVersion: v1
kind: Service
metadata: {{- include "broker.metadata" (list $ "pod-broker-controller") | nindent 2 }}
spec:
  selector: {{- include "broker.selector" (list $ "controller") | nindent 4 }}
  ports:
    - {name: channel, port: 8082, targetPort: channel, protocol: TCP}
{{- with .Values.exposure.service }}
{{- if and (eq $.Values.exposure.type "service") (ne .type "ClusterIP") }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "broker.metadata" (list $ "pod-broker-public") | nindent 2 }}
  {{- with .annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .type }}
  externalTrafficPolicy: {{ .externalTrafficPolicy }}
  {{- with .loadBalancerClass }}
  loadBalancerClass: {{ quote . }}
  {{- end }}
  {{- with .loadBalancerSourceRanges }}
  loadBalancerSourceRanges: {{ toJson . }}
  {{- end }}
  selector: {{- include "broker.selector" (list $ "gateway") | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http, protocol: TCP}
    {{- if hasPrefix "https:" $.Values.url }}
    - {name: https, port: 443, targetPort: http, protocol: TCP}
    {{- end }}
{{- end }}
{{- end }}
