- project: JobSet
  podSpecs:
  # Each entry makes `replicas` Jobs from a whole Job template (kubernetes-sigs/jobset
  # pkg/controllers/jobset_controller.go).
  - &job
    group: jobset.x-k8s.io
    when: >-
      !metadata.annotations.alpha.jobset.sigs.k8s.io/exclusive-topology,
      !spec.replicatedJobs.template.metadata.annotations.alpha.jobset.sigs.k8s.io/exclusive-topology
    kind: JobSet
    path: spec.replicatedJobs.template.spec.template.spec
    replicas: spec.replicatedJobs.replicas * spec.replicatedJobs.template.spec.parallelism
    addedLabels: jobset.sigs.k8s.io/jobset-name=$(name),jobset.sigs.k8s.io/replicatedjob-name=$(item)
  # With that annotation, a webhook adds an affinity and an anti-affinity (its pkg/webhooks).
  - <<: *job
    when: ""
    unchecked: whether each Job of a JobSet finds a topology domain for itself alone
