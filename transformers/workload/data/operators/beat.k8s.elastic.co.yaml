- project: Elastic Cloud on Kubernetes
  podSpecs:
  # The section that is present chooses the kind of workload, and excludes the others (elastic/cloud-on-k8s, BeatSpec).
  - group: beat.k8s.elastic.co
    kind: Beat
    path: spec.daemonSet.podTemplate.spec
    daemon: true
    create: true
    within: spec.daemonSet
  - group: beat.k8s.elastic.co
    kind: Beat
    path: spec.deployment.podTemplate.spec
    create: true
    within: spec.deployment
    replicas: spec.deployment.replicas
