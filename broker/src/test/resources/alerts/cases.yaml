# For `promtool test rules`. Each case lists every alert that fires, so it also shows that the others are silent.
rule_files: [../../../../../infra/helm/pod-broker/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a rollout with a short gap
    interval: 1m
    input_series:
      - {series: 'pod_broker_version{namespace="a",pod="g",instance="g"}', values: 1x90}
      - {series: 'pod_broker_ready{namespace="a",role="gateway"}', values: 1 1 0 1x20}
      - {series: 'pod_broker_leader{namespace="a",pod="old"}', values: 1 1 0 stale}
      - {series: 'pod_broker_leader{namespace="a",pod="new"}', values: 0 0 0 0 1x20}
    promql_expr_test:
      - expr: &firing count by (alertname, app) (ALERTS{alertstate="firing"})
        eval_time: 3m
        exp_samples: []
      - expr: *firing
        eval_time: 6m
        exp_samples: []
  - name: nobody is ready, and nobody leads
    interval: 1m
    input_series:
      - {series: 'pod_broker_version{namespace="a",pod="g",instance="g"}', values: 1x90}
      - {series: 'pod_broker_ready{namespace="a",role="gateway"}', values: 0x20}
      - {series: 'pod_broker_ready{namespace="a",role="controller"}', values: 1x20}
      - {series: 'pod_broker_leader{namespace="a"}', values: 0x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="PodBrokerNoGateway"}', value: 1}
          - {labels: '{alertname="PodBrokerNoLeader"}', value: 1}
  - name: every process is down
    interval: 1m
    input_series:
      - {series: 'up{namespace="a",job="a/pod-broker"}', values: 0x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="PodBrokerNoGateway"}', value: 1}
          - {labels: '{alertname="PodBrokerNoLeader"}', value: 1}
  - name: every pod is gone
    interval: 1m
    input_series:
      - {series: 'up{namespace="a",job="a/pod-broker"}', values: 1 1 stale}
      - {series: 'pod_broker_version{namespace="a",pod="g",instance="g"}', values: 1 1 stale}
      - {series: 'pod_broker_ready{namespace="a",role="gateway"}', values: 1 1 stale}
      - {series: 'pod_broker_leader{namespace="a"}', values: 1 1 stale}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodBrokerNoGateway"}', value: 1}
          - {labels: '{alertname="PodBrokerNoLeader"}', value: 1}
  - name: a controller in trouble
    interval: 1m
    input_series:
      - {series: 'pod_broker_reconcile_errors_total{namespace="a",queue="session"}', values: 0+4x40}
      - {series: 'pod_broker_reconcile_errors_total{namespace="a",queue="app"}', values: 0 9x40}
      - {series: 'pod_broker_work_queue_depth{namespace="a",queue="session"}', values: 500x40}
      - {series: 'pod_broker_work_queue_depth{namespace="a",queue="app"}', values: 500x3 0x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 8m
        exp_samples: []
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="PodBrokerControllerBehind"}', value: 1}
          - {labels: '{alertname="PodBrokerReconcileErrors"}', value: 1}
  - name: launches that fail, but not one alone or a few among many
    interval: 1m
    input_series:
      - {series: 'pod_broker_launches_total{namespace="a",app="web",result="failed"}', values: 0+1x30}
      - {series: 'pod_broker_launches_total{namespace="a",app="web",result="running"}', values: 0+1x30}
      - {series: 'pod_broker_launches_total{namespace="a",app="fine",result="failed"}', values: 0+1x30}
      - {series: 'pod_broker_launches_total{namespace="a",app="fine",result="running"}', values: 0+9x30}
      - {series: 'pod_broker_launches_total{namespace="a",app="rare",result="failed"}', values: 0x5 1x25}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodBrokerLaunchesFailing",app="web"}', value: 1}
  - name: slow starts
    interval: 1m
    input_series:
      - {series: 'pod_broker_launch_stage_seconds_bucket{namespace="a",app="web",stage="start",le="300"}', values: 0x30}
      - {series: 'pod_broker_launch_stage_seconds_bucket{namespace="a",app="web",stage="start",le="900"}', values: 0+1x30}
      - {series: 'pod_broker_launch_stage_seconds_bucket{namespace="a",app="web",stage="start",le="+Inf"}', values: 0+1x30}
      - {series: 'pod_broker_launch_stage_seconds_bucket{namespace="a",app="fine",stage="start",le="300"}', values: 0+1x30}
      - {series: 'pod_broker_launch_stage_seconds_bucket{namespace="a",app="fine",stage="start",le="900"}', values: 0+1x30}
      - {series: 'pod_broker_launch_stage_seconds_bucket{namespace="a",app="fine",stage="start",le="+Inf"}', values: 0+1x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="PodBrokerLaunchesSlow",app="web"}', value: 1}
  - name: a queue, a fault and an empty pool
    interval: 1m
    input_series:
      - {series: 'pod_broker_queue_wait_seconds{namespace="a",app="web"}', values: 0+60x40}
      - {series: 'pod_broker_queue_wait_seconds{namespace="a",app="fine"}', values: 120x40}
      - {series: 'pod_broker_app_faulty{namespace="a",app="web"}', values: 1x40}
      - {series: 'pod_broker_app_faulty{namespace="a",app="fine"}', values: 0x40}
      - {series: 'pod_broker_pool_pods{namespace="a",app="web",state="wanted"}', values: 2x40}
      - {series: 'pod_broker_pool_pods{namespace="a",app="web",state="ready"}', values: 0x40}
      - {series: 'pod_broker_pool_pods{namespace="a",app="fine",state="wanted"}', values: 0x40}
      - {series: 'pod_broker_pool_pods{namespace="a",app="fine",state="ready"}', values: 0x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples: []
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="PodBrokerAppFaulty",app="web"}', value: 1}
          - {labels: '{alertname="PodBrokerLongQueue",app="web"}', value: 1}
          - {labels: '{alertname="PodBrokerPoolEmpty",app="web"}', value: 1}
  - name: a gateway in trouble
    interval: 1m
    input_series:
      - {series: 'pod_broker_relay_errors_total{namespace="a",reason="AppUnreachable"}', values: 0+30x30}
      - {series: 'pod_broker_relay_replies_total{namespace="a",status="2xx"}', values: 0+100x30}
      - {series: 'pod_broker_connections{namespace="a",pod="g",instance="g"}', values: 90x30}
      - {series: 'pod_broker_connections_limit{namespace="a",pod="g",instance="g"}', values: 100x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodBrokerGatewayNearlyFull"}', value: 1}
          - {labels: '{alertname="PodBrokerRelayErrors"}', value: 1}
  - name: a busy gateway, and errors that are the clients' own
    interval: 1m
    input_series:
      - {series: 'pod_broker_relay_errors_total{namespace="a",reason="AppUnreachable"}', values: 0+30x30}
      - {series: 'pod_broker_relay_errors_total{namespace="a",reason="RequestTimedOut"}', values: 0+900x30}
      - {series: 'pod_broker_relay_replies_total{namespace="a",status="2xx"}', values: 0+9000x30}
      - {series: 'pod_broker_connections{namespace="a",pod="g",instance="g"}', values: 70x30}
      - {series: 'pod_broker_connections_limit{namespace="a",pod="g",instance="g"}', values: 100x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
  - name: a certificate that enters its last week after 10 minutes
    interval: 1m
    input_series:
      - {series: 'pod_broker_certificate_expiry_timestamp_seconds{namespace="a",source="the Secret tls"}', values: 605400x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: []
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="PodBrokerCertificateExpiring"}', value: 1}
  - name: a restart that never gets its turn
    interval: 1m
    input_series:
      - {series: 'pod_broker_restart_pending{namespace="a",pod="g",instance="g"}', values: 1x90}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: []
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="PodBrokerRestartStuck"}', value: 1}
  - name: our own JVM's garbage, and not a neighbour's
    interval: 1m
    input_series:
      - {series: 'pod_broker_version{namespace="a",pod="g",instance="g"}', values: 1x90}
      - {series: 'pod_broker_ready{namespace="a",role="gateway"}', values: 1x90}
      - {series: 'pod_broker_leader{namespace="a"}', values: 1x90}
      - {series: 'jvm_gc_collection_seconds_sum{namespace="a",pod="g",instance="g",gc="old"}', values: 0+20x30}
      - {series: 'jvm_gc_collection_seconds_sum{namespace="a",pod="other",instance="other",gc="old"}', values: 0+20x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="PodBrokerShortOfMemory"}', value: 1}
