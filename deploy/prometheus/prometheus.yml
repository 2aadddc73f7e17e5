global:
  # Grafana's data source names the same interval.
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - rules.yml
  - alerts.yml

# Docker's DNS answers a service's name with the address of every replica.
scrape_configs:
  - job_name: solver
    dns_sd_configs:
      - { names: [solver], type: A, port: 9711, refresh_interval: 5s }
    file_sd_configs:
      - files: [remote-workers.yml]

  - job_name: scraper
    dns_sd_configs:
      - { names: [scraper], type: A, port: 9712, refresh_interval: 5s }

  - job_name: web
    dns_sd_configs:
      - { names: [web], type: A, port: 8080, refresh_interval: 5s }

  - job_name: rabbitmq
    # Plain /metrics sums over the queues.
    metrics_path: /metrics/per-object
    dns_sd_configs:
      - { names: [rabbitmq], type: A, port: 15692, refresh_interval: 5s }
    # Channels, connections and reply queues come and go, and each would leave its series behind.
    metric_relabel_configs:
      - { source_labels: [channel], regex: .+, action: drop }
      - { source_labels: [queue], regex: '|floodq\..+', action: keep }
