{{- /* Prints each file of the bundle as its path and its content in base64. */}}
{{- $chart := .Files.Get "input/chart.yaml" | fromYaml }}
{{- $objects := include "olm.objects" . | fromJsonArray }}
{{- $files := dict (printf "manifests/%s.clusterserviceversion.yaml" $chart.name) (include "olm.csv" (list $ $chart $objects)) }}

{{- $folded := list "Deployment" "ServiceAccount" "Role" "RoleBinding" "ClusterRole" "ClusterRoleBinding" "ValidatingWebhookConfiguration" }}
{{- $carried := list "ConfigMap" "Service" "PodDisruptionBudget" "NetworkPolicy" "PrometheusRule" }}
{{- range $objects }}
  {{- if and (eq .kind "Service") (eq .metadata.name "pod-broker-webhook") }}
    {{- /* OLM makes its own. */}}
  {{- else if has .kind $carried }}
    {{- $_ := set $files (printf "manifests/%s.%s.yaml" .metadata.name (lower .kind)) (toYaml .) }}
  {{- else if not (has .kind $folded) }}
    {{- fail (printf "a bundle cannot hold the %s %s; leave out the values that make it" .kind .metadata.name) }}
  {{- end }}
{{- end }}

{{- $labels := dict }}
{{- range $key, $value := dict "mediatype.v1" "registry+v1" "manifests.v1" "manifests/" "metadata.v1" "metadata/" "package.v1" $chart.name "channels.v1" .Values.channel "channel.default.v1" .Values.channel }}
  {{- $_ := set $labels (print "operators.operatorframework.io.bundle." $key) $value }}
{{- end }}
{{- $dockerfile := list "FROM scratch" }}
{{- range $key, $value := $labels }}{{ $dockerfile = append $dockerfile (printf "LABEL %s=%s" $key $value) }}{{ end }}
{{- $_ := set $files "metadata/annotations.yaml" (toYaml (dict "annotations" $labels)) }}
{{- $_ := set $files "bundle.Dockerfile" (concat $dockerfile (list "COPY manifests /manifests/" "COPY metadata /metadata/") | join "\n") }}
apiVersion: v1
kind: BundleFiles
files:
{{- range $path, $content := $files }}
  {{- if contains $.Release.Namespace $content }}
    {{- fail (printf "%s depends on the namespace, which a bundle cannot know" $path) }}
  {{- end }}
  {{ $path }}: {{ print $content "\n" | b64enc }}
{{- end }}
