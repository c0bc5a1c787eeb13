# SPDX-License-Identifier: GPL-2.0-only
# Prometheus alert rules for the metrics of 'rdma statistic export'.
groups:
  - name: rdma
    rules:
      # A port that has never had a cable is no news.
      - alert: RdmaPortDown
        expr: rdma_port_up == 0 and max_over_time(rdma_port_up[1d]) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }}/{{ $labels.port }} is down"

      - alert: RdmaPortFlapping
        expr: increase(rdma_port_errors_total{counter="link_downed"}[30m]) > 2
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }}/{{ $labels.port }} keeps going down"

      - alert: RdmaPortSlower
        expr: rdma_port_speed_bytes_per_second < max_over_time(rdma_port_speed_bytes_per_second[1d])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }}/{{ $labels.port }} has come up at a lower rate"

      - alert: RdmaErrorsRising
        expr: rate(rdma_port_errors_total[5m]) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.counter }} is rising on {{ $labels.device }}/{{ $labels.port }}"

      - alert: RdmaCounterSaturated
        expr: rdma_port_saturated == 1
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.counter }} has stopped counting; reset it with perfquery -R"

      - alert: RdmaMetricsStale
        expr: time() - node_textfile_mtime_seconds{file=~".*rdma\\.prom"} > 300
        labels: {severity: warning}
        annotations:
          summary: "rdma statistic export has stopped running"
