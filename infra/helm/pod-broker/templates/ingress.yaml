{{- if eq .Values.exposure.type "ingress" }}
{{- $ingress := .Values.exposure.ingress }}
{{- $hosts := concat (include "broker.hosts" . | fromJsonArray) $ingress.extraHosts | uniq }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "broker.metadata" (list $ "pod-broker") | nindent 2 }}
  {{- with $ingress.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - secretName: {{ quote . }}
      hosts: {{ toJson $hosts }}
  {{- end }}
  rules:
    {{- range $hosts }}
    - host: {{ quote . }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: pod-broker, port: {name: http}}
    {{- end }}
{{- end }}
