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
{{- range list "port" "bind" "roles" "namespace" "mode" "keys-secret" }}
{{- if hasKey $v.settings . }}{{ fail (printf "settings.%s is the chart's to set, as its other objects depend on it" .) }}{{ end }}
{{- end }}
{{- range $path := list (list "oidc" "client-secret") (list "header" "secret") (list "turn" "secret") }}
{{- if or (dig (first $path) (last $path) "" $v.settings) (hasKey $v.settings (join "." $path)) }}
{{- fail (printf "settings.%s would be stored in a ConfigMap; give it by an existingSecret" (join "." $path)) }}
{{- end }}
{{- end }}
