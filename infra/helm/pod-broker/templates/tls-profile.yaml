{{- if not .Values.tls.profile.openshift }}
# The controller reads this as a file, and injects the result into every ConfigMap that asks for it.
apiVersion: v1
kind: ConfigMap
metadata: {{- include "broker.metadata" (list $ "pod-broker-serving-info") | nindent 2 }}
data:
  serving-info.yaml: | {{- toYaml (dict "tlsSecurityProfile" (pick .Values.tls.profile "type" "custom")) | nindent 4 }}
{{- end }}
---
# The gateways' profile. Its data is the controller's to write.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "broker.metadata" (list $ "pod-broker-tls-profile") | nindent 2 }}
  annotations:
    app.broker/inject-tls: "true"
