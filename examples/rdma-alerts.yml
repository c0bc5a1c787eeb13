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

      # If the exporter itself is down, every device is missing, and Prometheus has its own alert.
      - alert: RdmaDeviceMissing
        expr: >-
          max by (instance, device) (max_over_time(rdma_device_info[1d]))
          unless on (instance, device) rdma_device_info
          and on (instance) node_textfile_mtime_seconds{file=~".*rdma\\.prom"}
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }} has vanished"

      # increase() extrapolates, so one event gives a little over 1.
      - alert: RdmaPortFlapping
        expr: increase(rdma_port_errors_total{counter=~"link_downed|link_down_events_phy"}[30m]) > 1.5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }}/{{ $labels.port }} keeps going down"

      - alert: RdmaPortSlower
        expr: rdma_port_speed_bytes_per_second < max_over_time(rdma_port_speed_bytes_per_second[1d])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }}/{{ $labels.port }} has come up at a lower rate"

      # Each of these is a connection that has died, so one burst is enough.
      - alert: RdmaRetriesExceeded
        expr: >-
          increase(rdma_port_errors_total{counter=~".*retr(y|ies)_(rnr_)?exceeded.*|sq_num_[tr]ree"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "QPs on {{ $labels.device }}/{{ $labels.port }} have run out of retries"

      # Adaptive retransmission is how a healthy lossy fabric works.
      - alert: RdmaErrorsRising
        expr: rate(rdma_port_errors_total{counter!~"roce_adp_retrans.*"}[5m]) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.counter }} is rising on {{ $labels.device }}/{{ $labels.port }}"

      # A healthy lossless fabric pauses now and then. These count microseconds, so this is a tenth of the time.
      - alert: RdmaHostIsSlow
        expr: rate(rdma_port_host_congestion_total{counter=~".*_pause_duration"}[5m]) > 1e5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }}/{{ $labels.port }} keeps pausing the network ({{ $labels.counter }})"

      - alert: RdmaNetworkIsSlow
        expr: rate(rdma_port_network_congestion_total{counter=~".*_pause_duration"}[5m]) > 1e5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The network keeps pausing {{ $labels.device }}/{{ $labels.port }} ({{ $labels.counter }})"

      - alert: RdmaPacketsDiscarded
        expr: rate(rdma_port_host_congestion_total{counter=~"rx_discards_phy|outbound_pci_buffer_overflow"}[5m]) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }}/{{ $labels.port }} drops packets that it has no room for"

      # Each event is a second in which the adapter waited for PCIe for more than 30% of the time.
      - alert: RdmaPcieStalled
        expr: rate(rdma_port_host_congestion_total{counter=~"outbound_pci_stalled_.*_events"}[5m]) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} keeps waiting for PCIe"

      # The adapter has given up pausing, because the host took nothing in for seconds.
      - alert: RdmaPauseStorm
        expr: increase(rdma_port_errors_total{counter="tx_pause_storm_error_events"}[10m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }}/{{ $labels.port }} has had a pause storm"

      # port_xmit_wait counts no fault, and fills up on any busy port.
      - alert: RdmaCounterSaturated
        expr: rdma_port_saturated{counter!="port_xmit_wait"} == 1
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.counter }} has stopped counting; reset it with perfquery -R"

      - alert: RdmaMetricsStale
        expr: time() - node_textfile_mtime_seconds{file=~".*rdma\\.prom"} > 300
        labels: {severity: warning}
        annotations:
          summary: "rdma statistic export has stopped running"
