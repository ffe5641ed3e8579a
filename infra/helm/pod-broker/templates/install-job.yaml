{{- if .Values.installJob.enabled }}
{{- $manifest := and .Values.certManager.install .Values.certManager.manifestConfigMap }}
# Helm never upgrades CRDs, so the new image does it before anything else changes. A rollback leaves them as they are.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "broker.metadata" (list $ "pod-broker-install") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: 1
  activeDeadlineSeconds: {{ add .Values.installJob.timeoutSeconds (mul .Values.certManager.timeoutSeconds (ternary 2 0 .Values.certManager.install)) }}
  template:
    metadata:
      # A mesh's sidecar would never end, and so neither would the Job.
      annotations: {linkerd.io/inject: disabled}
      labels: {{- merge (dict "app.kubernetes.io/name" "pod-broker-install" "sidecar.istio.io/inject" "false") (include "broker.releaseLabels" $ | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
    spec:
      serviceAccountName: pod-broker-install
      restartPolicy: Never
      enableServiceLinks: false
      securityContext: {{- include "broker.podSecurity" $ | nindent 8 }}
      {{- include "broker.pullSecrets" $ | nindent 6 }}
      {{- include "broker.placement" (omit .Values.controller "affinity") | indent 6 }}
      containers:
        - name: install
          image: {{ include "broker.image" $ | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - install
            - --namespace={{ .Release.Namespace }}
            {{- if .Values.certManager.install }}
            - --cert-manager
            - --cert-manager-timeout={{ int .Values.certManager.timeoutSeconds }}
            {{- with .Values.certManager.registry }}
            - {{ print "--cert-manager-registry=" . | quote }}
            {{- end }}
            {{- end }}
            {{- if $manifest }}
            - --cert-manager-manifest=/etc/pod-broker/cert-manager/cert-manager.yaml.gz
            {{- end }}
          env:
            - {name: JDK_JAVA_OPTIONS, value: {{ print "-XX:TieredStopAtLevel=1 " (include "broker.javaOptions" .Values.installJob.javaOptions) | trim | quote }}}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson .Values.installJob.resources }}
          securityContext: {{- include "broker.containerSecurity" $ | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $manifest }}
            - {name: cert-manager, mountPath: /etc/pod-broker/cert-manager, readOnly: true}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
        {{- with $manifest }}
        # Optional, so that a missing one fails the Job with a message, and does not leave it waiting.
        - name: cert-manager
          configMap: {name: {{ quote . }}, optional: true}
        {{- end }}
{{- end }}
