{{/* Takes (list $ chart objects). The ClusterServiceVersion. */}}
{{- define "olm.csv" }}
{{- $root := first . }}
{{- $chart := index . 1 }}
{{- $objects := last . }}
{{- $deployments := include "olm.deployments" (list $root $objects) | fromJsonArray -}}
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: {{ $chart.name }}.v{{ $chart.version }}
  annotations:
    alm-examples: {{ $root.Files.Get "examples.yaml" | fromYamlArray | toJson | quote }}
    capabilities: Basic Install
    categories: Developer Tools
    containerImage: {{ $root.Values.image | quote }}
    description: {{ $chart.description | quote }}
    operatorframework.io/suggested-namespace: pod-broker-system
    operators.operatorframework.io/internal-objects: '["brokerusers.gcp.solutions"]'
spec:
  displayName: Pod Broker
  description: {{ $chart.description | quote }}
  keywords: {{ toJson $chart.keywords }}
  provider: {name: Pod Broker}
  version: {{ $chart.version | quote }}
  {{- with $root.Values.replaces }}
  {{- if not (semverCompare (print "<" $chart.version) .) }}{{ fail (printf "--replaces must name a version before %s, not %s" $chart.version .) }}{{ end }}
  replaces: {{ $chart.name }}.v{{ . }}
  {{- end }}
  minKubeVersion: {{ regexFind "[0-9]+\\.[0-9]+\\.[0-9]+" $chart.kubeVersion | quote }}
  installModes:
    # The broker reads apps and sessions in its own namespace only.
    - {type: OwnNamespace, supported: true}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
    - {type: AllNamespaces, supported: false}
  customresourcedefinitions:
    owned: {{- include "olm.owned" $root | fromJsonArray | toYaml | nindent 6 }}
  relatedImages: {{- include "olm.images" (list $root $deployments) | fromJsonArray | toYaml | nindent 4 }}
  webhookdefinitions: {{- include "olm.webhooks" (list $objects $deployments) | fromJsonArray | toYaml | nindent 4 }}
  install:
    strategy: deployment
    spec:
      permissions: {{- include "olm.permissions" (list $objects "Role") | fromJsonArray | toYaml | nindent 8 }}
      clusterPermissions: {{- include "olm.permissions" (list $objects "ClusterRole") | fromJsonArray | toYaml | nindent 8 }}
      deployments: {{- toYaml $deployments | nindent 8 }}
{{- end }}
