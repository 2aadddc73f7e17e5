#!/bin/sh
# Starts the scraper, with Chromium's sandbox if the engine and the kernel let it make namespaces.
set -eu

if ! unshare --map-root-user --pid --net --fork true 2>/dev/null; then
  echo '{"level":"WARN","message":"this host allows no user namespaces, so Chromium runs without its sandbox"}' >&2
  export FLOODQ_NO_SANDBOX=true
fi
mkdir -p /var/lib/floodq/inbox
exec floodq-scraper "$@"
