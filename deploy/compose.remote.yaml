# Opens the broker to workers on other machines:
#   docker compose -f compose.yaml -f compose.remote.yaml up -d

services:
  rabbitmq:
    environment:
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?set a password of your own in .env before you open the broker}
    ports:
      - ${PRIVATE_ADDRESS:?set it in .env to the address of this machine on the private network}:5672:5672
