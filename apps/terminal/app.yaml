apiVersion: gcp.solutions/v1
kind: BrokerAppConfig
metadata:
  name: terminal
spec:
  displayName: Terminal
  description: A Bash shell. Files in your home are kept.
  metadata: {category: Development}
  icon: "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 48 48'%3E%3Crect width='48' height='48' rx='11' fill='%231f2937'/%3E%3Cpath d='M12 16l9 8-9 8M25 33h11' fill='none' stroke='%23fff' stroke-width='2.5' stroke-linecap='round' stroke-linejoin='round'/%3E%3C/svg%3E"
  defaultRepo: localhost/terminal
  defaultTag: "1"
  container:
    port: 7681
    # For local mode, where any account could read a password on the command line. ttyd then asks only that the header
    # is there, which keeps web pages out. On a cluster, podTemplate puts a command that checks the secret in its place.
    command: [ttyd, --auth-header=X-Via-Broker]
    args:
      - --interface=$(BROKER_HOST)
      - --port=$(BROKER_PORT)
      - --writable
      - --debug=3 # errors and warnings; a notice would log the password
      - bash
    headers:
      X-Via-Broker: "1"
      Authorization: Basic YXM6$(BROKER_SECRET)
  home:
    size: 1Gi
    mountPath: /home/user
  podTemplate:
    spec:
      shareProcessNamespace: true # so that the pod's first process reaps what a shell leaves behind
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        runAsNonRoot: true
      containers:
        - {name: app, workingDir: /home/user, command: [ttyd-with-secret]}
  defaultTier: small
  nodeTiers:
    - name: small
      resources:
        requests: {cpu: 50m, memory: 64Mi}
        limits: {memory: 512Mi}
    - name: large
      resources:
        requests: {cpu: 500m, memory: 512Mi}
        limits: {memory: 2Gi}
