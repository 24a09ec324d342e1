- project: RabbitMQ Cluster Operator
  podSpecs:
  # The spec has no nodeSelector. The override is patched over it, so placement goes there once it has any
  # (rabbitmq/cluster-operator, patchPodSpec and internal/metadata/label.go).
  - group: rabbitmq.com
    kind: RabbitmqCluster
    path: spec
    when: "!spec.override.statefulSet.spec.template.spec.nodeSelector, !spec.override.statefulSet.spec.template.spec.affinity, !spec.override.statefulSet.spec.template.spec.tolerations"
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations}
    create: true
    replicas: spec.override.statefulSet.spec.replicas|spec.replicas
    labels: spec.override.statefulSet.spec.template.metadata.labels
    addedLabels: app.kubernetes.io/name=$(name),app.kubernetes.io/component=rabbitmq
    resources: spec.resources
  - group: rabbitmq.com
    kind: RabbitmqCluster
    path: spec.override.statefulSet.spec.template.spec
    when: spec.override.statefulSet.spec.template.spec.nodeSelector|spec.override.statefulSet.spec.template.spec.affinity|spec.override.statefulSet.spec.template.spec.tolerations
    controller: StatefulSet
    replicas: spec.override.statefulSet.spec.replicas|spec.replicas
    labels: spec.override.statefulSet.spec.template.metadata.labels
    addedLabels: app.kubernetes.io/name=$(name),app.kubernetes.io/component=rabbitmq
    resources: spec.resources
    inherits: spec
