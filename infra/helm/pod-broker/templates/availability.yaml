{{- range $role := list "gateway" "controller" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "broker.metadata" (list $ (printf "pod-broker-%s" $role)) | nindent 2 }}
spec:
  maxUnavailable: 1
  # Else a replica that cannot start would hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "broker.selector" (list $ $role) | nindent 6 }}
{{- end }}
{{- with .Values.gateway }}
{{- if .autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "broker.metadata" (list $ "pod-broker-gateway") | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: pod-broker-gateway}
  minReplicas: {{ int .replicas }}
  maxReplicas: {{ int .autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ int .autoscaling.cpuUtilization }}}
  behavior:
    # A JVM is busy while it starts, which is no reason for another.
    scaleUp:
      stabilizationWindowSeconds: 120
    # Slowly, since the streams of each replica that goes must reconnect.
    scaleDown:
      stabilizationWindowSeconds: 1800
      policies: [{type: Pods, value: 1, periodSeconds: 600}]
{{- end }}
{{- end }}
