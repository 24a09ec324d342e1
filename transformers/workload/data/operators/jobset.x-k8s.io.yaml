- project: JobSet
  podSpecs:
  # Each entry makes `replicas` Jobs from a whole Job template (kubernetes-sigs/jobset
  # pkg/controllers/jobset_controller.go).
  - group: jobset.x-k8s.io
    kind: JobSet
    path: spec.replicatedJobs.template.spec.template.spec
    replicas: spec.replicatedJobs.replicas * spec.replicatedJobs.template.spec.parallelism
    addedLabels: jobset.sigs.k8s.io/jobset-name=$(name),jobset.sigs.k8s.io/replicatedjob-name=$(item)
