# promtool test rules deploy/prometheus/tests.yml
rule_files: [rules.yml, alerts.yml]
group_eval_order: [floodq-rules, floodq-alerts]

tests:
  - name: a backlog alerts once the last worker has gone
    interval: 1m
    input_series:
      - { series: 'rabbitmq_queue_messages{queue="floodq.jobs.bulk"}', values: 7x20 }
      - { series: 'rabbitmq_queue_consumers{queue="floodq.jobs.suspect"}', values: 1x9 0x10 }
    alert_rule_test:
      - { alertname: FloodqBacklogWithoutWorkers, eval_time: 11m }
      - alertname: FloodqBacklogWithoutWorkers
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 7 jobs wait, and no worker is connected.
              action: Run `docker compose up -d solver`. If workers do run, `docker compose logs solver` says why they cannot connect.
    promql_expr_test:
      - expr: floodq:drain_seconds:ratio == bool +Inf
        eval_time: 12m
        exp_samples: [{ labels: "{}", value: 1 }]

  - name: dead jobs alert, and neither they nor kept outcomes are a backlog
    interval: 1m
    input_series:
      - { series: 'rabbitmq_queue_messages{queue="floodq.jobs.bulk"}', values: 0x10 }
      - { series: 'rabbitmq_queue_messages{queue="floodq.results.log"}', values: 500x10 }
      - { series: 'rabbitmq_queue_messages{queue="floodq.jobs.dead"}', values: 0x4 2x5 }
      - { series: 'rabbitmq_queue_consumers{queue="floodq.jobs.suspect"}', values: 0x10 }
    alert_rule_test:
      - { alertname: FloodqBacklogWithoutWorkers, eval_time: 10m }
      - { alertname: FloodqDeadJobs, eval_time: 4m }
      - alertname: FloodqDeadJobs
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, queue: floodq.jobs.dead }
            exp_annotations:
              summary: 2 jobs crashed every try.
              action: See why with `floodq dead list`. Fix the cause, often too little memory, and run `floodq dead replay`.
    promql_expr_test:
      - expr: floodq:drain_seconds:ratio
        eval_time: 10m
        exp_samples: [{ labels: "floodq:drain_seconds:ratio", value: 0 }]

  - name: a backlog that keeps growing alerts
    interval: 1m
    input_series:
      - { series: 'rabbitmq_queue_messages{queue="floodq.jobs.bulk"}', values: 0+50x30 }
    alert_rule_test:
      - { alertname: FloodqBacklogGrowing, eval_time: 19m }
      - alertname: FloodqBacklogGrowing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Jobs have come faster than answers for 15 minutes, and 1000 wait.
              action: Add workers with `docker compose up -d --scale solver=N`, or cancel a batch with `floodq cancel`.

  - name: one large batch drains quietly, and counts once though two nodes report it
    interval: 30s
    input_series:
      - { series: 'rabbitmq_queue_messages{instance="a",queue="floodq.jobs.bulk"}', values: 0x19 90000-300x60 }
      - { series: 'rabbitmq_queue_messages{instance="b",queue="floodq.jobs.bulk"}', values: 0x19 90000-300x60 }
      - { series: 'floodq_outcomes_total{instance="a"}', values: 0x19 0+150x60 }
      - { series: 'floodq_outcomes_total{instance="b"}', values: 0x19 0+150x60 }
    alert_rule_test:
      - { alertname: FloodqBacklogGrowing, eval_time: 26m }
    promql_expr_test:
      - expr: floodq:drain_seconds:ratio
        eval_time: 20m
        exp_samples: [{ labels: "floodq:drain_seconds:ratio", value: 8400 }]

  - name: packs count as their boards while the server runs
    interval: 1m
    input_series:
      - { series: 'rabbitmq_queue_messages{queue="floodq.jobs.bulk"}', values: 20x20 }
      - { series: 'rabbitmq_queue_messages{queue="floodq.jobs.pack"}', values: 7x20 }
      - { series: 'rabbitmq_queue_messages{queue="floodq.jobs.pack.remainder"}', values: 2x20 }
      - { series: 'floodq_packed_jobs_waiting{instance="a",queue="floodq.jobs.pack"}', values: 7300x9 stale }
    promql_expr_test:
      - expr: floodq:backlog:sum
        eval_time: 5m
        exp_samples: [{ labels: "floodq:backlog:sum", value: 7320 }]
      - expr: floodq:backlog:sum
        eval_time: 12m
        exp_samples: [{ labels: "floodq:backlog:sum", value: 29 }]

  - name: a source is stale by its own schedule
    interval: 1m
    input_series:
      - { series: 'floodq_scraper_last_success_timestamp_seconds{instance="s",source="page-1"}', values: 0+60x10 600x30 }
      - { series: 'floodq_scraper_interval_seconds{instance="s",source="page-1"}', values: 60x40 }
      - { series: 'floodq_scraper_last_success_timestamp_seconds{instance="s",source="page-2"}', values: 1x40 }
      - { series: 'floodq_scraper_interval_seconds{instance="s",source="page-2"}', values: 86400x40 }
      - { series: 'floodq_scraper_last_success_timestamp_seconds{instance="s",source="folder-3"}', values: 0x40 }
    alert_rule_test:
      - { alertname: FloodqScraperStale, eval_time: 23m }
      - alertname: FloodqScraperStale
        eval_time: 24m
        exp_alerts:
          - exp_labels: { severity: warning, instance: s, source: page-1 }
            exp_annotations:
              summary: The scraper s has no recent capture of page-1.
              action: Read `docker compose logs scraper`. It names the cause, and the screenshot that could not be read.

  - name: a target alerts whether it fails or vanishes
    interval: 1m
    input_series:
      - { series: 'up{job="solver",instance="a"}', values: 1x10 }
      - { series: 'up{job="solver",instance="b"}', values: 1x4 0x5 }
      - { series: 'up{job="scraper",instance="c"}', values: 1x4 stale }
      - { series: 'up{job="web",instance="d"}', values: 1x10 }
      - { series: 'up{job="rabbitmq",instance="e"}', values: 1x10 }
    alert_rule_test:
      - { alertname: FloodqTargetDown, eval_time: 6m }
      - alertname: FloodqTargetDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: critical, job: solver, instance: b }
            exp_annotations:
              summary: solver at b does not answer.
              action: Run `docker compose ps --all`, then `docker compose logs solver`.
          - exp_labels: { severity: critical, job: scraper }
            exp_annotations:
              summary: scraper is not running.
              action: Run `docker compose ps --all`, then `docker compose logs scraper`.

  - name: a broker alerts when it is short of disk, and when it is short of memory
    interval: 1m
    input_series:
      - { series: 'rabbitmq_disk_space_available_bytes{instance="a"}', values: 900x4 10x2 900x10 }
      - { series: 'rabbitmq_disk_space_available_limit_bytes{instance="a"}', values: 50x20 }
      - { series: 'rabbitmq_process_resident_memory_bytes{instance="a"}', values: 100x9 500x10 }
      - { series: 'rabbitmq_resident_memory_limit_bytes{instance="a"}', values: 400x20 }
    alert_rule_test:
      - { alertname: FloodqBrokerBlocked, eval_time: 6m }
      - alertname: FloodqBrokerBlocked
        eval_time: 7m
        exp_alerts: &blocked
          - exp_labels: { severity: critical, instance: a }
            exp_annotations:
              summary: RabbitMQ at a is short of memory or disk, and takes no jobs or outcomes.
              action: Run `docker compose exec rabbitmq rabbitmq-diagnostics alarms`, and free what it names. No job is lost meanwhile.
      - { alertname: FloodqBrokerBlocked, eval_time: 11m }
      - { alertname: FloodqBrokerBlocked, eval_time: 12m, exp_alerts: *blocked }

  - name: a broker's disk alerts before it stops the senders
    interval: 1m
    input_series:
      - { series: 'rabbitmq_disk_space_available_bytes{instance="a"}', values: 7e9x4 5e9x20 }
      - { series: 'rabbitmq_disk_space_available_limit_bytes{instance="a"}', values: 2e9x25 }
    alert_rule_test:
      - { alertname: FloodqBrokerDiskLow, eval_time: 14m }
      - { alertname: FloodqBrokerBlocked, eval_time: 15m }
      - alertname: FloodqBrokerDiskLow
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: RabbitMQ at a has 5GB of disk left, and will soon stop senders.
              action: Give it more disk, or set a retention policy on its streams.

  - name: an archive alerts when it cannot write, falls behind, or misses outcomes
    interval: 1m
    input_series:
      - { series: 'floodq_web_archive_writable{instance="w"}', values: 1x4 0x10 }
      - { series: 'floodq_web_archive_lag_seconds{instance="w"}', values: 0x4 60+60x10 }
      - { series: 'floodq_web_archive_missed_total{instance="w"}', values: 0x11 40x3 }
    alert_rule_test:
      - { alertname: FloodqArchiveUnwritable, eval_time: 5m }
      - alertname: FloodqArchiveUnwritable
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: critical, instance: w }
            exp_annotations:
              summary: The server at w cannot write its archive, and refuses new jobs.
              action: Free space on its disk. `docker compose logs web` names the cause.
      - { alertname: FloodqArchiveLagging, eval_time: 14m }
      - alertname: FloodqArchiveLagging
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, instance: w }
            exp_annotations:
              summary: The archive at w is 11m 0s behind the workers.
              action: Give the server more CPU or a faster disk. It catches up when the workers rest.
      - { alertname: FloodqArchiveMissedOutcomes, eval_time: 11m }
      - alertname: FloodqArchiveMissedOutcomes
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: critical, instance: w }
            exp_annotations:
              summary: The broker dropped outcomes before the server at w had archived them.
              action: Lengthen the retention of the broker's streams, and submit the batches again. A restart of the server clears this.
