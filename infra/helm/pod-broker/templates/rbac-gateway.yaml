{{ include "broker.account" (list $ "gateway") }}
---
# The gateway faces the internet. It writes only sessions and user records, and reads Secrets only by name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "broker.metadata" (list $ "pod-broker-gateway") | nindent 2 }}
rules:
  - apiGroups: [gcp.solutions]
    resources: [brokerappconfigs]
    verbs: [list, watch]
  - apiGroups: [gcp.solutions]
    resources: [brokerappuserconfigs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [gcp.solutions]
    resources: [brokerusers]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: {{ prepend (.Values.tls.secrets | default (list "pod-broker-tls")) (.Values.keys.existingSecret | default "pod-broker-keys") | toJson }}
    verbs: [list, watch]
  {{- if .Values.metrics.tls }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [pod-broker-metrics-tls]
    verbs: [list, watch]
  {{- end }}
  # Replicas take turns by this one Lease when a file of --terminate-on-files changes.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [pod-broker-restart-gateway]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "broker.clusterMetadata" (list $ "gateway") | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
