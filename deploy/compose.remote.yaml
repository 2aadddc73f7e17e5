# Opens the broker to workers on other machines. Name this file in COMPOSE_FILE in .env, so that every command uses it.

services:
  rabbitmq:
    ports:
      - ${PRIVATE_ADDRESS:?set it in .env to the address of this machine on the private network}:5672:5672
