# What a console offers as a first object of each kind.
- apiVersion: gcp.solutions/v1
  kind: BrokerAppConfig
  metadata: {name: hello}
  spec:
    displayName: Hello
    defaultRepo: docker.io/nginxinc/nginx-unprivileged
    defaultTag: stable
    container: {port: 8080}
    idle: {timeout: 30m}
- apiVersion: gcp.solutions/v1
  kind: BrokerAppUserConfig
  metadata: {name: ada-hello}
  spec: {appName: hello, user: ada@example.com, state: Running}
