- project: Kubeflow Trainer
  podSpecs:
  # A runtime holds the JobSet that its TrainJobs run (kubeflow/trainer manifests/base/runtimes/torch_distributed.yaml).
  # The trainer's Job, by convention named node, has numNodes pods unless a TrainJob says otherwise (its
  # pkg/runtime/core/trainingruntime.go). With MPI, the launcher may be one of them.
  - group: trainer.kubeflow.org
    kind: TrainingRuntime, ClusterTrainingRuntime
    path: spec.template.spec.replicatedJobs.template.spec.template.spec
    when: spec.template.spec.replicatedJobs.name=node, spec.mlPolicy, !spec.mlPolicy.mpi
    controller: CronJob
    replicas: spec.mlPolicy.numNodes
  - group: trainer.kubeflow.org
    kind: TrainingRuntime, ClusterTrainingRuntime
    path: spec.template.spec.replicatedJobs.template.spec.template.spec
    controller: CronJob

  # A TrainJob's patches are merged into its runtime's pods, and their tolerations replace the runtime's (kubeflow/trainer
  # pkg/runtime/core/trainingruntime.go). Older releases have podTemplateOverrides or podSpecOverrides instead.
  - &trainJob
    group: trainer.kubeflow.org
    kind: TrainJob
    path: spec.runtimePatches.trainingRuntimeSpec.template.spec.replicatedJobs.template.spec.template.spec
    when: "!spec.podTemplateOverrides, !spec.podSpecOverrides"
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    unchecked: the placement that a TrainJob takes from its runtime
    leave: >-
      its pods take their placement from its runtime; place the runtime, and make any placement in the TrainJob agree
      with it
  - <<: *trainJob
    path: spec.podTemplateOverrides.spec
    when: spec.podTemplateOverrides
  - <<: *trainJob
    path: spec.podSpecOverrides
    when: spec.podSpecOverrides
