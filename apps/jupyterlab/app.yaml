apiVersion: gcp.solutions/v1
kind: BrokerAppConfig
metadata:
  name: jupyterlab
spec:
  displayName: JupyterLab
  description: Python notebooks. Files in your home are kept.
  icon: "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 48 48'%3E%3Crect width='48' height='48' rx='11' fill='%23c2570c'/%3E%3Cpath d='M15 10h20v28H15zM11 17h7M11 24h7M11 31h7M23 31v-5M27 31V18M31 31v-9' fill='none' stroke='%23fff' stroke-width='2.5' stroke-linecap='round' stroke-linejoin='round'/%3E%3C/svg%3E"
  defaultRepo: quay.io/jupyter/base-notebook
  defaultTag: "2026-10-12"
  container:
    port: 8888
    command:
      - jupyter-lab
      - --no-browser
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
  home:
    size: 5Gi
    mountPath: /home/jovyan
  podTemplate:
    spec:
      shareProcessNamespace: true # so that the pod's first process reaps what a shell leaves behind
      securityContext:
        runAsUser: 1000
        runAsGroup: 100
        runAsNonRoot: true
      containers:
        - {name: app, workingDir: /home/jovyan}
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
