# Lets the stack start on a Docker Engine older than 28.1. Name this file in COMPOSE_FILE in .env.
#
# Before 28, machines on the same network segment can reach ports that are published on 127.0.0.1, and the metrics and
# the dashboard need no login. Use this only where you trust all of those machines, or a firewall keeps them out.

services:
  rabbitmq:
    networks:
      default:
        interface_name: !reset null
