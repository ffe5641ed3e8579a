# For `podbroker doctor`. Pods carry their own copy, so an edit here changes nothing.
apiVersion: v1
kind: ConfigMap
metadata: {{- include "broker.metadata" (list $ "pod-broker-settings") | nindent 2 }}
data:
  application.yaml: | {{- include "broker.settings" . | nindent 4 }}
