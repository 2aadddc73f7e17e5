#!/bin/sh
# Makes the stack's passwords at its first start, and keeps them. One that .env gives replaces the stored one.
#
#   docker compose run --rm secrets show
set -eu

# Each password has a volume of its own, so that a container gets only the one that it needs.
provide() {
  file=/secrets/$1/password
  # An .env that was copied from an earlier example holds change-me, which everyone knows.
  if [ -n "$2" ] && [ "$2" != change-me ]; then
    printf %s "$2" >"$file.new"
  elif [ -s "$file" ]; then
    return
  else
    od -An -tx1 -N20 /dev/urandom | tr -d ' \n' >"$file.new"
  fi
  mv "$file.new" "$file"
}

as_json() {
  printf '"%s"' "$(sed 's/["\\]/\\&/g')"
}

if [ "${1:-}" = show ]; then
  echo "RabbitMQ  $RABBITMQ_USER $(cat /secrets/broker/password)"
  echo "Grafana   admin $(cat /secrets/grafana/password)"
  echo "The token of the page and the API: docker compose exec web floodq token"
  exit
fi

provide broker "$RABBITMQ_PASSWORD"
provide grafana "$GRAFANA_PASSWORD"
provide scraper ""

# RabbitMQ reads this at each start. It sets these users and this policy, and leaves all else as it is.
# The policy lifts the limits of age and size from streams that were declared with them. Any policy of yours outranks it.
user=$(printf %s "$RABBITMQ_USER" | as_json)
cat >/secrets/broker/definitions.new <<END
{
  "vhosts": [{"name": "/"}],
  "users": [
    {"name": $user, "password": $(as_json </secrets/broker/password), "tags": ["administrator"]},
    {"name": "floodq-scraper", "password": $(as_json </secrets/scraper/password), "tags": []}
  ],
  "permissions": [
    {"user": $user, "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"},
    {"user": "floodq-scraper", "vhost": "/", "configure": "^$", "write": "^floodq[.]jobs$", "read": "^$"}
  ],
  "policies": [
    {
      "name": "floodq-no-expiry", "vhost": "/", "priority": -1, "apply-to": "queues",
      "pattern": "^floodq[.](results.*log|batches.*)$",
      "definition": {"max-age": "100Y", "max-length-bytes": 1000000000000000}
    }
  ]
}
END
mv /secrets/broker/definitions.new /secrets/broker/definitions.json
sync
