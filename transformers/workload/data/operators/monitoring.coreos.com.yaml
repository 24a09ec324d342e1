- project: Prometheus operator
  podSpecs:
  # In DaemonSet mode each pod scrapes only its own node (prometheus-operator/prometheus-operator
  # Documentation/proposals/accepted/202405-agent-daemonset.md).
  - group: monitoring.coreos.com
    kind: PrometheusAgent
    path: spec
    when: spec.mode=DaemonSet
    daemon: true
    labels: spec.podMetadata.labels
    resources: spec.resources

  # Each shard is a StatefulSet (prometheus-operator/prometheus-operator pkg/prometheus/agent/statefulset.go).
  - group: monitoring.coreos.com
    kind: PrometheusAgent
    path: spec
    controller: StatefulSet
    replicas: spec.replicas * spec.shards
    labels: spec.podMetadata.labels
    addedLabels: >-
      app.kubernetes.io/name=prometheus-agent, app.kubernetes.io/instance=$(name), operator.prometheus.io/name=$(name),
      operator.prometheus.io/shard=$(shard)
    resources: spec.resources
