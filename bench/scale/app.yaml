# Has everything that costs something for each session: a home, a price, and an idle probe.
apiVersion: gcp.solutions/v1
kind: BrokerAppConfig
metadata: {name: notes, namespace: pod-broker-system}
spec:
  defaultRepo: example.com/notes
  defaultTag: "1"
  container: {port: POD_PORT}
  home: {size: 1Gi}
  authorizedGroups: [staff]
  nodeTiers:
    - {name: small, costPerHour: 0.1, resources: {requests: {cpu: 500m, memory: 1Gi}}}
  idle: {timeout: 2h, probe: {path: status, field: last_activity}}
