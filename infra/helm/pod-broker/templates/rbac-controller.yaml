{{ include "broker.account" (list $ "controller") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "broker.metadata" (list $ "pod-broker-controller") | nindent 2 }}
rules:
  - apiGroups: [gcp.solutions]
    resources: [brokerappconfigs, brokerappuserconfigs, brokerusers]
    verbs: [get, list, watch]
  - apiGroups: [gcp.solutions]
    resources: [brokerappconfigs/status, brokerappuserconfigs/status]
    verbs: [update]
  {{- $broker := dig "broker" dict (include "broker.settings" . | fromYaml) }}
  {{- $editor := dig "editor" dict $broker }}
  {{- $byHost := and (get $broker "session-domain") (ne (lower (get $broker "routing")) "path") }}
  {{- if and (or $editor.users $editor.groups) (or $byHost (eq (toString (get $editor "allow-path-routing")) "true")) }}
  # The console's app editor.
  - apiGroups: [gcp.solutions]
    resources: [brokerappconfigs]
    verbs: [create, update]
  {{- end }}
  - apiGroups: [apps]
    resources: [controllerrevisions]
    verbs: [get, list, create, update, delete]
  # Pre-pulling and placeholder pods.
  - apiGroups: [apps]
    resources: [daemonsets, deployments]
    verbs: [list, watch, create, update, delete]
  # For apps' domains. It may always remove what it made while these were on.
  {{- $routes := dig "broker" "routes" dict (include "broker.settings" . | fromYaml) }}
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [list, delete{{ if dig "gateway" "name" "" $routes }}, create, update{{ end }}]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [listenersets]
    verbs: [list, delete{{ if dig "gateway" "listener-sets" false $routes }}, create, update{{ end }}]
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [list, delete{{ if dig "issuer" "name" "" $routes }}, create, update{{ end }}]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  {{- if eq .Values.serviceCa.provider "builtin" }}
  - apiGroups: [""]
    resources: [services]
    verbs: [list, watch, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "broker.clusterMetadata" (list $ "controller") | nindent 2 }}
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
  {{- if and .Values.serviceCa.sessionNamespaces (eq .Values.serviceCa.provider "builtin") }}
  - apiGroups: [""]
    resources: [services]
    verbs: [list, watch, patch]
  {{- end }}
  {{- if and .Values.webhook.enabled (eq .Values.serviceCa.provider "builtin") }}
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [{{ .Release.Namespace }}-pod-broker]
    verbs: [list, watch, update]
  {{- end }}
  {{- if .Values.tls.profile.openshift }}
  - apiGroups: [config.openshift.io]
    resources: [apiservers]
    resourceNames: [cluster]
    verbs: [list, watch]
  {{- end }}
