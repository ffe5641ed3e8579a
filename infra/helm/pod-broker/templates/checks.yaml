{{- /* Mistakes that span several values, which the schema could report only obscurely. */}}
{{- $v := .Values }}
{{- if and (eq $v.auth.mode "oidc") (not (and $v.auth.oidc.issuer $v.auth.oidc.clientId)) }}
{{- fail "auth.mode oidc needs auth.oidc.issuer and auth.oidc.clientId" }}
{{- end }}
{{- if and (eq $v.auth.mode "header") (not $v.auth.header.existingSecret) }}
{{- fail "auth.mode header needs auth.header.existingSecret, or any pod could pass for the proxy" }}
{{- end }}
{{- if and (not $v.url) (or (ne $v.exposure.type "service") (ne $v.exposure.service.type "ClusterIP")) }}
{{- fail "url must be set once the broker is exposed, as in https://apps.example.com" }}
{{- end }}
{{- if and $v.tls.secrets (not (hasPrefix "https:" $v.url)) }}
{{- fail "tls.secrets needs a url that begins with https" }}
{{- end }}
{{- if and (eq $v.exposure.type "gateway") $v.exposure.gateway.create (not $v.exposure.gateway.className) }}
{{- fail "exposure.gateway.className must name a GatewayClass, or set exposure.gateway.create to false" }}
{{- end }}
{{- if and (or $v.turn.urls $v.turn.existingSecret $v.turn.coturn.enabled) (not (and $v.turn.urls $v.turn.existingSecret)) }}
{{- fail "TURN needs both turn.urls and turn.existingSecret" }}
{{- end }}
{{- if and $v.certManager.install (not $v.installJob.enabled) }}
{{- fail "certManager.install needs installJob.enabled, as that Job installs it" }}
{{- end }}
{{- if ne (eq $v.tls.profile.type "Custom") (not (empty $v.tls.profile.custom)) }}
{{- fail "tls.profile.custom goes with tls.profile.type Custom, and each needs the other" }}
{{- end }}
{{- if and $v.gateway.autoscaling.enabled (lt (int $v.gateway.autoscaling.maxReplicas) (int $v.gateway.replicas)) }}
{{- fail "gateway.autoscaling.maxReplicas must be at least gateway.replicas" }}
{{- end }}
{{- $edge := $v.exposure.gateway }}
{{- if and (eq $v.exposure.type "gateway") $edge.create (hasPrefix "https:" $v.url) (not (or $edge.tlsSecrets $edge.annotations)) }}
{{- fail "an https url needs a certificate for the Gateway, in exposure.gateway.tlsSecrets or by its annotations" }}
{{- end }}
{{- if and $edge.listenerSets (not $edge.issuer.name) }}
{{- fail "exposure.gateway.listenerSets needs exposure.gateway.issuer.name, whose certificates they serve" }}
{{- end }}
{{- if and $v.tls.secrets (ne $v.exposure.type "service") (not $v.trustedProxies) }}
{{- fail "tls.secrets behind an Ingress or a Gateway needs trustedProxies, or its plain requests are redirected for ever" }}
{{- end }}
{{- $own := "^(port|bind|roles|namespace|mode|keyssecret|metrics.port|pods.api.port|webhook.(port|secret)|tls.(secrets|profile).*|shutdown.(delay|streamgrace))$" }}
{{- range $name := include "broker.settingNames" (list "" $v.settings) | splitList "\n" }}
{{- /* Spring takes clientSecret and client_secret for client-secret. */}}
{{- $plain := $name | lower | replace "-" "" | replace "_" "" }}
{{- if regexMatch $own $plain }}
{{- fail (printf "settings.%s is the chart's to set, as its other objects depend on it" $name) }}
{{- end }}
{{- if has $plain (list "oidc.clientsecret" "header.secret" "turn.secret") }}
{{- fail (printf "settings.%s would be stored in a ConfigMap; give it by an existingSecret" $name) }}
{{- end }}
{{- end }}

{{- /* Takes (list prefix settings). The dotted name of each, on a line of its own. */}}
{{- define "broker.settingNames" }}
{{- range $key, $value := last . }}
{{- $name := print (first $) $key }}
{{- if kindIs "map" $value }}{{ include "broker.settingNames" (list (print $name ".") $value) }}{{ else }}{{ println $name }}{{ end }}
{{- end }}
{{- end }}
