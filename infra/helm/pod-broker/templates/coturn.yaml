{{- with .Values.turn.coturn }}
{{- if .enabled }}
{{- /* Not the broker's name, which would let it into users' namespaces. */}}
{{- $selector := dict "app.kubernetes.io/name" "pod-broker-turn" }}
# Browser and pod each take a relay here, and the two relays meet inside this pod. So one port serves all, the server
# relays to no address but its own, and there is one replica.
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "broker.metadata" (list $ "pod-broker-turn") | nindent 2 }}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{ toJson $selector }}
  template:
    metadata:
      labels: {{- merge (dict) $selector (include "broker.releaseLabels" $ | fromYaml) | toYaml | nindent 8 }}
      {{- with .podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        {{- include "broker.podSecurity" $ | nindent 8 }}
        {{- if ne $.Values.serviceCa.provider "openshift" }}
        # The image names its user, and the kubelet needs a number.
        runAsUser: 65534
        {{- end }}
      {{- include "broker.pullSecrets" $ | nindent 6 }}
      {{- include "broker.placement" . | indent 6 }}
      containers:
        - name: coturn
          image: {{ include "broker.reference" .image | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [turnserver]
          args:
            - -n
            - --log-file=stdout
            - --pidfile=/tmp/turnserver.pid
            - --userdb=/tmp/turndb
            - --realm={{ include "broker.host" $ }}
            - --listening-ip=$(POD_IP)
            - --relay-ip=$(POD_IP)
            - --use-auth-secret
            - --static-auth-secret=$(TURN_SECRET)
            - --denied-peer-ip=0.0.0.0-255.255.255.255
            - --denied-peer-ip=::-ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff
            - --allowed-peer-ip=$(POD_IP)
            - --user-quota=32
            - --fingerprint
            - --no-tcp-relay
            - --no-tls
            - --no-dtls
            - --no-cli
          env:
            - name: POD_IP
              valueFrom:
                fieldRef: {apiVersion: v1, fieldPath: status.podIP}
            {{- include "broker.secretVariable" (list "TURN_SECRET" $.Values.turn.existingSecret "secret") | nindent 12 }}
          ports:
            - {name: turn-udp, containerPort: 3478, protocol: UDP}
            - {name: turn-tcp, containerPort: 3478, protocol: TCP}
          readinessProbe:
            tcpSocket: {port: turn-tcp}
            periodSeconds: 5
          resources: {{ toJson .resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            # The image's program carries this capability, and cannot be run without it.
            capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 16Mi}
{{- $service := .service }}
{{- $protocols := dict "pod-broker-turn" (list "UDP" "TCP") }}
{{- if $service.onePerProtocol }}
{{- $protocols = dict "pod-broker-turn" (list "UDP") "pod-broker-turn-tcp" (list "TCP") }}
{{- end }}
{{- range $name, $served := $protocols }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "broker.metadata" (list $ $name) | nindent 2 }}
  {{- with $service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ $service.type }}
  {{- if ne $service.type "ClusterIP" }}
  externalTrafficPolicy: Local
  {{- end }}
  {{- range $key, $value := pick $service "loadBalancerClass" "loadBalancerIP" }}
  {{- if $value }}
  {{ $key }}: {{ quote $value }}
  {{- end }}
  {{- end }}
  selector: {{ toJson $selector }}
  ports:
    {{- range $served }}
    - {name: turn-{{ lower . }}, port: 3478, targetPort: turn-{{ lower . }}, protocol: {{ . }}}
    {{- end }}
{{- end }}
{{- if $.Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "broker.metadata" (list $ "pod-broker-turn") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{ toJson $selector }}
  # With no egress rule it can only answer.
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 3478, protocol: UDP}, {port: 3478, protocol: TCP}]
{{- end }}
{{- end }}
{{- end }}
