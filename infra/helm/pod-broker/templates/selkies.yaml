{{- if .Values.selkies.istioAlias }}
{{- if not .Values.selkies.enabled }}
{{- fail "selkies.istioAlias needs selkies.enabled, which lets bundles' pods through the gateways' NetworkPolicy" }}
{{- end }}
# Bundles call port 80, and an alias cannot change a port.
apiVersion: v1
kind: Service
metadata: {{- include "broker.metadata" (list $ "pod-broker-pod-api") | nindent 2 }}
spec:
  selector: {{- include "broker.selector" (list $ "gateway") | nindent 4 }}
  ports:
    - {name: pod-api, port: 80, targetPort: pod-api, protocol: TCP}
---
apiVersion: v1
kind: Service
metadata:
  name: istio-ingressgateway
  namespace: istio-system
  labels: {{- include "broker.releaseLabels" $ | nindent 4 }}
spec:
  type: ExternalName
  externalName: pod-broker-pod-api.{{ .Release.Namespace }}.svc.cluster.local
{{- end }}
