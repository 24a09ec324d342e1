- project: Spark Operator
  podSpecs:
  # The webhook rejects a role's nodeSelector beside the application's, so node affinity is used then
  # (kubeflow/spark-operator internal/webhook/sparkapplication_validator.go). The mutating webhook puts affinity and
  # tolerations on the pods, and must be on. Any change restarts a running application
  # (kubeflow.org/docs/components/spark-operator/user-guide/working-with-sparkapplication). A role's nodeSelector and
  # tolerations add to its template's, and its affinity replaces that (internal/webhook/sparkpod_defaulter.go).
  - group: sparkoperator.k8s.io
    kind: SparkApplication
    part: driver
    path: spec.driver
    when: spec.nodeSelector
    fields: {affinity: affinity, tolerations: tolerations}
    labels: spec.driver.labels
    inherits: spec.driver.template.spec
    merges: nodeSelector,tolerations
    inheritsFields: {nodeSelector: spec.nodeSelector}
  - group: sparkoperator.k8s.io
    kind: SparkApplication
    part: driver
    path: spec.driver
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.driver.labels
    inherits: spec.driver.template.spec
    merges: nodeSelector,tolerations
  - group: sparkoperator.k8s.io
    kind: SparkApplication
    part: executor
    path: spec.executor
    when: spec.nodeSelector
    fields: {affinity: affinity, tolerations: tolerations}
    replicas: spec.executor.instances
    labels: spec.executor.labels
    inherits: spec.executor.template.spec
    merges: nodeSelector,tolerations
    inheritsFields: {nodeSelector: spec.nodeSelector}
  - group: sparkoperator.k8s.io
    kind: SparkApplication
    part: executor
    path: spec.executor
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    replicas: spec.executor.instances
    labels: spec.executor.labels
    inherits: spec.executor.template.spec
    merges: nodeSelector,tolerations

  # kubeflow/spark-operator examples/spark-pi-scheduled.yaml
  - group: sparkoperator.k8s.io
    kind: ScheduledSparkApplication
    part: driver
    path: spec.template.driver
    when: spec.template.nodeSelector
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    labels: spec.template.driver.labels
    inherits: spec.template.driver.template.spec
    merges: nodeSelector,tolerations
    inheritsFields: {nodeSelector: spec.template.nodeSelector}
  - group: sparkoperator.k8s.io
    kind: ScheduledSparkApplication
    part: driver
    path: spec.template.driver
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.template.driver.labels
    inherits: spec.template.driver.template.spec
    merges: nodeSelector,tolerations
  - group: sparkoperator.k8s.io
    kind: ScheduledSparkApplication
    part: executor
    path: spec.template.executor
    when: spec.template.nodeSelector
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    replicas: spec.template.executor.instances
    labels: spec.template.executor.labels
    inherits: spec.template.executor.template.spec
    merges: nodeSelector,tolerations
    inheritsFields: {nodeSelector: spec.template.nodeSelector}
  - group: sparkoperator.k8s.io
    kind: ScheduledSparkApplication
    part: executor
    path: spec.template.executor
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    replicas: spec.template.executor.instances
    labels: spec.template.executor.labels
    inherits: spec.template.executor.template.spec
    merges: nodeSelector,tolerations

  # kubeflow/spark-operator examples/sparkconnect/spark-connect.yaml
  - group: sparkoperator.k8s.io
    kind: SparkConnect
    part: server
    path: spec.server.template.spec
    when: spec.server.template.spec
  - group: sparkoperator.k8s.io
    kind: SparkConnect
    part: server
    path: spec.server.template.spec
    create: true
    leave: it is not confirmed that a pod template without containers works here; write spec.server.template
  - group: sparkoperator.k8s.io
    kind: SparkConnect
    part: executor
    path: spec.executor.template.spec
    when: spec.executor.template.spec
    replicas: spec.executor.instances
  - group: sparkoperator.k8s.io
    kind: SparkConnect
    part: executor
    path: spec.executor.template.spec
    create: true
    replicas: spec.executor.instances
    leave: it is not confirmed that a pod template without containers works here; write spec.executor.template
