# docs/install.md explains these by task. values.schema.json refuses a misspelt key.

image:
  # No image is published. Build and push one: mvn -Dquick -Dmaven.test.skip -Pimage package -Dimage=REPOSITORY
  repository: localhost/pod-broker
  # sha256:... It outranks the tag. The build writes it to broker/target/jib-image.digest.
  digest: ""
  # The chart's appVersion, if empty.
  tag: ""
  # Always, IfNotPresent or Never.
  pullPolicy: IfNotPresent
  # Names of Secrets. One whose name does not begin with pod-broker- is also copied beside users' pods.
  pullSecrets: []

# The launcher's public address, such as https://apps.example.com. If empty, http://localhost:8080 by a port-forward.
url: ""
# Sessions are at <session id>.<sessionDomain>. If empty, they are at /<app>/ on the launcher's host, or under localhost with no url.
sessionDomain: ""
# More host names of the launcher.
aliases: []
# Admins' addresses.
admins: []
# Groups whose members are admins.
adminGroups: []
# The admins who may register and edit apps in the console, which amounts to running any pod: see docs/app-editor.md.
# The controller may write apps only while this names someone.
editor:
  # Their addresses.
  users: []
  # Their groups.
  groups: []
  # Without sessionDomain, any app that an editor opens could use their right. The editor then stays off unless this is set.
  allowPathRouting: false

# Whose pages these are. Each that is empty is Pod Broker's own. See docs/launcher.md.
brand:
  # The name on every page.
  title: ""
  # A base64 data: URL of an SVG, a PNG or a JPEG, or the path of a file that the gateways mount.
  logo: ""
  # Such as "#0f766e".
  color: ""
  # What the tiers' prices are in, such as "$" or "CHF". If empty, amounts are bare numbers.
  currency: ""

# Secrets are always given by name, and each name begins with pod-broker-, since no app can provide such a Secret.
auth:
  # oidc, iap, header, or token: one user, who signs in by a link in the gateways' log.
  mode: token
  oidc:
    # Exactly as the provider names itself.
    issuer: ""
    # The broker's client at that provider.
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
    # Of that Service.
    annotations: {}
    # If empty, the cluster's own load balancer.
    loadBalancerClass: ""
    # Address ranges that may connect. If empty, all.
    loadBalancerSourceRanges: []
    # Local keeps clients' addresses.
    externalTrafficPolicy: Local
  ingress:
    # If empty, the default IngressClass.
    className: ""
    # Of the Ingress.
    annotations: {}
    # The certificate of all hosts. If empty, the Ingress has no tls section.
    tlsSecret: ""
    # Apps' own domains.
    extraHosts: []
  gateway:
    # If false, the routes attach to a Gateway of yours.
    create: true
    # Of the Gateway, whoever creates it.
    name: pod-broker
    # Of a Gateway of yours. If empty, this one.
    namespace: ""
    # The listener of a Gateway of yours. If empty, every one.
    section: ""
    # The GatewayClass of the Gateway that the chart creates.
    className: ""
    # Of that Gateway.
    annotations: {}
    # Its spec.addresses.
    addresses: []
    # Certificates of the https listener. Leave it empty where an annotation names them, as on GKE.
    tlsSecrets: []
    # 0s lifts the limit that some implementations put on a reply. Leave it empty for one without time-outs, as GKE's.
    requestTimeout: 0s
    # cert-manager's issuer for apps' own domains.
    issuer:
      # If empty, no Certificate is made.
      name: ""
      # ClusterIssuer or Issuer.
      kind: ClusterIssuer
    # Serves those certificates through a ListenerSet for each app. It needs Gateway API 1.5, and a Gateway that has them.
    listenerSets: false

# Policies for Google's load balancer, with exposure.type gateway. infra/terraform sets these; see docs/gke.md.
gke:
  # Creates the policies.
  enabled: false
  # The longest that a reply, or silence on a WebSocket, may last. Google's own default is 30.
  timeoutSeconds: 86400
  # The name of an SSL policy.
  sslPolicy: ""
  # The name of a Cloud Armor policy.
  securityPolicy: ""
  # IAP's OAuth client, under auth.mode iap.
  iap:
    # Its id.
    clientId: ""
    # With the key key.
    existingSecret: ""
  # The address of a Google service account that may register apps.
  appBuildAccount: ""

# The Service pod-broker, in front of the gateways.
service:
  # Of the Service.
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
  # The end of Services' full names.
  clusterDomain: cluster.local
  # Also serve what bundles make in users' and pools' namespaces. The controller may then list every Service.
  sessionNamespaces: false

webhook:
  # Has the API server refuse a faulty app when it is applied.
  enabled: true
  # With Fail, no app can be applied while the controllers are down. The controller checks every app either way.
  failurePolicy: Ignore
  # How long the API server waits for an answer.
  timeoutSeconds: 5
  # Of the ValidatingWebhookConfiguration.
  annotations: {}

# The Job that runs `podbroker install` before an install or upgrade. Without it, apply infra/crds yourself.
installJob:
  # Runs the Job.
  enabled: true
  # It fails after this long, as when its image cannot be pulled. Twice certManager.timeoutSeconds is added, if used.
  timeoutSeconds: 900
  # Such as -Dhttps.proxyHost=proxy.example.com -Dhttps.proxyPort=3128, for the download of cert-manager.
  javaOptions: ""
  # Of its container.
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
  # Pods that serve users. With autoscaling, the fewest.
  replicas: 2
  autoscaling:
    # Between replicas and maxReplicas. It needs metrics-server.
    enabled: false
    # The most pods.
    maxReplicas: 10
    # The target, in percent of the CPU request.
    cpuUtilization: 70
  # Of each container.
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}
  # As in a pod's spec.
  nodeSelector: {}
  # As in a pod's spec.
  tolerations: []
  # As in a pod's spec.
  affinity: {}
  # If empty, replicas spread over zones and nodes where they can.
  topologySpreadConstraints: []
  # Of each pod.
  podAnnotations: {}
  # Of the role's ServiceAccount, as for workload identity.
  serviceAccountAnnotations: {}

controller:
  # One leads, and the others stand by.
  replicas: 2
  # Of each container.
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 1Gi}
  # As in a pod's spec.
  nodeSelector: {}
  # As in a pod's spec.
  tolerations: []
  # As in a pod's spec.
  affinity: {}
  # If empty, replicas spread over zones and nodes where they can.
  topologySpreadConstraints: []
  # Of each pod.
  podAnnotations: {}
  # Of the role's ServiceAccount, as for workload identity.
  serviceAccountAnnotations: {}

shutdown:
  # How long a gateway serves on after it has turned unready.
  delaySeconds: 10
  # How long streams may run after that.
  streamGraceSeconds: 60

networkPolicy:
  # Creates NetworkPolicies for the broker's own pods.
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
  # It needs the Prometheus Operator's CRDs.
  podMonitor:
    # Creates a PodMonitor.
    enabled: false
    # Between scrapes.
    interval: 30s
    # Those by which your Prometheus selects it.
    labels: {}
  # They need those CRDs too.
  rules:
    # Creates a PrometheusRule with the alerts.
    enabled: false
    # Those by which your Prometheus selects it.
    labels: {}
  # A ConfigMap for Grafana's sidecar.
  dashboard:
    # Creates it.
    enabled: false
    # If empty, this one.
    namespace: ""
    # Those by which the sidecar selects it.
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
    # Runs it.
    enabled: false
    image:
      # coturn's image.
      repository: docker.io/coturn/coturn
      # Its version.
      tag: 4.6.3
      # sha256:... It outranks the tag.
      digest: ""
    service:
      # LoadBalancer, NodePort or ClusterIP.
      type: LoadBalancer
      # Of its Service.
      annotations: {}
      # If empty, the cluster's own load balancer.
      loadBalancerClass: ""
      # A reserved address. If empty, the load balancer picks one.
      loadBalancerIP: ""
      # Adds the Service pod-broker-turn-tcp at the same loadBalancerIP, for a load balancer that takes one protocol.
      onePerProtocol: false
    # Of each pod.
    podAnnotations: {}
    # Of each container.
    resources:
      requests: {cpu: 100m, memory: 64Mi}
      limits: {memory: 512Mi}
    # As in a pod's spec.
    nodeSelector: {}
    # As in a pod's spec.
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

# Any other property of docs/settings.md, without "broker.", as in {limits: {per-user: 3}}. It outranks the chart's other values.
settings: {}

# For the pods of both roles, as are the values that follow.
priorityClassName: ""
# Options of the JVM.
javaOptions: ""
# More arguments of `podbroker serve`.
extraArgs: []
# More entries of the container's env.
extraEnv: []
# More entries of its envFrom.
extraEnvFrom: []
# More volumes of the pod.
extraVolumes: []
# Where the container mounts them.
extraVolumeMounts: []
# More labels, which the install Job's pod gets too.
podLabels: {}
