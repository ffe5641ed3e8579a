{{/* The properties under "broker." that both roles share. What differs by role is in their arguments. */}}
{{- define "broker.derivedSettings" -}}
url: {{ include "broker.url" . | quote }}
{{- if or .Values.sessionDomain (not .Values.url) }}
session-domain: {{ .Values.sessionDomain | default "localhost" | quote }}
{{- end }}
{{- with .Values.aliases }}
aliases: {{ toJson . }}
{{- end }}
{{- with .Values.admins }}
admin: {{ toJson . }}
{{- end }}
{{- with .Values.adminGroups }}
admin-group: {{ toJson . }}
{{- end }}
{{- if compact (values (.Values.brand | default dict)) }}
brand:
  {{- range $name, $value := .Values.brand }}
  {{- with $value }}
  {{ $name }}: {{ toJson . }}
  {{- end }}
  {{- end }}
{{- end }}
{{- with .Values.budgets }}
budgets: {{ toJson . }}
{{- end }}
{{- with .Values.editor }}
{{- if or .users .groups }}
editor: {users: {{ toJson (.users | default list) }}, groups: {{ toJson (.groups | default list) }}, allow-path-routing: {{ .allowPathRouting | default false }}}
{{- end }}
{{- end }}
auth: {{ .Values.auth.mode }}
{{- if eq .Values.auth.mode "oidc" }}
oidc:
  issuer: {{ .Values.auth.oidc.issuer | quote }}
  client-id: {{ .Values.auth.oidc.clientId | quote }}
{{- end }}
{{- if and (eq .Values.auth.mode "iap") .Values.auth.iap.audience }}
iap:
  audience: {{ toJson .Values.auth.iap.audience }}
{{- end }}
{{- with .Values.keys.existingSecret }}
keys-secret: {{ quote . }}
{{- end }}
{{- with .Values.trustedProxies }}
network:
  trusted-proxies: {{ toJson . }}
{{- end }}
{{- with .Values.tls.secrets }}
tls:
  secrets: {{ toJson . }}
{{- end }}
{{- with .Values.turn.urls }}
turn:
  urls: {{ toJson . }}
{{- end }}
{{- if eq .Values.serviceCa.provider "builtin" }}
service-ca:
  enabled: true
  cluster-domain: {{ .Values.serviceCa.clusterDomain | quote }}
  {{- if .Values.serviceCa.sessionNamespaces }}
  session-namespaces: true
  {{- end }}
  {{- if .Values.webhook.enabled }}
  webhooks: [{{ .Release.Namespace }}-pod-broker]
  {{- end }}
{{- end }}
{{- if eq .Values.exposure.type "gateway" }}
routes:
  gateway:
    {{- $parent := include "broker.parent" . | fromYaml }}
    name: {{ $parent.name | quote }}
    namespace: {{ $parent.namespace | quote }}
    {{- with $parent.sectionName }}
    section: {{ quote . }}
    {{- end }}
    {{- if .Values.exposure.gateway.listenerSets }}
    listener-sets: true
    {{- end }}
  request-timeout: {{ .Values.exposure.gateway.requestTimeout | quote }}
  {{- if .Values.exposure.gateway.issuer.name }}
  issuer: {{ toJson .Values.exposure.gateway.issuer }}
  {{- end }}
{{- end }}
{{- if .Values.metrics.enabled }}
metrics:
  port: 9090
  {{- if .Values.metrics.tls }}
  secret: pod-broker-metrics-tls
  {{- end }}
{{- end }}
log-format: {{ .Values.logFormat }}
{{- end }}

{{- define "broker.settings" -}}
{{- $derived := include "broker.derivedSettings" . | fromYaml }}
{{- with $derived.Error }}{{ fail . }}{{ end }}
{{- toYaml (dict "broker" (mergeOverwrite $derived (deepCopy .Values.settings))) }}
{{- end }}

{{/* The listener that serves the broker, as an HTTPRoute's parentRef. */}}
{{- define "broker.parent" -}}
{{- $gateway := .Values.exposure.gateway -}}
group: gateway.networking.k8s.io
kind: Gateway
name: {{ $gateway.name | quote }}
{{- if $gateway.create }}
namespace: {{ .Release.Namespace | quote }}
sectionName: {{ (urlParse (include "broker.url" .)).scheme }}
{{- else }}
namespace: {{ $gateway.namespace | default .Release.Namespace | quote }}
{{- with $gateway.section }}
sectionName: {{ quote . }}
{{- end }}
{{- end }}
{{- end }}
