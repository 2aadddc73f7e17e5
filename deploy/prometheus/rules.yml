# The figures that the dashboard, the alerts and an autoscaler share.
groups:
  - name: floodq-rules
    rules:
      # Messages that wait or are being worked on. Two nodes of a cluster may report one queue, hence the max.
      - record: queue:floodq_messages:sum
        expr: sum by (queue) (max by (vhost, queue) (rabbitmq_queue_messages{queue=~"floodq\\.jobs\\..+"}))

      # The same in boards. `floodq serve` counts the boards of all packs, and while it is away a pack counts as one.
      - record: queue:floodq_jobs:sum
        expr: |
          max by (queue) (floodq_packed_jobs_waiting) > queue:floodq_messages:sum
          or queue:floodq_messages:sum{queue!="floodq.jobs.pack.remainder"}
          or (queue:floodq_messages:sum unless on () floodq_packed_jobs_waiting > 0)

      - record: floodq:backlog:sum
        expr: sum(queue:floodq_jobs:sum{queue!="floodq.jobs.dead"})

      # Each worker keeps one consumer on the suspects' queue, however busy it is and whether or not it is scraped.
      - record: floodq:workers:sum
        expr: sum(max by (vhost) (rabbitmq_queue_consumers{queue="floodq.jobs.suspect"}))

      - record: floodq:outcomes:rate1m
        expr: sum(rate(floodq_outcomes_total[1m])) or vector(0)

      # 0 with no backlog, and +Inf when a backlog stands still.
      - record: floodq:drain_seconds:ratio
        expr: floodq:backlog:sum == 0 or floodq:backlog:sum / floodq:outcomes:rate1m
