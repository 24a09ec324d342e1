- project: CloudNativePG
  podSpecs:
  # The operator keeps instances apart by its own rule, one to a host unless topologyKey says otherwise. It counts
  # where it is required, and an additional rule stands beside it (cloudnative-pg/cloudnative-pg docs/src/scheduling.md;
  # pkg/specs/pods.go, CreateAffinitySection).
  - group: postgresql.cnpg.io
    kind: Cluster
    path: spec
    when: spec.affinity.podAntiAffinityType=required, spec.affinity.enablePodAntiAffinity!=false, !spec.affinity.additionalPodAntiAffinity
    controller: StatefulSet
    fields:
      topologySpreadConstraints: topologySpreadConstraints
      nodeSelector: affinity.nodeSelector
      nodeAffinity: affinity.nodeAffinity
      tolerations: affinity.tolerations
    apart: spec.affinity.topologyKey|kubernetes.io/hostname
    replicas: spec.instances
    labels: spec.inheritedMetadata.labels
    addedLabels: cnpg.io/cluster=$(name),cnpg.io/podRole=instance
    resources: spec.resources
  - &cluster
    group: postgresql.cnpg.io
    kind: Cluster
    path: spec
    when: spec.affinity.podAntiAffinityType=required, spec.affinity.enablePodAntiAffinity!=false
    apart: spec.affinity.topologyKey|kubernetes.io/hostname
    controller: StatefulSet
    fields:
      topologySpreadConstraints: topologySpreadConstraints
      nodeSelector: affinity.nodeSelector
      nodeAffinity: affinity.nodeAffinity
      tolerations: affinity.tolerations
      podAffinity: affinity.additionalPodAffinity
      podAntiAffinity: affinity.additionalPodAntiAffinity
    replicas: spec.instances
    labels: spec.inheritedMetadata.labels
    addedLabels: cnpg.io/cluster=$(name),cnpg.io/podRole=instance
    resources: spec.resources
  - <<: *cluster
    when: ""
    apart: ""

  # The schema demands containers, and an empty list leaves them to the operator (cloudnative-pg/cloudnative-pg
  # docs/src/connection_pooling.md).
  - group: postgresql.cnpg.io
    kind: Pooler
    path: spec.template.spec
    create: true
    requires: spec.template.spec.containers=[]
    replicas: spec.instances
