# SPDX-License-Identifier: GPL-2.0-only
# For 'promtool test rules': port 1 is in trouble, and port 2 is unused and quiet.
rule_files: [../../../examples/rdma-alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'rdma_port_up{port="1"}', values: 1 0x20}
      - {series: 'rdma_port_up{port="2"}', values: 0x21}
      - {series: 'rdma_port_errors_total{port="1",counter="link_downed"}', values: 0+1x21}
      - {series: 'rdma_port_errors_total{port="1",counter="symbol_error"}', values: 0+60x21}
      - {series: 'rdma_port_errors_total{port="2",counter="symbol_error"}', values: 9x21}
      - {series: 'rdma_port_speed_bytes_per_second{port="1"}', values: 100 25x20}
      - {series: 'rdma_port_saturated{port="1"}', values: 1x21}
      - {series: 'node_textfile_mtime_seconds{file="/x/rdma.prom"}', values: 0x21}
    promql_expr_test:
      - expr: count by (alertname, port) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="RdmaPortDown",port="1"}', value: 1}
          - {labels: '{alertname="RdmaPortFlapping",port="1"}', value: 1}
          - {labels: '{alertname="RdmaPortSlower",port="1"}', value: 1}
          - {labels: '{alertname="RdmaErrorsRising",port="1"}', value: 1}
          - {labels: '{alertname="RdmaCounterSaturated",port="1"}', value: 1}
          - {labels: '{alertname="RdmaMetricsStale"}', value: 1}
  # Short troubles on ports 1 to 3, and a busy, healthy port 4.
  - interval: 1m
    input_series:
      - {series: 'rdma_device_info{device="gone",port="1"}', values: 1x9 stale}
      - {series: 'rdma_device_info{device="updated",fw="1"}', values: 1x9 stale}
      - {series: 'rdma_device_info{device="updated",fw="2"}', values: _x10 1x10}
      - {series: 'rdma_port_errors_total{port="2",counter="req_transport_retries_exceeded"}', values: 0x15 64x5}
      - {series: 'rdma_port_errors_total{port="3",counter="link_downed"}', values: 0x9 1x4 2x5}
      - {series: 'rdma_port_errors_total{port="4",counter="link_downed"}', values: 0x9 1x10}
      - {series: 'rdma_port_errors_total{port="4",counter="roce_adp_retrans_to"}', values: 0+600x20}
      - {series: 'rdma_port_saturated{port="4",counter="port_xmit_wait"}', values: 1x20}
      - {series: 'node_textfile_mtime_seconds{file="/x/rdma.prom"}', values: 0+60x20}
    promql_expr_test:
      - expr: count by (alertname, device, port) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="RdmaDeviceMissing",device="gone"}', value: 1}
          - {labels: '{alertname="RdmaRetriesExceeded",port="2"}', value: 1}
          - {labels: '{alertname="RdmaPortFlapping",port="3"}', value: 1}
  # Congestion on ports 1 to 6, and what a busy, healthy port 7 has of it.
  - interval: 1m
    input_series:
      - {series: 'rdma_port_host_congestion_total{port="1",counter="tx_prio3_pause_duration"}', values: 0+12000000x20}
      - {series: 'rdma_port_network_congestion_total{port="2",counter="rx_global_pause_duration"}', values: 0+12000000x20}
      - {series: 'rdma_port_host_congestion_total{port="3",counter="rx_discards_phy"}', values: 0+600x20}
      - {series: 'rdma_port_host_congestion_total{port="4",counter="outbound_pci_stalled_wr_events"}', values: 0+60x20}
      - {series: 'rdma_port_errors_total{port="5",counter="tx_pause_storm_error_events"}', values: 0x15 1x5}
      - {series: 'rdma_port_errors_total{port="6",counter="link_down_events_phy"}', values: 0x9 1x4 2x5}
      - {series: 'rdma_port_host_congestion_total{port="7",counter="tx_prio3_pause_duration"}', values: 0+600000x20}
      - {series: 'rdma_port_host_congestion_total{port="7",counter="tx_prio3_pause"}', values: 0+12000000x20}
      - {series: 'rdma_port_host_congestion_total{port="7",counter="outbound_pci_stalled_rd_events"}', values: 0+3x20}
      - {series: 'rdma_port_network_congestion_total{port="7",counter="rx_prio3_pause_duration"}', values: 0+600000x20}
      - {series: 'rdma_port_network_congestion_total{port="7",counter="np_cnp_sent"}', values: 0+12000000x20}
    promql_expr_test:
      - expr: count by (alertname, port) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="RdmaHostIsSlow",port="1"}', value: 1}
          - {labels: '{alertname="RdmaNetworkIsSlow",port="2"}', value: 1}
          - {labels: '{alertname="RdmaPacketsDiscarded",port="3"}', value: 1}
          - {labels: '{alertname="RdmaPcieStalled",port="4"}', value: 1}
          - {labels: '{alertname="RdmaPauseStorm",port="5"}', value: 1}
          - {labels: '{alertname="RdmaPortFlapping",port="6"}', value: 1}
