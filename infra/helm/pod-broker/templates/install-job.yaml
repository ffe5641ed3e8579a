{{- if .Values.installJob.enabled }}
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
  template:
    metadata:
      labels: {{- merge (dict "app.kubernetes.io/name" "pod-broker-install") (include "broker.releaseLabels" $ | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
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
          env:
            - {name: JDK_JAVA_OPTIONS, value: "-XX:TieredStopAtLevel=1"}
          terminationMessagePolicy: FallbackToLogsOnError
          resources: {{ toJson .Values.installJob.resources }}
          securityContext: {{- include "broker.containerSecurity" $ | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
{{- end }}
