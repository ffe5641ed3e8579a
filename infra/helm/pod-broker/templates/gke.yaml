{{- if .Values.gke.enabled }}
{{- $gke := .Values.gke }}
{{- $iap := eq .Values.auth.mode "iap" }}
{{- if ne .Values.exposure.type "gateway" }}
{{- fail "gke.enabled needs exposure.type gateway" }}
{{- end }}
{{- if and $iap (not (and $gke.iap.clientId $gke.iap.existingSecret)) }}
{{- fail "auth.mode iap on GKE needs gke.iap.clientId and gke.iap.existingSecret" }}
{{- end }}
# The load balancer reads no readiness probe. By itself it asks for /, and takes a redirect to sign-in for a failure.
apiVersion: networking.gke.io/v1
kind: HealthCheckPolicy
metadata: {{- include "broker.metadata" (list $ "pod-broker") | nindent 2 }}
spec:
  targetRef: {group: "", kind: Service, name: pod-broker}
  default:
    checkIntervalSec: 5
    timeoutSec: 5
    healthyThreshold: 1
    unhealthyThreshold: 2
    config:
      type: HTTP
      httpHealthCheck: {requestPath: /readyz, portSpecification: USE_FIXED_PORT, port: 8080}
---
apiVersion: networking.gke.io/v1
kind: GCPBackendPolicy
metadata: {{- include "broker.metadata" (list $ "pod-broker") | nindent 2 }}
spec:
  targetRef: {group: "", kind: Service, name: pod-broker}
  default:
    timeoutSec: {{ int $gke.timeoutSeconds }}
    # For as long as a gateway that is shutting down lets its streams run, up to Google's limit.
    connectionDraining:
      drainingTimeoutSec: {{ min 3600 (add .Values.shutdown.delaySeconds .Values.shutdown.streamGraceSeconds) }}
    {{- with $gke.securityPolicy }}
    securityPolicy: {{ quote . }}
    {{- end }}
    {{- if $iap }}
    iap:
      enabled: true
      clientID: {{ quote $gke.iap.clientId }}
      oauth2ClientSecret: {name: {{ quote $gke.iap.existingSecret }}}
    {{- end }}
{{- if and $gke.sslPolicy .Values.exposure.gateway.create }}
---
apiVersion: networking.gke.io/v1
kind: GCPGatewayPolicy
metadata: {{- include "broker.metadata" (list $ "pod-broker") | nindent 2 }}
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: {{ quote .Values.exposure.gateway.name }}}
  default:
    sslPolicy: {{ quote $gke.sslPolicy }}
{{- end }}
{{- with $gke.appBuildAccount }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "broker.metadata" (list $ "pod-broker-app-build") | nindent 2 }}
rules:
  - apiGroups: [gcp.solutions]
    resources: [brokerappconfigs]
    verbs: [get, list, watch, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "broker.metadata" (list $ "pod-broker-app-build") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pod-broker-app-build}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: {{ quote . }}}]
{{- end }}
{{- end }}
