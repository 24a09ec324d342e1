- project: Fluent Operator
  podSpecs:
  # Fluent Bit runs on every node. Without spec.labels, its pods have the resource's (fluent/fluent-operator
  # pkg/operator/daemonset.go).
  - group: fluentbit.fluent.io
    kind: FluentBit
    path: spec
    when: "!spec.labels"
    daemon: true
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: metadata.labels
    resources: spec.resources
  - group: fluentbit.fluent.io
    kind: FluentBit
    path: spec
    daemon: true
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.labels
    resources: spec.resources

  # fluent/fluent-operator pkg/operator/collector-statefulset.go
  - group: fluentbit.fluent.io
    kind: Collector
    path: spec
    controller: StatefulSet
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: metadata.labels
    resources: spec.resources
