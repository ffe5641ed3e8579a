apiVersion: v1
kind: ConfigMap
metadata: {{- include "broker.metadata" (list $ "pod-broker-settings") | nindent 2 }}
data:
  application.yaml: | {{- include "broker.settings" . | nindent 4 }}
