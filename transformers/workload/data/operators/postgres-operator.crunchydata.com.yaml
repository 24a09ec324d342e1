- project: Crunchy Postgres
  podSpecs:
  # No part has a nodeSelector (the CRD). The labels are those of CrunchyData/postgres-operator
  # internal/naming/labels.go.
  - group: postgres-operator.crunchydata.com
    kind: PostgresCluster
    path: spec.instances
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    labels: spec.instances.metadata.labels
    addedLabels: postgres-operator.crunchydata.com/cluster=$(name),postgres-operator.crunchydata.com/instance-set=$(item)
    resources: spec.instances.resources

  # Its presence switches PgBouncer on.
  - group: postgres-operator.crunchydata.com
    kind: PostgresCluster
    part: pgBouncer
    path: spec.proxy.pgBouncer
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    labels: spec.proxy.pgBouncer.metadata.labels
    addedLabels: postgres-operator.crunchydata.com/cluster=$(name),postgres-operator.crunchydata.com/role=pgbouncer
    resources: spec.proxy.pgBouncer.resources

  # The repositories decide whether there is a repository host; repoHost only configures it
  # (CrunchyData/postgres-operator, RepoHostVolumeDefined).
  - group: postgres-operator.crunchydata.com
    kind: PostgresCluster
    part: repoHost
    path: spec.backups.pgbackrest.repoHost
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    within: spec.backups.pgbackrest
    resources: spec.backups.pgbackrest.repoHost.resources

  # Backup and restore jobs have their own placement.
  - group: postgres-operator.crunchydata.com
    kind: PostgresCluster
    part: backup
    path: spec.backups.pgbackrest.jobs
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    create: true
    within: spec.backups.pgbackrest
    resources: spec.backups.pgbackrest.jobs.resources
  - group: postgres-operator.crunchydata.com
    kind: PostgresCluster
    part: restore
    path: spec.backups.pgbackrest.restore
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    resources: spec.backups.pgbackrest.restore.resources
  - group: postgres-operator.crunchydata.com
    kind: PostgresCluster
    part: import
    path: spec.dataSource.pgbackrest
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    resources: spec.dataSource.pgbackrest.resources
  - group: postgres-operator.crunchydata.com
    kind: PostgresCluster
    part: clone
    path: spec.dataSource.postgresCluster
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    resources: spec.dataSource.postgresCluster.resources

  # Its presence switches pgAdmin on.
  - group: postgres-operator.crunchydata.com
    kind: PostgresCluster
    part: pgAdmin
    path: spec.userInterface.pgAdmin
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    labels: spec.userInterface.pgAdmin.metadata.labels
    resources: spec.userInterface.pgAdmin.resources

  # CrunchyData/postgres-operator internal/controller/standalone_pgadmin/statefulset.go
  - group: postgres-operator.crunchydata.com
    kind: PGAdmin
    path: spec
    controller: StatefulSet
    fields: {affinity: affinity, tolerations: tolerations}
    labels: spec.metadata.labels
    resources: spec.resources

  # Its jobs take the PGUpgrade's placement, not the cluster's (CrunchyData/postgres-operator, the upgrade job).
  - group: postgres-operator.crunchydata.com
    kind: PGUpgrade
    path: spec
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations}
    labels: spec.metadata.labels
    resources: spec.resources
