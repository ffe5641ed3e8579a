# NEVER RUN, for want of a GPU. Only the containers that copy the TURN credentials have been tested.
# It needs a TURN server (docs/webrtc.md), and nodes with NVIDIA GPUs that are labelled app.broker/tier=gpu.
apiVersion: gcp.solutions/v1
kind: BrokerAppConfig
metadata:
  name: webrtc-desktop
spec:
  displayName: GPU desktop
  description: A KDE desktop with a GPU, streamed by WebRTC. Files in your home are kept.
  metadata: {category: Desktops}
  icon: "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 48 48'%3E%3Crect width='48' height='48' rx='11' fill='%232f6b4f'/%3E%3Cg fill='none' stroke='%23fff' stroke-width='2.5' stroke-linecap='round' stroke-linejoin='round'%3E%3Crect x='9' y='11' width='30' height='21' rx='3'/%3E%3Cpath d='M18 38h12M24 32v6M21 17v9l8-4.5z'/%3E%3C/g%3E%3C/svg%3E"
  defaultRepo: ghcr.io/selkies-project/selkies-egl-desktop
  defaultTag: "26.04"
  container:
    port: 8080
    stripPrefix: false
    readinessPath: api/health
    shmSize: 2Gi
    turn: true
  appEnv:
    - {name: SELKIES_MODE, value: webrtc}
    - {name: SELKIES_SUBFOLDER, value: $(BROKER_BASE_PATH)}
    - {name: SELKIES_RTC_CONFIG_JSON, value: /var/run/selkies-rtc/rtc.json}
    # The broker signs users in, and TLS ends before it reaches the pod.
    - {name: SELKIES_ENABLE_BASIC_AUTH, value: "false"}
    - {name: SELKIES_ENABLE_HTTPS, value: "false"}
    # Or the desktop's account would have the image's well-known password.
    - {name: PASSWD, value: $(BROKER_SECRET)}
  home:
    size: 50Gi
    mountPath: /home/ubuntu
  # Input and picture bypass the broker, so it would put a desktop to sleep under its user's hands.
  idle: {timeout: 0}
  maxAge: 8h
  nodeTiers:
    - name: gpu
      nodeLabel: gpu
      resources:
        requests: {cpu: 3, memory: 10Gi}
        limits: {memory: 12Gi, nvidia.com/gpu: 1}
  podTemplate:
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000, runAsNonRoot: true}
      volumes:
        - {name: rtc, emptyDir: {}}
      containers:
        - name: app
          volumeMounts: [{name: rtc, mountPath: /var/run/selkies-rtc}]
      # The streamer refuses a symbolic link, which every file of a Secret's volume is, so it gets a copy.
      initContainers:
        - name: copy-turn
          image: busybox:1.37.0-musl
          command: [sh, -c, 'cp "${BROKER_RTC_CONFIG:?this app needs a TURN server; set broker.turn.urls}" /rtc/rtc.json']
          volumeMounts: [{name: rtc, mountPath: /rtc}]
        - name: renew-turn
          image: busybox:1.37.0-musl
          restartPolicy: Always
          command:
            - sh
            - -c
            - |
              trap 'exit 0' TERM
              while true; do
                cmp -s "$BROKER_RTC_CONFIG" /rtc/rtc.json || { cp "$BROKER_RTC_CONFIG" /rtc/next && mv /rtc/next /rtc/rtc.json; }
                sleep 5 & wait
              done
          volumeMounts: [{name: rtc, mountPath: /rtc}]
