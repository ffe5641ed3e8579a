{{- if .Values.selkies.enabled }}
# What the controller needs, on top of its own rights, to run Selkies' bundles. Gateways need nothing more.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "broker.clusterMetadata" (list $ "bundles") | nindent 2 }}
rules:
  # It still cannot delete a namespace.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [patch]
  - apiGroups: [""]
    resources: [configmaps, persistentvolumes, secrets, serviceaccounts, services]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [patch, delete]
  - apiGroups: [iam.cnrm.cloud.google.com]
    resources: [iampolicymembers]
    verbs: [get, list, create, patch, delete]
  # Shutdown hooks.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  # To read the routes of the sessions that Selkies started, and to remove them at their end.
  - apiGroups: [networking.istio.io]
    resources: [destinationrules, gateways, serviceentries, virtualservices]
    verbs: [get, list, delete]
  {{- with .Values.selkies.extraRules }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "broker.clusterMetadata" (list $ "bundles") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ .Release.Namespace }}-bundles}
subjects: [{kind: ServiceAccount, name: pod-broker-controller, namespace: {{ .Release.Namespace | quote }}}]
{{- end }}
