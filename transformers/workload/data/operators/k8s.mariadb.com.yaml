- project: MariaDB Operator
  podSpecs:
  # antiAffinityEnabled means one pod to a host. Older operators drop that rule when any affinity is written, so this
  # row has none (mariadb-operator/mariadb-operator api/v1alpha1/base_types.go, pull 938).
  - &apart
    group: k8s.mariadb.com
    kind: MariaDB
    path: spec
    when: spec.affinity.antiAffinityEnabled=true, !spec.affinity.nodeAffinity, !spec.affinity.podAntiAffinity
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    labels: spec.podMetadata.labels
    addedLabels: app.kubernetes.io/name=mariadb,app.kubernetes.io/instance=$(name)
    resources: spec.resources
    defaults:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app.kubernetes.io/instance: $(name)}}
  - <<: *apart
    when: spec.affinity.antiAffinityEnabled=true, !spec.affinity.podAntiAffinity
    fields: &noAntiAffinity
      nodeSelector: nodeSelector
      tolerations: tolerations
      nodeAffinity: affinity.nodeAffinity
      topologySpreadConstraints: topologySpreadConstraints
  - group: k8s.mariadb.com
    kind: MariaDB
    path: spec
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      nodeAffinity: affinity.nodeAffinity
      podAntiAffinity: affinity.podAntiAffinity
      topologySpreadConstraints: topologySpreadConstraints
    labels: spec.podMetadata.labels
    addedLabels: app.kubernetes.io/name=mariadb,app.kubernetes.io/instance=$(name)
    resources: spec.resources

  # antiAffinityEnabled keeps MaxScale's pods from each other and from the database's (mariadb-operator/mariadb-operator
  # api/v1alpha1/maxscale_types.go, getAntiAffinityInstances).
  - &maxScale
    group: k8s.mariadb.com
    kind: MaxScale
    path: spec
    when: spec.affinity.antiAffinityEnabled=true, !spec.affinity.podAntiAffinity
    controller: StatefulSet
    fields: *noAntiAffinity
    labels: spec.podMetadata.labels
    addedLabels: app.kubernetes.io/name=maxscale,app.kubernetes.io/instance=$(name)
    resources: spec.resources
    defaults: &awayFromBoth
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchExpressions:
              - {key: app.kubernetes.io/instance, operator: In, values: [$(name), $(spec.mariaDbRef.name)]}
  - <<: *maxScale
    when: ""
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      nodeAffinity: affinity.nodeAffinity
      podAntiAffinity: affinity.podAntiAffinity
      topologySpreadConstraints: topologySpreadConstraints
    defaults: null

  # The exporter is a Deployment that inherits nothing from the server (mariadb-operator/mariadb-operator pull 446).
  - &exporter
    group: k8s.mariadb.com
    kind: MariaDB, MaxScale
    part: exporter
    path: spec.metrics.exporter
    when: >-
      spec.metrics.enabled=true, spec.metrics.exporter.affinity.antiAffinityEnabled=true,
      !spec.metrics.exporter.affinity.podAntiAffinity
    fields: &jobFieldsApart
      nodeSelector: nodeSelector
      tolerations: tolerations
      nodeAffinity: affinity.nodeAffinity
    create: true
    within: spec.metrics
    labels: spec.metrics.exporter.podMetadata.labels
    resources: spec.metrics.exporter.resources
    defaults: *awayFromBoth
  - <<: *exporter
    when: spec.metrics.enabled=true
    fields: &jobFields
      nodeSelector: nodeSelector
      tolerations: tolerations
      nodeAffinity: affinity.nodeAffinity
      podAntiAffinity: affinity.podAntiAffinity
    defaults: null

  # A restore job runs only where there is something to bootstrap from. It takes the server's nodeSelector and tolerations
  # unless it has its own, but not its affinity (mariadb-operator/mariadb-operator pkg/builder/restore_builder.go). The job
  # of a point-in-time recovery takes nothing (pkg/builder/batch_builder.go, BuildPITRJob).
  - &restore
    group: k8s.mariadb.com
    kind: MariaDB
    part: restore
    path: spec.bootstrapFrom.restoreJob
    when: spec.bootstrapFrom.pointInTimeRecoveryRef
    controller: CronJob
    fields: *jobFields
    create: true
    within: spec.bootstrapFrom
    labels: spec.bootstrapFrom.restoreJob.metadata.labels
    resources: spec.bootstrapFrom.restoreJob.resources
  # A logical backup is restored through a Restore, whose antiAffinityEnabled keeps the job from the database's pods.
  - <<: *restore
    when: >-
      spec.bootstrapFrom.restoreJob.affinity.antiAffinityEnabled=true, !spec.bootstrapFrom.restoreJob.affinity.podAntiAffinity,
      spec.bootstrapFrom.backupContentType!=Physical, spec.bootstrapFrom.backupRef.kind!=PhysicalBackup,
      !spec.bootstrapFrom.volumeSnapshotRef
    fields: *jobFieldsApart
    controller: ""  # it waits for the database, so the two must fit together
    inheritsFields: &serverFields {nodeSelector: spec.nodeSelector, tolerations: spec.tolerations}
    defaults:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchExpressions:
              - {key: app.kubernetes.io/instance, operator: In, values: [$(name)]}
  # The job of a physical backup has the server's placement, and of restoreJob only the resources and metadata
  # (pkg/builder/batch_builder.go, BuildPhysicalBackupRestoreJob).
  - <<: *restore
    when: >-
      spec.bootstrapFrom.backupContentType|spec.bootstrapFrom.backupRef.kind=Physical|PhysicalBackup,
      spec.bootstrapFrom.restoreJob.nodeSelector|spec.bootstrapFrom.restoreJob.tolerations|
      spec.bootstrapFrom.restoreJob.affinity.nodeAffinity
    unchecked: &physicalRestore room for MariaDB's physical restore job on the database's nodes
    leave: &ignored >-
      the job of a physical backup has the database's placement, and the operator ignores that in restoreJob; remove it
      there
  - <<: *restore
    when: spec.bootstrapFrom.backupContentType|spec.bootstrapFrom.backupRef.kind=Physical|PhysicalBackup
    inheritsFields: &serverNodes
      nodeSelector: spec.nodeSelector
      nodeAffinity: spec.affinity.nodeAffinity
      tolerations: spec.tolerations
  - <<: *restore
    when: ""
    inheritsFields: *serverFields

  # A replica is always restored from a physical backup. To recover one, the job must run on that replica's node
  # (pkg/builder, WithReplicaRecovery).
  - &replicaRestore
    group: k8s.mariadb.com
    kind: MariaDB
    part: replica restore
    path: spec.replication.replica.bootstrapFrom.restoreJob
    when: >-
      !spec.replication.replica.bootstrapFrom.restoreJob.nodeSelector,
      !spec.replication.replica.bootstrapFrom.restoreJob.tolerations,
      !spec.replication.replica.bootstrapFrom.restoreJob.affinity.nodeAffinity
    controller: CronJob
    fields: *jobFields
    create: true
    within: spec.replication.replica.bootstrapFrom
    labels: spec.replication.replica.bootstrapFrom.restoreJob.metadata.labels
    resources: spec.replication.replica.bootstrapFrom.restoreJob.resources
    inheritsFields: *serverNodes
    unchecked: *physicalRestore
  - <<: *replicaRestore
    when: ""
    leave: *ignored

  # antiAffinityEnabled keeps a job from the database's pods (mariadb-operator/mariadb-operator
  # api/v1alpha1/base_types.go, backup_types.go, restore_types.go and sqljob_types.go).
  - &job
    group: k8s.mariadb.com
    kind: Backup, Restore, SqlJob
    path: spec
    when: spec.affinity.antiAffinityEnabled=true, !spec.affinity.podAntiAffinity
    controller: CronJob
    fields: *jobFieldsApart
    labels: spec.podMetadata.labels
    resources: spec.resources
    defaults:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchExpressions:
              - {key: app.kubernetes.io/instance, operator: In, values: [$(spec.mariaDbRef.name)]}
  - <<: *job
    when: ""
    fields: *jobFields
    defaults: null

  # A volume snapshot needs no job (mariadb-operator/mariadb-operator, PhysicalBackupSpec).
  - group: k8s.mariadb.com
    kind: PhysicalBackup
    path: spec
    when: "!spec.storage.volumeSnapshot"
    controller: CronJob
    fields: {tolerations: tolerations}
    leave: >-
      its jobs follow the database to its node and have no selector; add the pool's taints to spec.tolerations if the
      database is there
