apiVersion: gcp.solutions/v1
kind: BrokerAppConfig
metadata:
  name: jupyterlab
spec:
  displayName: JupyterLab
  description: Python notebooks. Files in your home are kept.
  metadata: {category: Data science}
  icon: "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 48 48'%3E%3Crect width='48' height='48' rx='11' fill='%23c2570c'/%3E%3Cpath d='M15 10h20v28H15zM11 17h7M11 24h7M11 31h7M23 31v-5M27 31V18M31 31v-9' fill='none' stroke='%23fff' stroke-width='2.5' stroke-linecap='round' stroke-linejoin='round'/%3E%3C/svg%3E"
  defaultRepo: quay.io/jupyter/base-notebook
  defaultTag: "2026-10-12"
  container:
    port: 8888
    command:
      - jupyter-lab
      - --no-browser
      - --config=$(BROKER_APP_DIR)/real_use.py
      - --allow-root # local mode runs as whoever started the broker
      - --ip=$(BROKER_HOST)
      - --port=$(BROKER_PORT)
      - --ServerApp.port_retries=0
      - --ServerApp.base_url=$(BROKER_BASE_PATH)
      - --ServerApp.allow_remote_access=True # Host is the public name, even on loopback
      # These three would each call a server outside.
      - --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
      - --LabApp.news_url=None
      - --LabApp.extension_manager=readonly
    stripPrefix: false
    readinessPath: api/status
    launchPath: lab
    headers:
      Authorization: token $(BROKER_SECRET)
  appEnv:
    - {name: JUPYTER_TOKEN, value: "$(BROKER_SECRET)"}
  idle:
    probe: {path: api/status, field: last_activity}
  home:
    size: 5Gi
    mountPath: /home/jovyan
  podTemplate:
    metadata:
      annotations:
        # The image lacks the file that local mode finds beside this one, so the pod carries a copy.
        app.broker/real-use: |
          # Makes last_activity in api/status mean use. By itself it counts an open tab's polls, and misses a silent computation.
          from datetime import datetime, timezone
          from jupyter_server.base.handlers import APIHandler
          from jupyter_server.serverapp import ServerWebApplication

          def last_activity(self, stock=ServerWebApplication.last_activity):
              kernels = self.settings["kernel_manager"].list_kernels()
              busy = any(kernel["execution_state"] == "busy" for kernel in kernels)
              return datetime.now(timezone.utc) if busy else stock(self)

          def is_use(handler):
              # An open tab also saves its layout every 10 seconds.
              return handler.request.method not in ("GET", "HEAD") and "/lab/api/workspaces" not in handler.request.path

          ServerWebApplication.last_activity = last_activity
          APIHandler._track_activity = property(is_use)
    spec:
      shareProcessNamespace: true # so that the pod's first process reaps what a shell leaves behind
      securityContext:
        runAsUser: 1000
        runAsGroup: 100
        runAsNonRoot: true
      containers:
        - name: app
          workingDir: /home/jovyan
          volumeMounts: [{name: settings, mountPath: /app}]
      volumes:
        - name: settings
          downwardAPI:
            items:
              - {path: real_use.py, fieldRef: {fieldPath: "metadata.annotations['app.broker/real-use']"}}
  defaultTier: small
  nodeTiers:
    - name: small
      resources:
        requests: {cpu: 250m, memory: 512Mi}
        limits: {memory: 2Gi}
    - name: large
      resources:
        requests: {cpu: "1", memory: 2Gi}
        limits: {memory: 8Gi}
