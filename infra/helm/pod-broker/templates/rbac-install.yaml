{{- /* These exist only while the hook runs, or after it has failed. */}}
{{- if .Values.installJob.enabled }}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-weight" "-10" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "broker.metadata" (list $ "pod-broker-install") | nindent 2 }}
  annotations: {{ toJson $hook }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "broker.clusterMetadata" (list $ "install") | nindent 2 }}
  annotations: {{ toJson $hook }}
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [brokerappconfigs.gcp.solutions, brokerappuserconfigs.gcp.solutions, brokerusers.gcp.solutions]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    resourceNames: [pod-broker-node-helper]
    verbs: [get, create, patch]
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [{{ .Release.Namespace | quote }}]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "broker.clusterMetadata" (list $ "install") | nindent 2 }}
  annotations: {{ toJson $hook }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Release.Namespace }}-install}
subjects: [{kind: ServiceAccount, name: pod-broker-install, namespace: {{ .Release.Namespace | quote }}}]
{{- end }}
