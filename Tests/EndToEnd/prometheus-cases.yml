# For `promtool test rules`. Each rule is seen silent, and then firing.
rule_files: [../../docs/examples/prometheus-rules.yml]
evaluation_interval: 1m
tests:
  - name: a daemon that has gone
    interval: 1m
    input_series:
      - series: 'pacer_ready'
        values: 1x5 stale
    promql_expr_test:
      - expr: 'count by (job_name) (ALERTS{alertname="PacerNotReady",alertstate="firing"})'
        eval_time: 6m
        exp_samples: []
      - expr: 'count by (job_name) (ALERTS{alertname="PacerNotReady",alertstate="firing"})'
        eval_time: 9m
        exp_samples: [{labels: '{}', value: 1}]
  - name: a first failure
    interval: 1m
    input_series:
      - series: 'pacer_runs_total{job="pacer",job_name="export",outcome="failed"}'
        values: 0x5 1x5
    promql_expr_test:
      - expr: 'count by (job_name) (ALERTS{alertname="PacerJobFailing",alertstate="firing"})'
        eval_time: 5m
        exp_samples: []
      - expr: 'count by (job_name) (ALERTS{alertname="PacerJobFailing",alertstate="firing"})'
        eval_time: 7m
        exp_samples: [{labels: '{job_name="export"}', value: 1}]
  - name: a trouble and its end
    interval: 1m
    input_series:
      - series: 'pacer_job_trouble{job_name="export",trouble="missed"}'
        values: 0 1 0
    promql_expr_test:
      - expr: 'count by (job_name) (ALERTS{alertname="PacerJobInTrouble",alertstate="firing"})'
        eval_time: 1m
        exp_samples: [{labels: '{job_name="export"}', value: 1}]
      - expr: 'count by (job_name) (ALERTS{alertname="PacerJobInTrouble",alertstate="firing"})'
        eval_time: 2m
        exp_samples: []
  - name: behind, unless paused
    interval: 1m
    input_series:
      - series: 'pacer_overdue_rows{job_name="export"}'
        values: 3x30
      - series: 'pacer_job_paused{job_name="export"}'
        values: 1x15 0x15
    promql_expr_test:
      - expr: 'count by (job_name) (ALERTS{alertname="PacerBehind",alertstate="firing"})'
        eval_time: 15m
        exp_samples: []
      - expr: 'count by (job_name) (ALERTS{alertname="PacerBehind",alertstate="firing"})'
        eval_time: 28m
        exp_samples: [{labels: '{job_name="export"}', value: 1}]
  - name: a forgotten pause
    interval: 1m
    input_series:
      - series: 'pacer_job_paused{job_name="export"}'
        values: 1x730
    promql_expr_test:
      - expr: 'count by (job_name) (ALERTS{alertname="PacerJobPaused",alertstate="firing"})'
        eval_time: 11h
        exp_samples: []
      - expr: 'count by (job_name) (ALERTS{alertname="PacerJobPaused",alertstate="firing"})'
        eval_time: 12h
        exp_samples: [{labels: '{job_name="export"}', value: 1}]
  - name: no backup
    interval: 1m
    input_series:
      - series: 'pacer_job_last_success_timestamp_seconds{job_name="backup"}'
        values: -200000x1450
    promql_expr_test:
      - expr: 'count by (job_name) (ALERTS{alertname="PacerBackupOld",alertstate="firing"})'
        eval_time: 23h
        exp_samples: []
      - expr: 'count by (job_name) (ALERTS{alertname="PacerBackupOld",alertstate="firing"})'
        eval_time: 24h
        exp_samples: [{labels: '{job_name="backup"}', value: 1}]
  - name: the store and the outbox
    interval: 1m
    input_series:
      - series: 'pacer_outbox_messages{state="dead"}'
        values: 0 1x20
      - series: 'pacer_key_ok'
        values: 1 0x20
      - series: 'pacer_outbox_paused_routes'
        values: 0 1x20
      - series: 'pacer_wal_bytes'
        values: 0 300000000x20
    promql_expr_test:
      - expr: 'count by (job_name) (ALERTS{alertname="PacerNeedsRepair",alertstate="firing"})'
        eval_time: 0m
        exp_samples: []
      - expr: 'count by (job_name) (ALERTS{alertname="PacerNeedsRepair",alertstate="firing"})'
        eval_time: 17m
        exp_samples: [{labels: '{}', value: 1}]
      - expr: 'count by (job_name) (ALERTS{alertname="PacerStuck",alertstate="firing"})'
        eval_time: 0m
        exp_samples: []
      - expr: 'count by (job_name) (ALERTS{alertname="PacerStuck",alertstate="firing"})'
        eval_time: 17m
        exp_samples: [{labels: '{}', value: 1}]
      - expr: 'count by (job_name) (ALERTS{alertname="PacerProviderDown",alertstate="firing"})'
        eval_time: 0m
        exp_samples: []
      - expr: 'count by (job_name) (ALERTS{alertname="PacerProviderDown",alertstate="firing"})'
        eval_time: 17m
        exp_samples: [{labels: '{}', value: 1}]
      - expr: 'count by (job_name) (ALERTS{alertname="PacerLogGrowing",alertstate="firing"})'
        eval_time: 0m
        exp_samples: []
      - expr: 'count by (job_name) (ALERTS{alertname="PacerLogGrowing",alertstate="firing"})'
        eval_time: 17m
        exp_samples: [{labels: '{}', value: 1}]
