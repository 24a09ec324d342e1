- project: Percona Operator for PostgreSQL
  podSpecs:
  # The operator turns this into a Crunchy PostgresCluster, with the same parts and labels (Percona's docs, "Binding
  # Percona Distribution for PostgreSQL components to specific Kubernetes/OpenShift Nodes").
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    path: spec.instances
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    labels: spec.instances.metadata.labels
    addedLabels: postgres-operator.crunchydata.com/cluster=$(name),postgres-operator.crunchydata.com/instance-set=$(item)
    resources: spec.instances.resources

  # The operator, from 2.8.0 on, starts a pod to learn an older cluster's Patroni version, and waits for it. No field
  # places it, so this path is never there (percona/percona-postgresql-operator
  # percona/controller/pgcluster/patroniversion.go).
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: version check
    path: spec.versionCheck
    when: spec.crVersion=2.5.0|2.5.1|2.6.0|2.7.0
    controller: CronJob
    create: true
    leave: >-
      from operator 2.8.0 on, its pod takes the first instance set's affinity without its tolerations, and the cluster
      waits for it; on a tainted pool, raise spec.crVersion to 2.8.0 or later

  # Before crVersion 2.9.0, PgBouncer runs even without spec.proxy (the operator's PerconaPGCluster.Default).
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: pgBouncer
    path: spec.proxy.pgBouncer
    when: "!spec.proxy.pgBouncer, spec.crVersion=2.5.0|2.5.1|2.6.0|2.7.0|2.8.0|2.8.1|2.8.2"
    create: true
    leave: >-
      the operator runs it although spec.proxy.pgBouncer is missing; add that, and it is placed

  # From then on, its presence switches PgBouncer on.
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: pgBouncer
    path: spec.proxy.pgBouncer
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    labels: spec.proxy.pgBouncer.metadata.labels
    addedLabels: postgres-operator.crunchydata.com/cluster=$(name),postgres-operator.crunchydata.com/role=pgbouncer
    resources: spec.proxy.pgBouncer.resources

  # The repositories decide whether there is a repository host; repoHost only configures it
  # (CrunchyData/postgres-operator, RepoHostVolumeDefined).
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: repoHost
    path: spec.backups.pgbackrest.repoHost
    when: spec.backups.enabled!=false
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    within: spec.backups.pgbackrest
    resources: spec.backups.pgbackrest.repoHost.resources

  # Backup and restore jobs have their own placement.
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: backup
    path: spec.backups.pgbackrest.jobs
    when: spec.backups.enabled!=false
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    create: true
    within: spec.backups.pgbackrest
    resources: spec.backups.pgbackrest.jobs.resources

  # A PerconaPGRestore takes the backup jobs' tolerations, but not their affinity, while restore has none
  # (percona/percona-postgresql-operator percona/controller/pgrestore/utils/pgbackrest.go).
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: restore
    path: spec.backups.pgbackrest.restore
    when: spec.backups.pgbackrest.jobs.tolerations, !spec.backups.pgbackrest.restore.tolerations
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    resources: spec.backups.pgbackrest.restore.resources
    leave: >-
      tolerations of its own would replace those that it takes from spec.backups.pgbackrest.jobs; copy them to
      spec.backups.pgbackrest.restore
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: restore
    path: spec.backups.pgbackrest.restore
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    resources: spec.backups.pgbackrest.restore.resources
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: import
    path: spec.dataSource.pgbackrest
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    resources: spec.dataSource.pgbackrest.resources
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: clone
    path: spec.dataSource.postgresCluster
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    resources: spec.dataSource.postgresCluster.resources

  # These Jobs have tolerations and no other placement (the operator's internal/controller/postgrescluster/volumes.go
  # and percona/controller/pgrestore/snapshot/reconcile.go).
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: move
    path: spec.dataSource.volumes.*
    controller: CronJob
    fields: {tolerations: tolerations}
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: snapshot restore
    path: spec.backups.volumeSnapshots.jobs
    controller: CronJob
    fields: {tolerations: tolerations}
    create: true
    within: spec.backups.volumeSnapshots
    leave: >-
      its Job cannot select nodes; if only the pool can mount the volumes, set spec.backups.volumeSnapshots.jobs.tolerations

  # percona/percona-postgresql-operator percona/controller/pgcluster/logicalreplica.go
  - group: pgv2.percona.com
    kind: PerconaPGCluster
    part: logicalReplica
    path: spec.logicalReplicas
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations}
    labels: spec.logicalReplicas.metadata.labels
    resources: spec.logicalReplicas.resources

  # Its Jobs take its own placement, not the cluster's (the operator's percona/controller/pgupgrade/controller.go).
  - group: pgv2.percona.com
    kind: PerconaPGUpgrade
    path: spec
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    labels: spec.metadata.labels
    resources: spec.resources
