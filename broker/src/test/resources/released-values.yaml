# The released chart's defaults.
image:
  repository: localhost/pod-broker
  digest: ""
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []
url: ""
sessionDomain: ""
aliases: []
admins: []
adminGroups: []
auth:
  mode: token
  oidc:
    issuer: ""
    clientId: ""
    existingSecret: ""
  iap:
    audience: []
  header:
    existingSecret: ""
keys:
  existingSecret: ""
exposure:
  type: service
  service:
    type: ClusterIP
    annotations: {}
    loadBalancerClass: ""
    loadBalancerSourceRanges: []
    externalTrafficPolicy: Local
  ingress:
    className: ""
    annotations: {}
    tlsSecret: ""
    extraHosts: []
  gateway:
    create: true
    name: pod-broker
    namespace: ""
    section: ""
    className: ""
    annotations: {}
    addresses: []
    tlsSecrets: []
    requestTimeout: 0s
    issuer:
      name: ""
      kind: ClusterIssuer
    listenerSets: false
gke:
  enabled: false
  timeoutSeconds: 86400
  sslPolicy: ""
  securityPolicy: ""
  iap:
    clientId: ""
    existingSecret: ""
  appBuildAccount: ""
service:
  annotations: {}
  clusterIP: ""
trustedProxies: []
tls:
  secrets: []
  profile:
    type: Intermediate
    openshift: false
serviceCa:
  provider: builtin
  clusterDomain: cluster.local
  sessionNamespaces: false
webhook:
  enabled: true
  failurePolicy: Ignore
  timeoutSeconds: 5
  annotations: {}
installJob:
  enabled: true
  timeoutSeconds: 900
  javaOptions: ""
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 512Mi}
certManager:
  install: false
  manifestConfigMap: ""
  registry: ""
  timeoutSeconds: 300
gateway:
  replicas: 2
  autoscaling:
    enabled: false
    maxReplicas: 10
    cpuUtilization: 70
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 1Gi}
  nodeSelector: {}
  tolerations: []
  affinity: {}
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
  delaySeconds: 10
  streamGraceSeconds: 60
networkPolicy:
  enabled: true
  from: []
  metricsFrom: []
  egress: []
metrics:
  enabled: true
  tls: false
  podMonitor:
    enabled: false
    interval: 30s
    labels: {}
  rules:
    enabled: false
    labels: {}
  dashboard:
    enabled: false
    namespace: ""
    labels: {grafana_dashboard: "1"}
logFormat: json
turn:
  urls: []
  existingSecret: ""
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
      onePerProtocol: false
    podAnnotations: {}
    resources:
      requests: {cpu: 100m, memory: 64Mi}
      limits: {memory: 512Mi}
    nodeSelector: {}
    tolerations: []
selkies:
  enabled: false
  extraRules: []
  istioAlias: false
  configMap: pod-broker-config
settings: {}
priorityClassName: ""
javaOptions: ""
extraArgs: []
extraEnv: []
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []
podLabels: {}
