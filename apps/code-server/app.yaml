apiVersion: gcp.solutions/v1
kind: BrokerAppConfig
metadata:
  name: code-server
spec:
  displayName: code-server
  description: A code editor with a terminal. Files in your home are kept.
  metadata: {category: Development}
  icon: "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 48 48'%3E%3Crect width='48' height='48' rx='11' fill='%231d63c4'/%3E%3Cpath d='M17 16l-8 8 8 8M31 16l8 8-8 8M27 12l-6 24' fill='none' stroke='%23fff' stroke-width='2.5' stroke-linecap='round' stroke-linejoin='round'/%3E%3C/svg%3E"
  defaultRepo: docker.io/codercom/code-server
  defaultTag: "4.114.1"
  container:
    port: 8080
    command:
      - code-server
      - --host=$(BROKER_HOST) # unlike --bind-addr, these two win over a stray PORT variable
      - --port=$(BROKER_PORT)
      - --auth=password
      - --disable-telemetry
      - --disable-update-check
      - --disable-getting-started-override
      - --extensions-dir=.local/share/code-server/extensions # some packages default to a folder shared by all
      - .
    readinessPath: healthz
    # A session cookie is valid if it equals the hashed password, so the secret serves as both.
    headers:
      Cookie: code-server-session=$(BROKER_SECRET)
  appEnv:
    - {name: HASHED_PASSWORD, value: "$(BROKER_SECRET)"}
    # Inherited from an editor's terminal, this would open the home in that editor and exit.
    - {name: VSCODE_IPC_HOOK_CLI, value: ""}
  home:
    size: 5Gi
    mountPath: /home/coder
  podTemplate:
    spec:
      shareProcessNamespace: true # so that the pod's first process reaps what a shell leaves behind
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        runAsNonRoot: true
      containers:
        - {name: app, workingDir: /home/coder}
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
