- project: LeaderWorkerSet
  podSpecs:
  # A group is `size` pods, leader included. Without a leaderTemplate all of them use the worker's; with one, a single
  # worker is counted for each group, as a lower bound, and none if the leader is alone (kubernetes-sigs/lws
  # api/leaderworkerset/v1/leaderworkerset_types.go, and pkg/controllers for the labels).
  - &leader
    group: leaderworkerset.x-k8s.io
    kind: LeaderWorkerSet
    part: leader
    when: &sharesDomains >-
      !metadata.annotations.leaderworkerset.sigs.k8s.io/exclusive-topology,
      !metadata.annotations.leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology
    path: spec.leaderWorkerTemplate.leaderTemplate.spec
    replicas: spec.replicas
    addedLabels: leaderworkerset.sigs.k8s.io/name=$(name),leaderworkerset.sigs.k8s.io/worker-index=0
  # With either annotation, a webhook adds an affinity and an anti-affinity (its pkg/webhooks/pod_webhook.go).
  - <<: *leader
    when: ""
    unchecked: &ownDomain whether each group of a LeaderWorkerSet finds a topology domain for itself alone
  - group: leaderworkerset.x-k8s.io
    kind: LeaderWorkerSet
    part: worker
    path: spec.leaderWorkerTemplate.workerTemplate.spec
    when: spec.leaderWorkerTemplate.leaderTemplate, spec.leaderWorkerTemplate.size, spec.leaderWorkerTemplate.size!=1
    replicas: spec.replicas
    addedLabels: leaderworkerset.sigs.k8s.io/name=$(name)
  - group: leaderworkerset.x-k8s.io
    kind: LeaderWorkerSet
    part: worker
    path: spec.leaderWorkerTemplate.workerTemplate.spec
    when: spec.leaderWorkerTemplate.leaderTemplate
    replicas: "0"
  - &wholeGroup
    group: leaderworkerset.x-k8s.io
    kind: LeaderWorkerSet
    part: worker
    path: spec.leaderWorkerTemplate.workerTemplate.spec
    when: *sharesDomains
    replicas: spec.replicas * spec.leaderWorkerTemplate.size
    addedLabels: leaderworkerset.sigs.k8s.io/name=$(name)
  - <<: *wholeGroup
    when: ""
    unchecked: *ownDomain
