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
  FLOODQ_AMQP_URL: amqp://${RABBITMQ_USER:-floodq}@rabbitmq:5672
  FLOODQ_AMQP_PASSWORD_FILE: /run/secrets/broker/password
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
  entrypoint: [sh, /etc/floodq/scraper.sh]
  # The profile allows only the system calls that the scraper and Chromium make, with those of Chromium's sandbox.
  security_opt: ["no-new-privileges:true", "seccomp=./scraper/seccomp.json"]
  mem_limit: 2g
  shm_size: 512m
  stop_grace_period: 15s
  healthcheck:
    <<: *checks
    test: [CMD, busybox, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9712/readyz"]

x-scraper-environment: &scraper-environment
  <<: *environment
  # This user can only publish jobs.
  FLOODQ_AMQP_URL: amqp://floodq-scraper@rabbitmq:5672
  FLOODQ_AMQP_PASSWORD_FILE: /run/secrets/scraper/password
  FLOODQ_PUBLISH_ONLY: "true"
  FLOODQ_METRICS_ADDR: 0.0.0.0:9712
  FLOODQ_STATE_DIR: /var/lib/floodq/scraper

services:
  # Runs before the others, and ends. `docker compose run --rm secrets show` prints the logins.
  secrets:
    image: busybox:1.37.0
    entrypoint: [sh, /etc/floodq/secrets.sh]
    environment:
      RABBITMQ_USER: ${RABBITMQ_USER:-floodq}
      RABBITMQ_PASSWORD: "${RABBITMQ_PASSWORD:-}"
      GRAFANA_PASSWORD: "${GRAFANA_PASSWORD:-}"
    network_mode: none
    cap_drop: [ALL]
    mem_limit: 64m
    volumes:
      - ./scripts/secrets.sh:/etc/floodq/secrets.sh:ro
      - broker-secret:/secrets/broker
      - grafana-secret:/secrets/grafana
      - scraper-secret:/secrets/scraper

  rabbitmq:
    <<: *service
    image: rabbitmq:4.3.8-management
    # RabbitMQ files its data under the host's name, so a new name would start empty.
    hostname: rabbitmq
    # A command run as root could write a cookie that the server cannot read.
    user: rabbitmq
    mem_limit: ${RABBITMQ_MEMORY_MB:-2048}m
    environment:
      FLOODQ_BROKER_MEMORY_MB: "${RABBITMQ_MEMORY_MB:-2048}"
    depends_on:
      secrets: { condition: service_completed_successfully }
    networks:
      default:
        # Compose refuses this setting on an engine older than 28.1, and that is its purpose: before 28, other machines
        # can reach ports that are published on 127.0.0.1. See compose.old-docker.yaml.
        interface_name: floodq0
      scraping: {}
    ports:
      - 127.0.0.1:${AMQP_PORT:-5672}:5672
      - 127.0.0.1:${MANAGEMENT_PORT:-15672}:15672
    volumes:
      - rabbitmq:/var/lib/rabbitmq
      - ./rabbitmq/enabled_plugins:/etc/rabbitmq/enabled_plugins:ro
      - ./rabbitmq/floodq.conf:/etc/rabbitmq/conf.d/20-floodq.conf:ro
      - broker-secret:/run/secrets/broker:ro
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
    volumes:
      - broker-secret:/run/secrets/broker:ro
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
      FLOODQ_SOURCES: "${SCRAPER_SOURCES:-}"
      FLOODQ_EVERY: ${SCRAPER_EVERY:-1h}
      FLOODQ_WATCH: /var/lib/floodq/inbox
    networks: [scraping]
    volumes:
      - scraper:/var/lib/floodq
      - ./scripts/scraper.sh:/etc/floodq/scraper.sh:ro
      - scraper-secret:/run/secrets/scraper:ro

  web:
    <<: *floodq
    build: { context: .., dockerfile: deploy/Dockerfile, target: cli }
    command: [serve]
    # With the two settings below the server needs 1.5 GiB at most. The rest is for commands that are run in here.
    mem_limit: 2g
    environment:
      <<: *environment
      FLOODQ_LISTEN: 0.0.0.0:8080
      FLOODQ_DATA_DIR: /var/lib/floodq/archive
      FLOODQ_MEMORY_LIMIT: 512MiB
      FLOODQ_THREADS: "2"
      FLOODQ_TOKEN: "${FLOODQ_TOKEN:-}"
      FLOODQ_NOTIFY: "${FLOODQ_NOTIFY:-}"
      FLOODQ_NOTIFY_MOVES: "${FLOODQ_NOTIFY_MOVES:-false}"
      FLOODQ_PUBLIC_URL: ${FLOODQ_PUBLIC_URL:-http://localhost:${WEB_PORT:-8080}}
    ports:
      - 127.0.0.1:${WEB_PORT:-8080}:8080
    volumes:
      - web:/var/lib/floodq
      - broker-secret:/run/secrets/broker:ro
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
      # It calls the scrapers on their network, but listens only on the other, where this name leads.
      - --web.listen-address=prometheus-inside:9090
    mem_limit: 1g
    networks:
      default: { aliases: [prometheus-inside] }
      scraping: {}
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090
    volumes:
      - prometheus:/prometheus
      - ./prometheus:/etc/prometheus:ro
    healthcheck:
      <<: *checks
      test: [CMD, promtool, query, instant, "http://prometheus-inside:9090", "1"]

  grafana:
    <<: *service
    image: grafana/grafana:13.2.6
    entrypoint: [sh, /etc/floodq/grafana.sh]
    mem_limit: 1g
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana/password
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/floodq.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      # Or each start would replace the pinned image's Prometheus plugin with the newest one.
      GF_PLUGINS_PREINSTALL_AUTO_UPDATE: "false"
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    volumes:
      - grafana:/var/lib/grafana
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - ./scripts/grafana.sh:/etc/floodq/grafana.sh:ro
      - grafana-secret:/run/secrets/grafana:ro
    depends_on:
      secrets: { condition: service_completed_successfully }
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
    mem_limit: 64m
    networks: [scraping]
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
      scraping: { aliases: [scraper] }
    volumes:
      - ./scripts/scraper.sh:/etc/floodq/scraper.sh:ro
      - scraper-secret:/run/secrets/scraper:ro

networks:
  # The scrapers open other people's pages. Of the stack's services, only the broker listens here.
  scraping:

volumes:
  broker-secret:
  grafana:
  grafana-secret:
  prometheus:
  rabbitmq:
  scraper:
  scraper-secret:
  web:
