- project: Zalando Postgres Operator
  podSpecs:
  # There is no nodeSelector. Tolerations replace the one in the operator's configuration; its anti-affinity stays
  # (zalando/postgres-operator pkg/cluster/k8sres.go). The connection pooler takes the same node affinity. The labels
  # are the operator's default ones.
  - group: acid.zalan.do
    kind: postgresql
    path: spec
    controller: StatefulSet
    fields:
      nodeAffinity: nodeAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    replicas: spec.numberOfInstances
    addedLabels: application=spilo,cluster-name=$(name)
    resources: spec.resources
    replaces: tolerations

  # The backup's CronJob has no section of its own, so this path is in no resource (zalando/postgres-operator
  # pkg/cluster/k8sres.go, generateLogicalBackupJob).
  - group: acid.zalan.do
    kind: postgresql
    part: logical backup
    path: spec.logicalBackup
    when: spec.enableLogicalBackup=true
    controller: CronJob
    create: true
    leave: >-
      its job takes the database's tolerations but not its node affinity, and has no field of its own; place its pods with
      set-placement policy, or let them run elsewhere
