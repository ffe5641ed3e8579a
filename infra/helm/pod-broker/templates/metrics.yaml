{{- $metrics := .Values.metrics }}
{{- $prefix := get (dict "builtin" "app.broker" "openshift" "service.beta.openshift.io") .Values.serviceCa.provider }}
{{- if and (not $metrics.enabled) (or $metrics.tls $metrics.podMonitor.enabled) }}
{{- fail "metrics.tls and metrics.podMonitor need metrics.enabled" }}
{{- end }}
{{- if and $metrics.tls $prefix }}
---
# Prometheus scrapes each pod. This Service only gives their certificate its name.
apiVersion: v1
kind: Service
metadata:
  {{- include "broker.metadata" (list $ "pod-broker-metrics") | nindent 2 }}
  annotations:
    {{ $prefix }}/serving-cert-secret-name: pod-broker-metrics-tls
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: pod-broker}
  ports:
    - {name: metrics, port: 9090, targetPort: metrics, protocol: TCP}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "broker.metadata" (list $ "pod-broker-metrics-ca") | nindent 2 }}
  annotations:
    {{ $prefix }}/inject-cabundle: "true"
{{- end }}
{{- with $metrics.podMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: pod-broker
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ merge (include "broker.releaseLabels" $ | fromYaml) .labels | toJson }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: pod-broker}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: [gateway, controller]}
  podMetricsEndpoints:
    - port: metrics
      path: /metrics
      interval: {{ .interval | quote }}
      {{- if $metrics.tls }}
      scheme: https
      tlsConfig:
        serverName: pod-broker-metrics.{{ $.Release.Namespace }}.svc
        ca:
          configMap: {name: pod-broker-metrics-ca, key: service-ca.crt}
      {{- end }}
{{- end }}
{{- end }}
{{- with $metrics.rules }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: pod-broker
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{ merge (include "broker.releaseLabels" $ | fromYaml) .labels | toJson }}
spec: {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- end }}
{{- with $metrics.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pod-broker-dashboard
  namespace: {{ .namespace | default $.Release.Namespace | quote }}
  labels: {{ merge (include "broker.releaseLabels" $ | fromYaml) .labels | toJson }}
data:
  pod-broker.json: | {{- $.Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
