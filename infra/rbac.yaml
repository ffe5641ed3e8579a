# The rights of each role of `podbroker serve`, for running it without the chart. Both roles in one process need both.
# Written by infra/generate from the chart's templates; change those.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pod-broker-gateway
  namespace: "pod-broker-system"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: pod-broker-system-gateway
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: pod-broker-system-gateway
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pod-broker-system-gateway}
subjects: [{kind: ServiceAccount, name: pod-broker-gateway, namespace: "pod-broker-system"}]
---
# The gateway faces the internet. It writes only sessions and user records, and reads Secrets only by name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: pod-broker-gateway
  namespace: "pod-broker-system"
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
    resourceNames: ["pod-broker-keys","pod-broker-tls"]
    verbs: [list, watch]
  # Replicas take turns by this one Lease when a file of --terminate-on-files changes.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [pod-broker-restart-gateway]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: pod-broker-gateway
  namespace: "pod-broker-system"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pod-broker-gateway}
subjects: [{kind: ServiceAccount, name: pod-broker-gateway, namespace: "pod-broker-system"}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: pod-broker-controller
  namespace: "pod-broker-system"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: pod-broker-system-controller
rules:
  # It cannot delete a namespace. It patches a home to grow it, and deletes one only when its session or an admin's purge names it.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, create]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, update]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [pod-broker-system-pod-broker]
    verbs: [list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: pod-broker-system-controller
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: pod-broker-system-controller}
subjects: [{kind: ServiceAccount, name: pod-broker-controller, namespace: "pod-broker-system"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: pod-broker-controller
  namespace: "pod-broker-system"
rules:
  - apiGroups: [gcp.solutions]
    resources: [brokerappconfigs, brokerappuserconfigs, brokerusers]
    verbs: [get, list, watch]
  - apiGroups: [gcp.solutions]
    resources: [brokerappconfigs/status, brokerappuserconfigs/status]
    verbs: [update]
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [get, list, create, update, delete]
  # Pre-pulling and placeholder pods.
  - apiGroups: [apps]
    resources: [daemonsets, deployments]
    verbs: [list, watch, create, update, delete]
  # For apps' domains. It may always remove what it made while these were on.
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [list, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [listenersets]
    verbs: [list, delete]
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [list, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [""]
    resources: [services]
    verbs: [list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: pod-broker-controller
  namespace: "pod-broker-system"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: pod-broker-controller}
subjects: [{kind: ServiceAccount, name: pod-broker-controller, namespace: "pod-broker-system"}]
