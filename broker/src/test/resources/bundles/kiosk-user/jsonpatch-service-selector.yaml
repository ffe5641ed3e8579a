# A claimed pod is managed by reservation-broker.
- {op: remove, path: /spec/selector/app.kubernetes.io~1managed-by}
