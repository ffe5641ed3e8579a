{{/* The real chart's objects, out of their namespace. Like each part below, it gives a JSON list. */}}
{{- define "olm.objects" }}
{{- $objects := list }}
{{- range regexSplit "(?m)^---$" (.Files.Get "input/rendered.yaml") -1 }}
  {{- $object := fromYaml . }}
  {{- with $object.Error }}{{ fail . }}{{ end }}
  {{- if $object.kind }}
    {{- if ne ($object.metadata.namespace | default $.Release.Namespace) $.Release.Namespace }}
      {{- fail (printf "a bundle cannot hold the %s %s, which is in another namespace" $object.kind $object.metadata.name) }}
    {{- end }}
    {{- $_ := unset $object.metadata "namespace" }}
    {{- if eq $object.kind "NetworkPolicy" }}{{ include "olm.admitAnyBrokersPods" (list $ $object) }}{{ end }}
    {{- $objects = append $objects $object }}
  {{- end }}
{{- end }}
{{- toJson $objects }}
{{- end }}

{{/* Takes (list $ policy), and edits it. Sessions' pods are labelled with the namespace, so only the key can be asked for. */}}
{{- define "olm.admitAnyBrokersPods" }}
{{- $ours := dict "matchLabels" (dict "app.broker/broker" (first .).Release.Namespace) }}
{{- range (last .).spec.ingress }}
  {{- range .from }}
    {{- if deepEqual .podSelector $ours }}
      {{- $_ := set . "podSelector" (dict "matchExpressions" (list (dict "key" "app.broker/broker" "operator" "Exists"))) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes (list objects kind), where the kind is Role or ClusterRole. The rules of each, by service account. */}}
{{- define "olm.permissions" }}
{{- $objects := first . }}
{{- $kind := last . }}
{{- $roles := dict }}
{{- range $objects }}{{ $_ := set $roles (print .kind "/" .metadata.name) . }}{{ end }}
{{- $permissions := list }}
{{- range $binding := $objects }}
  {{- if eq $binding.kind (print $kind "Binding") }}
    {{- $role := get $roles (print $binding.roleRef.kind "/" $binding.roleRef.name) | required (printf "%s binds a role that the chart lacks" $binding.metadata.name) }}
    {{- range $binding.subjects }}
      {{- if ne .kind "ServiceAccount" }}{{ fail (printf "%s binds a %s" $binding.metadata.name .kind) }}{{ end }}
      {{- $permissions = append $permissions (dict "serviceAccountName" .name "rules" $role.rules) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toJson $permissions }}
{{- end }}

{{/* Takes (list $ objects). The webhook reads OLM's certificate, and a mirror may rewrite the helper's image. */}}
{{- define "olm.deployments" }}
{{- $root := first . }}
{{- $deployments := list }}
{{- range last . }}
  {{- if eq .kind "Deployment" }}
    {{- if eq .metadata.name "pod-broker-controller" }}
      {{- $container := first .spec.template.spec.containers }}
      {{- $args := list }}
      {{- range $container.args }}
        {{- $args = append $args (regexReplaceAll "^--broker.webhook.secret=.*" . "--broker.webhook.cert-dir=/tmp/k8s-webhook-server/serving-certs") }}
      {{- end }}
      {{- $_ := set $container "args" (append $args "--broker.nodes.helper-image=$(RELATED_IMAGE_HELPER)") }}
      {{- $_ := set $container "env" (append $container.env (dict "name" "RELATED_IMAGE_HELPER" "value" $root.Values.helperImage)) }}
    {{- end }}
    {{- $deployments = append $deployments (dict "name" .metadata.name "label" .metadata.labels "spec" .spec) }}
  {{- end }}
{{- end }}
{{- toJson $deployments }}
{{- end }}

{{/* Takes (list $ deployments). */}}
{{- define "olm.images" }}
{{- $values := (first .).Values }}
{{- $images := list (dict "name" "pod-broker" "image" $values.image) (dict "name" "helper" "image" $values.helperImage) }}
{{- range last . }}
  {{- range concat .spec.template.spec.containers (.spec.template.spec.initContainers | default list) }}
    {{- if not (contains "@sha256:" .image) }}{{ fail (printf "the image %s needs a digest" .image) }}{{ end }}
    {{- if ne .image $values.image }}{{ $images = append $images (pick . "name" "image") }}{{ end }}
  {{- end }}
{{- end }}
{{- toJson $images }}
{{- end }}

{{/* Takes (list objects deployments). OLM has no matchConditions, and sets the namespaceSelector itself. */}}
{{- define "olm.webhooks" }}
{{- $port := 0 }}
{{- range last . }}
  {{- range (first .spec.template.spec.containers).ports }}{{ if eq .name "webhook" }}{{ $port = int .containerPort }}{{ end }}{{ end }}
{{- end }}
{{- $webhooks := list }}
{{- range first . }}
  {{- if eq .kind "ValidatingWebhookConfiguration" }}
    {{- range .webhooks }}
      {{- $place := dict "deploymentName" "pod-broker-controller" "containerPort" 443 "targetPort" $port "webhookPath" .clientConfig.service.path }}
      {{- $webhooks = append $webhooks (merge (dict "type" "ValidatingAdmissionWebhook" "generateName" .name) $place (pick . "admissionReviewVersions" "sideEffects" "failurePolicy" "timeoutSeconds" "rules")) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toJson $webhooks }}
{{- end }}

{{- define "olm.owned" }}
{{- $owned := list }}
{{- range $path, $_ := .Files.Glob "input/crds/*.gcp.solutions.yaml" }}
  {{- $crd := $.Files.Get $path | fromYaml }}
  {{- range $crd.spec.versions }}
    {{- $owned = append $owned (dict "name" $crd.metadata.name "kind" $crd.spec.names.kind "displayName" $crd.spec.names.kind "version" .name "description" .schema.openAPIV3Schema.description) }}
  {{- end }}
{{- end }}
{{- toJson $owned }}
{{- end }}
