# floodq with its broker and monitoring. Settings come from .env: see .env.example and docs/operating/deploy.md.

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: "3" }

x-floodq: &floodq
  <<: *service
  # Reaps the processes that Chromium and crashed solves leave behind.
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    rabbitmq: { condition: service_healthy }

x-environment: &environment
  FLOODQ_AMQP_URL: amqp://${RABBITMQ_USER:-floodq}:${RABBITMQ_PASSWORD:-change-me}@rabbitmq:5672
  FLOODQ_LOG_FORMAT: ${LOG_FORMAT:-json}
  FLOODQ_LOG_LEVEL: ${LOG_LEVEL:-info}

x-checks: &checks
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 60s

x-scraper: &scraper
  <<: *floodq
  build: { context: .., dockerfile: deploy/Dockerfile, target: scraper }
  mem_limit: 2g
  shm_size: 512m
  stop_grace_period: 15s
  healthcheck:
    <<: *checks
    test: [CMD, busybox, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9712/readyz"]

x-scraper-environment: &scraper-environment
  <<: *environment
  FLOODQ_METRICS_ADDR: 0.0.0.0:9712
  FLOODQ_STATE_DIR: /var/lib/floodq/scraper
  # Chromium's own sandbox needs privileges that the container lacks.
  FLOODQ_NO_SANDBOX: "true"

services:
  rabbitmq:
    <<: *service
    image: rabbitmq:4.3.8-management
    # RabbitMQ files its data under the host's name, so a new name would start empty.
    hostname: rabbitmq
    # A command run as root could write a cookie that the server cannot read.
    user: rabbitmq
    environment:
      RABBITMQ_DEFAULT_USER: ${RABBITMQ_USER:-floodq}
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:-change-me}
    env_file:
      # Warns of the default password.
      - { path: "default-passwords/rabbitmq/${RABBITMQ_PASSWORD:-change-me}", required: false }
    networks:
      default:
        # Compose refuses this setting on an engine older than 28.1, and that is its purpose: before 28, other machines
        # can reach ports that are published on 127.0.0.1. See compose.old-docker.yaml.
        interface_name: eth0
    ports:
      - 127.0.0.1:${AMQP_PORT:-5672}:5672
      - 127.0.0.1:${MANAGEMENT_PORT:-15672}:15672
    volumes:
      - rabbitmq:/var/lib/rabbitmq
      - ./rabbitmq/enabled_plugins:/etc/rabbitmq/enabled_plugins:ro
    stop_grace_period: 60s
    healthcheck:
      <<: *checks
      # The port opens once the broker has started. rabbitmq-diagnostics would start an Erlang VM for each check, which on
      # a busy machine times out and slows the broker.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/5672"]
      start_period: 300s

  solver:
    <<: *floodq
    build: { context: .., dockerfile: deploy/Dockerfile, target: solver }
    read_only: true
    environment:
      <<: *environment
      FLOODQ_METRICS_ADDR: 0.0.0.0:9711
      FLOODQ_GRACE_PERIOD: 25s
    # The drain, and time to hand back what it did not finish.
    stop_grace_period: 35s
    deploy:
      replicas: ${SOLVER_REPLICAS:-2}
      resources:
        limits: { cpus: "${SOLVER_CPUS:-1}", memory: "${SOLVER_MEMORY:-2g}" }
    healthcheck:
      <<: *checks
      test: [CMD, busybox, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9711/readyz"]

  scraper:
    <<: *scraper
    environment:
      <<: *scraper-environment
      FLOODQ_SOURCES: ${SCRAPER_SOURCES:-ponder}
      FLOODQ_EVERY: ${SCRAPER_EVERY:-1h}
    volumes:
      - scraper:/var/lib/floodq

  web:
    <<: *floodq
    build: { context: .., dockerfile: deploy/Dockerfile, target: cli }
    command: [serve]
    environment:
      <<: *environment
      FLOODQ_LISTEN: 0.0.0.0:8080
      FLOODQ_DATA_DIR: /var/lib/floodq/archive
      # Safe only while the port below is published on loopback.
      FLOODQ_NO_TOKEN: "true"
      FLOODQ_NOTIFY: "${FLOODQ_NOTIFY:-}"
      FLOODQ_NOTIFY_MOVES: "${FLOODQ_NOTIFY_MOVES:-false}"
      FLOODQ_PUBLIC_URL: ${FLOODQ_PUBLIC_URL:-http://localhost:8080}
    ports:
      - 127.0.0.1:${WEB_PORT:-8080}:8080
    volumes:
      - web:/var/lib/floodq
    stop_grace_period: 35s
    healthcheck:
      <<: *checks
      test: [CMD, busybox, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8080/readyz"]

  prometheus:
    <<: *service
    image: prom/prometheus:v3.14.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090
    volumes:
      - prometheus:/prometheus
      - ./prometheus:/etc/prometheus:ro
    healthcheck:
      <<: *checks
      test: [CMD, promtool, query, instant, "http://127.0.0.1:9090", "1"]

  grafana:
    <<: *service
    image: grafana/grafana:13.2.6
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:-change-me}
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/floodq.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      # Or each start would replace the pinned image's Prometheus plugin with the newest one.
      GF_PLUGINS_PREINSTALL_AUTO_UPDATE: "false"
    env_file:
      # Warns of the default password.
      - { path: "default-passwords/grafana/${GRAFANA_PASSWORD:-change-me}", required: false }
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    depends_on:
      prometheus: { condition: service_started }
    healthcheck:
      <<: *checks
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:3000/api/health"]

  # The example game, which deals a new board at each visit.
  demo-page:
    <<: *service
    profiles: [demo]
    image: busybox:1.37.0
    init: true
    user: nobody
    command: [httpd, -f, -p, "8000", -h, /page]
    volumes:
      - ../examples/page:/page:ro
    healthcheck:
      <<: *checks
      test: [CMD, busybox, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8000/"]

  demo-scraper:
    <<: *scraper
    profiles: [demo]
    environment:
      <<: *scraper-environment
      FLOODQ_SOURCES: http://demo-page:8000/
      FLOODQ_EVERY: 5s
    depends_on:
      rabbitmq: { condition: service_healthy }
      demo-page: { condition: service_healthy }
    networks:
      # Prometheus looks scrapers up by this name.
      default: { aliases: [scraper] }

volumes:
  grafana:
  prometheus:
  rabbitmq:
  scraper:
  web:
