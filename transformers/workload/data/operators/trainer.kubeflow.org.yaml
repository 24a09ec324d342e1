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
