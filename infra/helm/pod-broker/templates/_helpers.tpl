{{/* Names are fixed, since the broker finds its objects by them. A namespace holds one release. */}}

{{/* Takes (list $ component). Users' namespaces admit the pods that bear this name. */}}
{{- define "broker.selector" -}}
app.kubernetes.io/name: pod-broker
app.kubernetes.io/component: {{ index . 1 }}
{{- end }}

{{- define "broker.releaseLabels" -}}
app.kubernetes.io/part-of: pod-broker
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Takes (list $ name). */}}
{{- define "broker.metadata" -}}
name: {{ index . 1 }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "broker.releaseLabels" (first .) | nindent 2 }}
{{- end }}

{{/* Takes (list $ suffix), for what belongs to no namespace. */}}
{{- define "broker.clusterMetadata" -}}
name: {{ (first .).Release.Namespace }}-{{ index . 1 }}
labels: {{- include "broker.releaseLabels" (first .) | nindent 2 }}
{{- end }}

{{/* Takes an image's values. */}}
{{- define "broker.reference" -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag }}{{ end }}
{{- end }}

{{- define "broker.image" -}}
{{ include "broker.reference" (merge (deepCopy .Values.image) (dict "tag" .Chart.AppVersion)) }}
{{- end }}

{{- define "broker.url" -}}
{{ .Values.url | default "http://localhost:8080" | trimSuffix "/" }}
{{- end }}

{{- define "broker.host" -}}
{{ (urlParse (include "broker.url" .)).hostname }}
{{- end }}

{{/* Every name that leads to the gateways, apart from apps' own, as a JSON list. */}}
{{- define "broker.hosts" -}}
{{- $hosts := prepend .Values.aliases (include "broker.host" .) }}
{{- with .Values.sessionDomain }}{{ $hosts = append $hosts (printf "*.%s" .) }}{{ end }}
{{- $hosts | uniq | toJson }}
{{- end }}

{{/* The restricted Pod Security Standard. The user is the image's, or the one that OpenShift assigns. */}}
{{- define "broker.podSecurity" -}}
runAsNonRoot: true
seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "broker.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
{{- end }}

{{- define "broker.pullSecrets" -}}
{{- with .Values.image.pullSecrets -}}
imagePullSecrets:
{{- range . }}
  - name: {{ . | quote }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes the values of a component. */}}
{{- define "broker.placement" -}}
{{- range $key, $value := pick . "nodeSelector" "tolerations" "affinity" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes (list variable secret key). */}}
{{- define "broker.secretVariable" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 }}}
{{- end }}

{{/* Takes (list $ role). Its service account, bound to the Role and the ClusterRole of its name. */}}
{{- define "broker.account" -}}
{{- $role := index . 1 }}
{{- $ := first . }}
{{- $name := printf "pod-broker-%s" $role -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "broker.metadata" (list $ $name) | nindent 2 }}
  {{- with (get $.Values $role).serviceAccountAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "broker.metadata" (list $ $name) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace | quote }}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "broker.clusterMetadata" (list $ $role) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $.Release.Namespace }}-{{ $role }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace | quote }}}]
{{- end }}

{{/* The JVM refuses -Xshare beside the image's AOT cache, so it is said in the cache's terms. */}}
{{- define "broker.javaOptions" -}}
{{- . | default "" | replace "-Xshare:off" "-XX:AOTMode=off" | replace "-Xshare:auto" "" | replace "-Xshare:on" "" | trim }}
{{- end }}
