{{- /* These exist only while the hook runs. */}}
{{- if .Values.installJob.enabled }}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-weight" "-10" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded,hook-failed" }}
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
    verbs: [get, create, patch]
  # A migration writes every object back unchanged, and then says so in the CRD's status.
  - apiGroups: [gcp.solutions]
    resources: [brokerappconfigs, brokerappuserconfigs, brokerusers]
    verbs: [list, patch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions/status]
    resourceNames: [brokerappconfigs.gcp.solutions, brokerappuserconfigs.gcp.solutions, brokerusers.gcp.solutions]
    verbs: [patch]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    resourceNames: [pod-broker-node-helper]
    verbs: [get, create, patch]
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [{{ .Release.Namespace | quote }}]
    verbs: [get]
  {{- if .Values.certManager.install }}
  # Its manifest. Whoever may make its roles may make any, so narrower rules would protect nothing.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions, customresourcedefinitions/status]
    verbs: [get, create, patch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, create, patch]
  - apiGroups: [""]
    resources: [serviceaccounts, configmaps, services]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles, roles]
    verbs: [get, list, create, patch, delete, escalate, bind]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, rolebindings]
    verbs: [get, list, create, patch, delete]
  # The migration of its objects.
  - apiGroups: [cert-manager.io]
    resources: [certificates, certificaterequests, issuers, clusterissuers]
    verbs: [list, patch]
  - apiGroups: [acme.cert-manager.io]
    resources: [orders, challenges]
    verbs: [list, patch]
  # The proof that it works.
  - apiGroups: [cert-manager.io]
    resources: [certificates, issuers]
    resourceNames: [pod-broker-probe]
    verbs: [get, create, delete]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [pod-broker-probe]
    verbs: [delete]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- include "broker.clusterMetadata" (list $ "install") | nindent 2 }}
  annotations: {{ toJson $hook }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Release.Namespace }}-install}
subjects: [{kind: ServiceAccount, name: pod-broker-install, namespace: {{ .Release.Namespace | quote }}}]
{{- end }}
