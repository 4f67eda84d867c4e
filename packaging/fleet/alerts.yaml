# Alert rules for Prometheus, over the metrics that cudaudit-metrics.timer writes.
groups:
  - name: cudaudit
    rules:
      - alert: CudaBroken
        expr: cudaudit_finding{severity="error"} > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.id }} on {{ $labels.instance }}"
          description: "Run there: cudaudit scan {{ $labels.environment }}"

      - alert: CudaFragile
        expr: cudaudit_finding{severity="warning"} > 0
        for: 1d
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.id }} on {{ $labels.instance }}"
          description: "Run there: cudaudit scan {{ $labels.environment }}"

      - alert: CudauditStale
        expr: time() - node_textfile_mtime_seconds{file=~"(.*/)?cudaudit.prom"} > 3 * 3600
        labels:
          severity: warning
        annotations:
          summary: "cudaudit has not run on {{ $labels.instance }} for three hours"
          description: "See there: journalctl -u cudaudit-metrics"
