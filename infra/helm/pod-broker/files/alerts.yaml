# Prometheus rules. docs/operations.md says what to do about each. They need the target label "namespace".
groups:
  - name: pod-broker
    rules:
      # These two look back a day, since a pod that is gone or pending is no target, and has no series at all.
      - alert: PodBrokerNoGateway
        expr: |
          count by (namespace) (up{job=~"(.+/)?pod-broker"} or last_over_time(pod_broker_version[1d]))
          unless sum by (namespace) (pod_broker_ready{role="gateway"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway in {{ $labels.namespace }} is ready, so nobody reaches a session.
      - alert: PodBrokerNoLeader
        expr: |
          count by (namespace) (up{job=~"(.+/)?pod-broker"} or last_over_time(pod_broker_version[1d]))
          unless sum by (namespace) (pod_broker_leader) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No controller in {{ $labels.namespace }} leads, so no session starts, stops or sleeps.
      - alert: PodBrokerReconcileErrors
        expr: sum by (namespace, queue) (rate(pod_broker_reconcile_errors_total[5m])) > 0.02
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Reconciles of the queue {{ $labels.queue }} keep failing.
      - alert: PodBrokerControllerBehind
        expr: max by (namespace, queue) (pod_broker_work_queue_depth) > 100
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The controller does not keep up with the queue {{ $labels.queue }}.
      - alert: PodBrokerLaunchesFailing
        expr: |
          sum by (namespace, app) (increase(pod_broker_launches_total{result="failed"}[30m])) >= 3
          and
          sum by (namespace, app) (increase(pod_broker_launches_total{result="failed"}[30m]))
          / sum by (namespace, app) (increase(pod_broker_launches_total[30m])) > 0.25
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: More than a quarter of the launches of {{ $labels.app }} fail.
      - alert: PodBrokerLaunchesSlow
        expr: |
          histogram_quantile(0.9,
            sum by (namespace, app, le) (rate(pod_broker_launch_stage_seconds_bucket{stage="start"}[30m]))) > 300
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Pods of {{ $labels.app }} wait over 5 minutes for a node, a volume or an image.
      - alert: PodBrokerLongQueue
        expr: max by (namespace, app) (pod_broker_queue_wait_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Someone has queued over 15 minutes for {{ $labels.app }}.
      - alert: PodBrokerAppFaulty
        expr: max by (namespace, app) (pod_broker_app_faulty) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The app {{ $labels.app }} cannot be launched.
      - alert: PodBrokerPoolEmpty
        expr: |
          max by (namespace, app) (pod_broker_pool_pods{state="ready"}) == 0
          and max by (namespace, app) (pod_broker_pool_pods{state="wanted"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The pool of {{ $labels.app }} has no warm pod.
      - alert: PodBrokerRelayErrors
        expr: |
          sum by (namespace) (rate(pod_broker_relay_errors_total{reason=~"App.*|BadReply"}[5m])) > 0.1
          and
          sum by (namespace) (rate(pod_broker_relay_errors_total{reason=~"App.*|BadReply"}[5m]))
          > 0.05 * sum by (namespace) (rate(pod_broker_relay_replies_total[5m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Gateways in {{ $labels.namespace }} often get no answer from sessions.
      - alert: PodBrokerGatewayNearlyFull
        expr: pod_broker_connections / pod_broker_connections_limit > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The gateway {{ $labels.pod }} is near its limit of connections.
      - alert: PodBrokerCertificateExpiring
        expr: min by (namespace, source) (pod_broker_certificate_expiry_timestamp_seconds) - time() < 7 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The certificate of {{ $labels.source }} has less than a week left.
      - alert: PodBrokerRestartStuck
        expr: max by (namespace) (pod_broker_restart_pending) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Replicas in {{ $labels.namespace }} still wait for their turn to take up a changed file.
      - alert: PodBrokerShortOfMemory
        expr: |
          sum by (namespace, pod, instance) (rate(jvm_gc_collection_seconds_sum[5m])) > 0.2
          and on (namespace, instance) pod_broker_version
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The process {{ $labels.pod }} spends over a fifth of its time collecting garbage.
