#!/bin/sh
# Starts Grafana. By itself it takes the administrator's password only when it makes its database.
set -eu

if [ -f "$GF_PATHS_DATA/grafana.db" ]; then
  grafana cli --homepath "$GF_PATHS_HOME" --config "$GF_PATHS_CONFIG" \
    admin reset-admin-password --password-from-stdin <"$GF_SECURITY_ADMIN_PASSWORD__FILE"
fi
exec /run.sh
