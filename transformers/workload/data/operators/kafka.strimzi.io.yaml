- project: Strimzi
  podSpecs:
  # No template has a nodeSelector (the CRDs). A node pool's template.pod replaces the Kafka's whole, so a pool gains
  # one only if the Kafka has no template to inherit, and the Kafka gains one only if it has a template or brokers of
  # its own (strimzi/proposals 120-improve-template-behavior-in-Kafka-node-pools.md). The pods' labels are in
  # strimzi/strimzi-kafka-operator Labels.java, generateDefaultLabels, and KafkaPool.java.
  - group: kafka.strimzi.io
    kind: Kafka
    part: kafka
    path: spec.kafka.template.pod
    when: spec.kafka.replicas|spec.kafka.template
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    within: spec.kafka
    replicas: spec.kafka.replicas|0
    labels: spec.kafka.template.pod.metadata.labels
    addedLabels: >-
      strimzi.io/cluster=$(name), strimzi.io/name=$(name)-kafka, strimzi.io/kind=Kafka,
      strimzi.io/component-type=kafka, app.kubernetes.io/name=kafka,
      app.kubernetes.io/instance=$(name)
    resources: spec.kafka.resources
  - group: kafka.strimzi.io
    kind: KafkaNodePool
    path: spec.template.pod
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    replicas: spec.replicas
    labels: spec.template.pod.metadata.labels
    addedLabels: >-
      strimzi.io/cluster=$(owner), strimzi.io/name=$(owner)-kafka, strimzi.io/kind=Kafka,
      strimzi.io/component-type=kafka, app.kubernetes.io/name=kafka,
      app.kubernetes.io/instance=$(owner), strimzi.io/pool-name=$(name)
    resources: spec.resources
    owner: {kind: Kafka, label: strimzi.io/cluster, path: spec.kafka.template}

  # ZooKeeper exists only in v1beta2.
  - group: kafka.strimzi.io
    kind: Kafka
    part: zookeeper
    path: spec.zookeeper.template.pod
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    within: spec.zookeeper
    replicas: spec.zookeeper.replicas
    labels: spec.zookeeper.template.pod.metadata.labels
    addedLabels: >-
      strimzi.io/cluster=$(name), strimzi.io/name=$(name)-zookeeper, strimzi.io/kind=Kafka,
      strimzi.io/component-type=zookeeper, app.kubernetes.io/name=zookeeper,
      app.kubernetes.io/instance=$(name)
    resources: spec.zookeeper.resources

  # The entity operator runs only if it holds an operator; the other two run as soon as their section exists
  # (strimzi/strimzi-kafka-operator EntityOperator.java, CruiseControl.java and KafkaExporter.java, each in fromCrd).
  - group: kafka.strimzi.io
    kind: Kafka
    part: entityOperator
    path: spec.entityOperator.template.pod
    when: spec.entityOperator.topicOperator|spec.entityOperator.userOperator
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    within: spec.entityOperator
    labels: spec.entityOperator.template.pod.metadata.labels
    addedLabels: >-
      strimzi.io/cluster=$(name), strimzi.io/name=$(name)-entity-operator, strimzi.io/kind=Kafka,
      strimzi.io/component-type=entity-operator, app.kubernetes.io/name=entity-operator,
      app.kubernetes.io/instance=$(name)
  - group: kafka.strimzi.io
    kind: Kafka
    part: cruiseControl
    path: spec.cruiseControl.template.pod
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    within: spec.cruiseControl
    labels: spec.cruiseControl.template.pod.metadata.labels
    addedLabels: >-
      strimzi.io/cluster=$(name), strimzi.io/name=$(name)-cruise-control, strimzi.io/kind=Kafka,
      strimzi.io/component-type=cruise-control, app.kubernetes.io/name=cruise-control,
      app.kubernetes.io/instance=$(name)
    resources: spec.cruiseControl.resources
  - group: kafka.strimzi.io
    kind: Kafka
    part: kafkaExporter
    path: spec.kafkaExporter.template.pod
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    within: spec.kafkaExporter
    labels: spec.kafkaExporter.template.pod.metadata.labels
    addedLabels: >-
      strimzi.io/cluster=$(name), strimzi.io/name=$(name)-kafka-exporter, strimzi.io/kind=Kafka,
      strimzi.io/component-type=kafka-exporter, app.kubernetes.io/name=kafka-exporter,
      app.kubernetes.io/instance=$(name)
    resources: spec.kafkaExporter.resources

  # MirrorMaker 2 shares Connect's spec, and its three replicas (strimzi/strimzi-kafka-operator
  # AbstractKafkaConnectSpec.java, KafkaBridgeSpec.java).
  - &connect
    group: kafka.strimzi.io
    kind: KafkaConnect
    path: spec.template.pod
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    replicas: spec.replicas|3
    labels: spec.template.pod.metadata.labels
    addedLabels: >-
      strimzi.io/cluster=$(name), strimzi.io/name=$(name)-connect, strimzi.io/kind=KafkaConnect,
      strimzi.io/component-type=kafka-connect, app.kubernetes.io/name=kafka-connect,
      app.kubernetes.io/instance=$(name)
    resources: spec.resources
  - <<: *connect
    kind: KafkaMirrorMaker2
    addedLabels: >-
      strimzi.io/cluster=$(name), strimzi.io/name=$(name)-mirrormaker2, strimzi.io/kind=KafkaMirrorMaker2,
      strimzi.io/component-type=kafka-mirror-maker-2, app.kubernetes.io/name=kafka-mirror-maker-2,
      app.kubernetes.io/instance=$(name)
  - <<: *connect
    kind: KafkaBridge
    replicas: spec.replicas
    addedLabels: >-
      strimzi.io/cluster=$(name), strimzi.io/name=$(name)-bridge, strimzi.io/kind=KafkaBridge,
      strimzi.io/component-type=kafka-bridge, app.kubernetes.io/name=kafka-bridge,
      app.kubernetes.io/instance=$(name)
  - group: kafka.strimzi.io
    kind: KafkaConnect
    part: build
    path: spec.template.buildPod
    when: spec.build
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    labels: spec.template.buildPod.metadata.labels
    resources: spec.build.resources
