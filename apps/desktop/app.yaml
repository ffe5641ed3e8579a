apiVersion: gcp.solutions/v1
kind: BrokerAppConfig
metadata:
  name: desktop
spec:
  displayName: Linux desktop
  description: A Debian desktop with a terminal. Files in your home are kept.
  metadata: {category: Desktops}
  icon: "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 48 48'%3E%3Crect width='48' height='48' rx='11' fill='%2327405f'/%3E%3Cg fill='none' stroke='%23fff' stroke-width='2.5' stroke-linecap='round' stroke-linejoin='round'%3E%3Crect x='9' y='11' width='30' height='21' rx='3'/%3E%3Cpath d='M18 38h12M24 32v6M15 18l4 3.5-4 3.5M23 25h6'/%3E%3C/g%3E%3C/svg%3E"
  defaultRepo: localhost/desktop
  defaultTag: "1"
  container:
    port: 6080
    command: [desktop]
  home:
    size: 1Gi
    mountPath: /home/user
  podTemplate:
    spec:
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        runAsNonRoot: true
  defaultTier: small
  nodeTiers:
    - name: small
      resources:
        requests: {cpu: 100m, memory: 256Mi}
        limits: {memory: 1Gi}
    - name: large
      resources:
        requests: {cpu: 500m, memory: 1Gi}
        limits: {memory: 4Gi}
