apiVersion: 1
providers:
  - name: floodq
    type: file
    options:
      path: /etc/grafana/dashboards
