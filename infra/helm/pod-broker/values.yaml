# docs/install.md explains these by task. values.schema.json refuses a misspelt key.

image:
  # No image is published. Build and push one: mvn -Dquick -Dmaven.test.skip -Pimage package -Dimage=REPOSITORY
  repository: localhost/pod-broker
  # sha256:... It outranks the tag. The build writes it to broker/target/jib-image.digest.
  digest: ""
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets. One whose name does not begin with pod-broker- is also copied beside users' pods.
  pullSecrets: []

# The launcher's public address, such as https://apps.example.com. If empty, http://localhost:8080 by a port-forward.
url: ""
# Sessions are at <session id>.<sessionDomain>. If empty, they are at /<app>/ on the launcher's host.
sessionDomain: ""
# More host names of the launcher.
aliases: []
admins: []
adminGroups: []

# Whose pages these are. Each that is empty is Pod Broker's own. See docs/launcher.md.
brand:
  title: ""
  # A base64 data: URL of an SVG, a PNG or a JPEG, or the path of a file that the gateways mount.
  logo: ""
  # Such as "#0f766e".
  color: ""

# Secrets are always given by name, and each name begins with pod-broker-, since no app can provide such a Secret.
auth:
  # oidc, iap, header, or token: one user, who signs in by a link in the gateways' log.
  mode: token
  oidc:
    issuer: ""
    clientId: ""
    # With the key clientSecret. If empty, the client is a public one.
    existingSecret: ""
  iap:
    # Everyone is refused while this is empty.
    audience: []
  header:
    # With the key secret, which the proxy sends as X-Broker-Proxy-Secret.
    existingSecret: ""

keys:
  # With signing-keys and instance-key. If empty, the controller creates and keeps pod-broker-keys.
  existingSecret: ""

exposure:
  # service, ingress or gateway (the Gateway API).
  type: service
  service:
    # LoadBalancer and NodePort add the Service pod-broker-public, which leaves out the port that pods call.
    type: ClusterIP
    annotations: {}
    loadBalancerClass: ""
    loadBalancerSourceRanges: []
    # Local keeps clients' addresses.
    externalTrafficPolicy: Local
  ingress:
    className: ""
    annotations: {}
    # The certificate of all hosts. If empty, the Ingress has no tls section.
    tlsSecret: ""
    # Apps' own domains.
    extraHosts: []
  gateway:
    # If false, the routes attach to a Gateway of yours.
    create: true
    name: pod-broker
    # These two are for a Gateway of yours. If empty, this namespace and every listener.
    namespace: ""
    section: ""
    # These are for the Gateway that the chart creates.
    className: ""
    annotations: {}
    addresses: []
    # Certificates of the https listener. Leave it empty where an annotation names them, as on GKE.
    tlsSecrets: []
    # 0s lifts the limit that some implementations put on a reply. Leave it empty for one without time-outs, as GKE's.
    requestTimeout: 0s
    # cert-manager's issuer for apps' own domains. If the name is empty, no Certificate is made.
    issuer:
      name: ""
      kind: ClusterIssuer
    # Serves those certificates through a ListenerSet for each app. It needs Gateway API 1.5, and a Gateway that has them.
    listenerSets: false

# Policies for Google's load balancer, with exposure.type gateway. infra/terraform sets these; see docs/gke.md.
gke:
  enabled: false
  # The longest that a reply, or silence on a WebSocket, may last. Google's own default is 30.
  timeoutSeconds: 86400
  # Names of an SSL policy and of a Cloud Armor policy.
  sslPolicy: ""
  securityPolicy: ""
  # IAP's OAuth client, under auth.mode iap.
  iap:
    clientId: ""
    # With the key key.
    existingSecret: ""
  # The address of a Google service account that may register apps.
  appBuildAccount: ""

# The Service pod-broker, in front of the gateways.
service:
  annotations: {}
  # Pods call the broker at this address. Pin it, and those that outlive a reinstall still can.
  clusterIP: ""

# Addresses and ranges whose X-Forwarded-For is believed. List none that holds users' pods.
trustedProxies: []

tls:
  # Secrets with which gateways end TLS themselves.
  secrets: []
  # For every listener. A change needs no restart.
  profile:
    # Old, Intermediate, Modern or Custom, which takes custom.minTLSVersion and custom.ciphers.
    type: Intermediate
    # Follow OpenShift's APIServer object instead.
    openshift: false

serviceCa:
  # builtin, openshift, or none, which leaves pod-broker-webhook-tls and the webhook's caBundle to you.
  provider: builtin
  clusterDomain: cluster.local
  # Also serve what bundles make in users' and pools' namespaces. The controller may then list every Service.
  sessionNamespaces: false

webhook:
  enabled: true
  # With Fail, no app can be applied while the controllers are down. The controller checks every app either way.
  failurePolicy: Ignore
  timeoutSeconds: 5
  annotations: {}

# The Job that runs `podbroker install` before an install or upgrade. Without it, apply infra/crds yourself.
installJob:
  enabled: true
  # It fails after this long, as when its image cannot be pulled. Twice certManager.timeoutSeconds is added, if used.
  timeoutSeconds: 900
  # Such as -Dhttps.proxyHost=proxy.example.com -Dhttps.proxyPort=3128, for the download of cert-manager.
  javaOptions: ""
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 512Mi}

# See docs/upgrading.md.
certManager:
  # Has that Job install or upgrade cert-manager, unless it is someone else's. The Job can then give itself any right.
  install: false
  # In place of a download: a ConfigMap of yours, with the key cert-manager.yaml.gz.
  manifestConfigMap: ""
  # In place of quay.io/jetstack.
  registry: ""
  # For its pods, and again for a first certificate. Give helm a --timeout of more than twice this.
  timeoutSeconds: 300

gateway:
  replicas: 2
  autoscaling:
    # Between replicas and maxReplicas. It needs metrics-server.
    enabled: false
    maxReplicas: 10
    cpuUtilization: 70
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # If empty, replicas spread over zones and nodes where they can.
  topologySpreadConstraints: []
  podAnnotations: {}
  serviceAccountAnnotations: {}

controller:
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  topologySpreadConstraints: []
  podAnnotations: {}
  serviceAccountAnnotations: {}

shutdown:
  # How long a gateway serves on after it has turned unready.
  delaySeconds: 10
  # How long streams may run after that.
  streamGraceSeconds: 60

networkPolicy:
  enabled: true
  # NetworkPolicy peers that may reach the gateways' public port. If empty, anyone.
  from: []
  # The same for metrics. If empty, any namespace that is not a user's or a pool's.
  metricsFrom: []
  # NetworkPolicy egress rules for both roles. If empty, anywhere. They need DNS, the API server, pods and the issuer.
  # The rule that lets gateways call controllers is added.
  egress: []

metrics:
  # On port 9090 of both roles. See docs/operations.md.
  enabled: true
  # By the service CA. With provider none, supply the Secret pod-broker-metrics-tls and the ConfigMap pod-broker-metrics-ca.
  tls: false
  # These two need the Prometheus Operator's CRDs. The labels are those by which your Prometheus selects them.
  podMonitor:
    enabled: false
    interval: 30s
    labels: {}
  rules:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    enabled: false
    # If empty, this one.
    namespace: ""
    labels: {grafana_dashboard: "1"}

# text or json.
logFormat: json

# For WebRTC apps.
turn:
  # The server's public addresses, such as turn:turn.example.com:3478.
  urls: []
  # With the key secret, of at least 16 characters.
  existingSecret: ""
  # A TURN server in this namespace, on UDP and TCP port 3478.
  coturn:
    enabled: false
    image:
      repository: docker.io/coturn/coturn
      tag: 4.6.3
      digest: ""
    service:
      type: LoadBalancer
      annotations: {}
      loadBalancerClass: ""
      loadBalancerIP: ""
      # Adds the Service pod-broker-turn-tcp at the same loadBalancerIP, for a load balancer that takes one protocol.
      onePerProtocol: false
    podAnnotations: {}
    resources:
      requests: {cpu: 100m, memory: 64Mi}
      limits: {memory: 512Mi}
    nodeSelector: {}
    tolerations: []

selkies:
  # Gives the controller the rights that Selkies' bundles need. See docs/bundles.md.
  enabled: false
  # RBAC rules for any further kinds in your bundles. Each kind needs get, list, create, patch and delete.
  extraRules: []
  # Leads Istio's old host name to the port for pods. The namespace istio-system must exist. See docs/selkies-api.md.
  istioAlias: false
  # Its entries, such as POD_BROKER_PARAM_Title, become variables of both roles. It need not exist.
  configMap: pod-broker-config

# What may be spent in a month, as in [{perUser: 50}, {group: research, total: 2000}]. See docs/usage.md.
budgets: []

# Any other property of docs/settings.md, without "broker.", as in {limits: {per-user: 3}}. It outranks the above.
settings: {}

# For the pods of both roles.
priorityClassName: ""
javaOptions: ""
extraArgs: []
extraEnv: []
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []
podLabels: {}
