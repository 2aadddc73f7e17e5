groups:
  - name: floodq-alerts
    rules:
      - alert: FloodqBacklogWithoutWorkers
        expr: floodq:backlog:sum > 0 and floodq:workers:sum == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value | printf "%.0f" }} jobs wait, and no worker is connected.'
          action: Run `docker compose up -d solver`. If workers do run, `docker compose logs solver` says why they cannot connect.

      # One large batch is a step and then a fall, so this compares with the past instead of fitting a slope.
      - alert: FloodqBacklogGrowing
        expr: floodq:backlog:sum > 100 and floodq:backlog:sum > floodq:backlog:sum offset 5m
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Jobs have come faster than answers for 15 minutes, and {{ $value | printf "%.0f" }} wait.'
          action: Add workers with `docker compose up -d --scale solver=N`, or cancel a batch with `floodq cancel`.

      - alert: FloodqDeadJobs
        expr: queue:floodq_jobs:sum{queue="floodq.jobs.dead"} > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | printf "%.0f" }} jobs crashed every try.'
          action: See why with `floodq dead list`. Fix the cause, often too little memory, and run `floodq dead replay`.

      - alert: FloodqScraperStale
        expr: time() - floodq_scraper_last_success_timestamp_seconds > 2 * floodq_scraper_interval_seconds + 60
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The scraper {{ $labels.instance }} has no recent capture of {{ $labels.source }}."
          action: Read `docker compose logs scraper`. It names the cause, and the screenshot that could not be read.

      # A stopped container leaves DNS, so its target vanishes instead of failing.
      - alert: FloodqTargetDown
        expr: |
          up{job=~"solver|scraper|web|rabbitmq"} == 0
          or absent(up{job="solver"}) or absent(up{job="scraper"})
          or absent(up{job="web"}) or absent(up{job="rabbitmq"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.job }} {{ with $labels.instance }}at {{ . }} does not answer{{ else }}is not running{{ end }}.'
          action: Run `docker compose ps --all`, then `docker compose logs {{ $labels.job }}`.

      # RabbitMQ 3.10 does not report its alarms here, so this compares the figures that raise them.
      - alert: FloodqBrokerBlocked
        expr: |
          max by (instance) (
            rabbitmq_process_resident_memory_bytes > rabbitmq_resident_memory_limit_bytes
            or rabbitmq_disk_space_available_bytes < rabbitmq_disk_space_available_limit_bytes
          )
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "RabbitMQ at {{ $labels.instance }} is short of memory or disk, and takes no jobs or outcomes."
          action: Run `docker compose exec rabbitmq rabbitmq-diagnostics alarms`, and free what it names. No job is lost meanwhile.

      # Outcomes never expire, so the disk only fills. The limit is where RabbitMQ stops the senders.
      - alert: FloodqBrokerDiskLow
        expr: min by (instance) (rabbitmq_disk_space_available_bytes < 3 * rabbitmq_disk_space_available_limit_bytes)
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "RabbitMQ at {{ $labels.instance }} has {{ $value | humanize }}B of disk left, and will soon stop senders."
          action: Give it more disk, or set a retention policy on its streams.

      - alert: FloodqArchiveUnwritable
        expr: min by (instance) (floodq_web_archive_writable) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The server at {{ $labels.instance }} cannot write its archive, and refuses new jobs."
          action: Free space on its disk. `docker compose logs web` names the cause.

      - alert: FloodqArchiveLagging
        expr: max by (instance) (floodq_web_archive_lag_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The archive at {{ $labels.instance }} is {{ $value | humanizeDuration }} behind the workers."
          action: Give the server more CPU or a faster disk. It catches up when the workers rest.

      # A loss at the server's start comes before the first scrape, where increase() would not see it.
      - alert: FloodqArchiveMissedOutcomes
        expr: max by (instance) (floodq_web_archive_missed_total) > 0
        labels: { severity: critical }
        annotations:
          summary: "The broker dropped outcomes before the server at {{ $labels.instance }} had archived them."
          action: Lengthen the retention of the broker's streams, and submit the batches again. A restart of the server clears this.
