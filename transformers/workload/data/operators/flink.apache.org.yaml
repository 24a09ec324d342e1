- project: Flink Kubernetes Operator
  podSpecs:
  # The shared template is merged with each role's, and lists merge by position, which blends unrelated tolerations and
  # terms. So placement is written at one level only: the shared one if it is there already, else each role's
  # (apache/flink-kubernetes-operator docs/content/docs/custom-resource/pod-template.md). A template needs no containers
  # (apache/flink, KubernetesUtils.loadPodFromTemplateFile), and Flink adds the labels (its Constants.java).
  - group: flink.apache.org
    kind: FlinkDeployment
    part: jobManager
    path: spec.jobManager.podTemplate.spec
    when: "!spec.podTemplate.spec.nodeSelector, !spec.podTemplate.spec.affinity, !spec.podTemplate.spec.tolerations"
    create: true
    within: spec.jobManager
    replicas: spec.jobManager.replicas
    addedLabels: app=$(name),component=jobmanager
    resources: spec.jobManager.resources
  - group: flink.apache.org
    kind: FlinkDeployment
    part: taskManager
    path: spec.taskManager.podTemplate.spec
    when: "!spec.podTemplate.spec.nodeSelector, !spec.podTemplate.spec.affinity, !spec.podTemplate.spec.tolerations, spec.jobManager|spec.taskManager.podTemplate.spec.nodeSelector|spec.taskManager.podTemplate.spec.affinity|spec.taskManager.podTemplate.spec.tolerations"
    create: true
    replicas: spec.taskManager.replicas
    addedLabels: app=$(name),component=taskmanager
    resources: spec.taskManager.resources

  # spec.jobManager is never made: its default of one replica would override kubernetes.jobmanager.replicas (the
  # operator's FlinkConfigBuilder.applyJobManagerSpec). Without it, the shared template is used.
  - group: flink.apache.org
    kind: FlinkDeployment
    path: spec.podTemplate.spec
    when: "!spec.jobManager, !spec.taskManager.podTemplate.spec.nodeSelector, !spec.taskManager.podTemplate.spec.affinity, !spec.taskManager.podTemplate.spec.tolerations"
    create: true
    replicas: spec.taskManager.replicas
    addedLabels: app=$(name),component=taskmanager
  - group: flink.apache.org
    kind: FlinkDeployment
    part: jobManager
    path: spec.jobManager.podTemplate.spec
    when: "!spec.jobManager, !spec.podTemplate.spec.nodeSelector, !spec.podTemplate.spec.affinity, !spec.podTemplate.spec.tolerations, spec.taskManager.podTemplate.spec.nodeSelector|spec.taskManager.podTemplate.spec.affinity|spec.taskManager.podTemplate.spec.tolerations"
    create: true
    leave: >-
      adding spec.jobManager would override kubernetes.jobmanager.replicas; add it yourself, with its replicas

  - group: flink.apache.org
    kind: FlinkDeployment
    path: spec.podTemplate.spec
    when: spec.podTemplate.spec.nodeSelector|spec.podTemplate.spec.affinity|spec.podTemplate.spec.tolerations, !spec.jobManager.podTemplate.spec.nodeSelector, !spec.jobManager.podTemplate.spec.affinity, !spec.jobManager.podTemplate.spec.tolerations, !spec.taskManager.podTemplate.spec.nodeSelector, !spec.taskManager.podTemplate.spec.affinity, !spec.taskManager.podTemplate.spec.tolerations
    replicas: spec.taskManager.replicas
    addedLabels: app=$(name),component=taskmanager
  - group: flink.apache.org
    kind: FlinkDeployment
    path: spec.podTemplate.spec
    when: spec.podTemplate.spec.nodeSelector|spec.podTemplate.spec.affinity|spec.podTemplate.spec.tolerations
    replicas: spec.taskManager.replicas
    addedLabels: app=$(name),component=taskmanager
    leave: >-
      it has placement both in spec.podTemplate and in a role's podTemplate, and Flink merges their lists by position;
      keep it at one level

  # Its template is the spec of a FlinkDeployment (the operator's FlinkBlueGreenDeploymentSpec.java).
  - group: flink.apache.org
    kind: FlinkBlueGreenDeployment
    path: spec.template.spec.podTemplate.spec
    create: true
    within: spec.template.spec
    replicas: spec.template.spec.taskManager.replicas
    leave: >-
      a change of its template redeploys the job, and the roles' templates may override it; if no role has placement of
      its own, a row of your own in podSpecs places it
