- project: Flink Kubernetes Operator
  podSpecs:
  # The operator writes a pod template to a file, which takes the place of one that the configuration names (its
  # FlinkConfigBuilder.java). So none is made.
  - &templateFile
    group: flink.apache.org
    kind: FlinkDeployment
    path: spec.podTemplate.spec
    when: >-
      !spec.podTemplate, !spec.jobManager.podTemplate|spec.taskManager.podTemplate,
      spec.flinkConfiguration.kubernetes.pod-template-file|
      spec.flinkConfiguration.kubernetes.pod-template-file.default|
      spec.flinkConfiguration.kubernetes.pod-template-file.jobmanager|
      spec.flinkConfiguration.kubernetes.pod-template-file.taskmanager
    create: true
    unchecked: the pod template file that Flink's configuration names
    leave: >-
      a podTemplate would replace the file that kubernetes.pod-template-file names; move that file's content to
      spec.podTemplate
  - <<: *templateFile
    part: jobManager
    path: spec.jobManager.podTemplate.spec
    within: spec.jobManager
  - <<: *templateFile
    part: taskManager
    path: spec.taskManager.podTemplate.spec

  # Flink adds these to the pod templates' own (apache/flink, InitTaskManagerDecorator.java).
  - group: flink.apache.org
    kind: FlinkDeployment
    part: flinkConfiguration
    path: spec.flinkConfiguration
    when: >-
      spec.flinkConfiguration.kubernetes.jobmanager.node-selector|
      spec.flinkConfiguration.kubernetes.taskmanager.node-selector|
      spec.flinkConfiguration.kubernetes.jobmanager.tolerations|
      spec.flinkConfiguration.kubernetes.taskmanager.tolerations
    create: true
    unchecked: the node selectors and tolerations in Flink's configuration
    leave: >-
      its node-selector and tolerations keys add to the placement of the pod templates, and may contradict it; move them
      to a podTemplate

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
