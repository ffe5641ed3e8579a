{{- range $role := list "gateway" "controller" }}
{{- $own := get $.Values $role }}
{{- $gateway := eq $role "gateway" }}
{{- $name := printf "pod-broker-%s" $role }}
{{- $selector := include "broker.selector" (list $ $role) }}
{{- $profileFile := and (not $gateway) (not $.Values.tls.profile.openshift) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "broker.metadata" (list $ $name) | nindent 2 }}
spec:
  {{- if not (and $gateway $own.autoscaling.enabled) }}
  replicas: {{ int $own.replicas }}
  {{- end }}
  revisionHistoryLimit: 3
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (fromYaml $selector) (include "broker.releaseLabels" $ | fromYaml) $.Values.podLabels | toYaml | nindent 8 }}
      annotations:
        # Each pod has its own copy, so one that restarts during a rollout never gets the settings of the next release.
        app.broker/settings: | {{- include "broker.settings" $ | nindent 10 }}
        {{- with $own.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      serviceAccountName: {{ $name }}
      securityContext: {{- include "broker.podSecurity" $ | nindent 8 }}
      # The broker learns the address of the Service pod-broker this way.
      enableServiceLinks: true
      terminationGracePeriodSeconds: {{ if $gateway }}{{ add $.Values.shutdown.delaySeconds $.Values.shutdown.streamGraceSeconds 20 }}{{ else }}30{{ end }}
      {{- with $.Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- include "broker.pullSecrets" $ | nindent 6 }}
      {{- include "broker.placement" $own | indent 6 }}
      topologySpreadConstraints:
        {{- with $own.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "topology.kubernetes.io/zone" "kubernetes.io/hostname" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- $selector | nindent 14 }}
        {{- end }}
        {{- end }}
      containers:
        - name: {{ $role }}
          image: {{ include "broker.image" $ | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          args:
            - serve
            - --roles={{ $role }}
            {{- if $gateway }}
            - --broker.shutdown.delay={{ int $.Values.shutdown.delaySeconds }}s
            - --broker.shutdown.stream-grace={{ int $.Values.shutdown.streamGraceSeconds }}s
            - --broker.tls.profile.config-map=pod-broker-tls-profile
            - --broker.channel.url=http://pod-broker-controller:8082
            {{- else }}
            - --broker.channel.port=8082
            {{- if $profileFile }}
            - --broker.tls.profile.file=/etc/pod-broker/tls-profile/serving-info.yaml
            {{- else }}
            - --broker.tls.profile.openshift=true
            {{- end }}
            {{- if $.Values.webhook.enabled }}
            - --broker.webhook.port=9443
            - --broker.webhook.secret=pod-broker-webhook-tls
            {{- end }}
            {{- end }}
            {{- range $.Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - {name: SPRING_CONFIG_ADDITIONALLOCATION, value: /etc/pod-broker/settings/}
            {{- with include "broker.javaOptions" $.Values.javaOptions }}
            - {name: JDK_JAVA_OPTIONS, value: {{ quote . }}}
            {{- end }}
            {{- if and $gateway (eq $.Values.auth.mode "oidc") $.Values.auth.oidc.existingSecret }}
            {{- include "broker.secretVariable" (list "BROKER_OIDC_CLIENTSECRET" $.Values.auth.oidc.existingSecret "clientSecret") | nindent 12 }}
            {{- end }}
            {{- if and $gateway (eq $.Values.auth.mode "header") }}
            {{- include "broker.secretVariable" (list "BROKER_HEADER_SECRET" $.Values.auth.header.existingSecret "secret") | nindent 12 }}
            {{- end }}
            {{- with $.Values.turn.existingSecret }}
            {{- include "broker.secretVariable" (list "BROKER_TURN_SECRET" . "secret") | nindent 12 }}
            {{- end }}
            {{- with $.Values.extraEnv }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- if or $.Values.selkies.configMap $.Values.extraEnvFrom }}
          envFrom:
            {{- with $.Values.selkies.configMap }}
            - configMapRef: {name: {{ quote . }}, optional: true}
            {{- end }}
            {{- with $.Values.extraEnvFrom }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- end }}
          ports:
            - {name: http, containerPort: 8080, protocol: TCP}
            {{- if $gateway }}
            - {name: pod-api, containerPort: 8081, protocol: TCP}
            {{- else }}
            - {name: channel, containerPort: 8082, protocol: TCP}
            {{- end }}
            {{- if and (not $gateway) $.Values.webhook.enabled }}
            - {name: webhook, containerPort: 9443, protocol: TCP}
            {{- end }}
            {{- if $.Values.metrics.enabled }}
            - {name: metrics, containerPort: 9090, protocol: TCP}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 2
          # Patient, since a restart cuts every stream.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson $own.resources }}
          securityContext: {{- include "broker.containerSecurity" $ | nindent 12 }}
          volumeMounts:
            - {name: settings, mountPath: /etc/pod-broker/settings, readOnly: true}
            {{- if $profileFile }}
            - {name: tls-profile, mountPath: /etc/pod-broker/tls-profile, readOnly: true}
            {{- end }}
            - {name: tmp, mountPath: /tmp}
            {{- with $.Values.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - name: settings
          downwardAPI:
            items:
              - path: application.yaml
                fieldRef: {apiVersion: v1, fieldPath: "metadata.annotations['app.broker/settings']"}
        {{- if $profileFile }}
        - name: tls-profile
          configMap: {name: pod-broker-serving-info}
        {{- end }}
        # Netty unpacks its native transport here.
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
        {{- with $.Values.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
