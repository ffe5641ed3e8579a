{{- if .Values.selkies.istioAlias }}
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
{{- if .Values.networkPolicy.enabled }}
---
# The pods that Selkies started lack our own label.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "broker.metadata" (list $ "pod-broker-selkies") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "broker.selector" (list $ "gateway") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8081, protocol: TCP}]
      from:
        - namespaceSelector: {}
          podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/managed-by, operator: In, values: [pod-broker, reservation-broker]}
{{- end }}
{{- end }}
