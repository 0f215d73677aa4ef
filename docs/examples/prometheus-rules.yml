groups:
  - name: pacer
    rules:
      - alert: PacerNotReady
        expr: pacer_ready == 0 or absent(pacer_ready)
        for: 2m
      - alert: PacerBehind
        expr: pacer_overdue_rows > 0 unless on (instance, job_name) pacer_job_paused == 1
        for: 10m
      - alert: PacerJobInTrouble
        expr: pacer_job_trouble == 1
        annotations:
          summary: "{{ $labels.job_name }}: {{ $labels.trouble }}"
      # Also sees a failure that a retry or the next run has mended.
      - alert: PacerJobFailing
        expr: increase(pacer_runs_total{outcome="failed"}[1h]) > 0
      - alert: PacerJobPaused
        expr: pacer_job_paused == 1
        for: 12h
      - alert: PacerBackupOld
        expr: time() - pacer_job_last_success_timestamp_seconds{job_name="backup"} > 2 * 86400
        # A new store has had no backup yet.
        for: 1d
      - alert: PacerNeedsRepair
        expr: pacer_set_aside_rows > 0 or pacer_outbox_messages{state="dead"} > 0
      - alert: PacerStuck
        expr: pacer_stuck > 0 or pacer_set_aside_files > 0 or pacer_key_ok == 0
        for: 5m
      - alert: PacerProviderDown
        expr: pacer_outbox_paused_routes > 0
        for: 10m
      - alert: PacerLogGrowing
        expr: pacer_wal_bytes > 256 * 1024 * 1024
        for: 15m
