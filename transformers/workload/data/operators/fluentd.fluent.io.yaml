- project: Fluent Operator
  podSpecs:
  # In agent mode it is a DaemonSet (fluent/fluent-operator controllers/fluentd_controller.go). The labels are those of
  # its pkg/operator/sts.go and fluentd-daemonset.go.
  - group: fluentd.fluent.io
    kind: Fluentd
    path: spec
    when: spec.mode=agent
    daemon: true
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: metadata.labels
    addedLabels: app.kubernetes.io/name=$(name),app.kubernetes.io/instance=fluentd,app.kubernetes.io/component=fluentd
    resources: spec.resources
  - group: fluentd.fluent.io
    kind: Fluentd
    path: spec
    controller: StatefulSet
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: metadata.labels
    addedLabels: app.kubernetes.io/name=$(name),app.kubernetes.io/instance=fluentd,app.kubernetes.io/component=fluentd
    resources: spec.resources
