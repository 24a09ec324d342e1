- project: Percona Operator for MySQL
  podSpecs:
  # The parts, fields and switches are those of percona/percona-server-mysql-operator deploy/cr.yaml. As with Percona's
  # other operators, affinity.advanced is edited only where it exists. Only mysql and the orchestrator are kept apart by
  # default (its api/v1/perconaservermysql_types.go). The labels are those of each part's package in pkg, where the
  # router takes those of spec.mysql. Group replication has no orchestrator.
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: mysql
    path: spec.mysql
    when: spec.mysql.affinity.advanced
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.mysql.size
    labels: spec.mysql.labels
    addedLabels: app.kubernetes.io/name=mysql,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=database,app.kubernetes.io/part-of=percona-server
    resources: spec.mysql.resources
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: mysql
    path: spec.mysql
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.mysql.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.mysql.size
    labels: spec.mysql.labels
    addedLabels: app.kubernetes.io/name=mysql,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=database,app.kubernetes.io/part-of=percona-server
    resources: spec.mysql.resources
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: haproxy
    path: spec.proxy.haproxy
    when: spec.proxy.haproxy.enabled=true, spec.proxy.haproxy.affinity.advanced
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.proxy.haproxy.size
    labels: spec.proxy.haproxy.labels
    addedLabels: app.kubernetes.io/name=haproxy,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=proxy,app.kubernetes.io/part-of=percona-server
    resources: spec.proxy.haproxy.resources
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: haproxy
    path: spec.proxy.haproxy
    when: spec.proxy.haproxy.enabled=true
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.proxy.haproxy.affinity.antiAffinityTopologyKey
    replicas: spec.proxy.haproxy.size
    labels: spec.proxy.haproxy.labels
    addedLabels: app.kubernetes.io/name=haproxy,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=proxy,app.kubernetes.io/part-of=percona-server
    resources: spec.proxy.haproxy.resources
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: router
    path: spec.proxy.router
    when: spec.proxy.router.enabled=true, spec.proxy.router.affinity.advanced
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.proxy.router.size
    labels: spec.mysql.labels
    addedLabels: app.kubernetes.io/name=router,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=proxy,app.kubernetes.io/part-of=percona-server
    resources: spec.proxy.router.resources
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: router
    path: spec.proxy.router
    when: spec.proxy.router.enabled=true
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.proxy.router.affinity.antiAffinityTopologyKey
    replicas: spec.proxy.router.size
    labels: spec.mysql.labels
    addedLabels: app.kubernetes.io/name=router,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=proxy,app.kubernetes.io/part-of=percona-server
    resources: spec.proxy.router.resources
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: orchestrator
    path: spec.orchestrator
    when: spec.orchestrator.enabled=true, spec.mysql.clusterType!=group-replication, spec.orchestrator.affinity.advanced
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.orchestrator.size
    labels: spec.orchestrator.labels
    addedLabels: app.kubernetes.io/name=orchestrator,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=orchestrator,app.kubernetes.io/part-of=percona-server
    resources: spec.orchestrator.resources
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: orchestrator
    path: spec.orchestrator
    when: spec.orchestrator.enabled=true, spec.mysql.clusterType!=group-replication
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.orchestrator.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.orchestrator.size
    labels: spec.orchestrator.labels
    addedLabels: app.kubernetes.io/name=orchestrator,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=orchestrator,app.kubernetes.io/part-of=percona-server
    resources: spec.orchestrator.resources
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: backup
    path: spec.backup.storages.*
    controller: CronJob
    labels: spec.backup.storages.*.labels
    resources: spec.backup.storages.*.resources

  # It is one pod whatever its size, with the labels of spec.mysql (pkg/binlogserver/binlog_server.go).
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: binlogServer
    path: spec.backup.pitr.binlogServer
    when: spec.backup.pitr.enabled=true, spec.backup.pitr.binlogServer.affinity.advanced
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: "1"
    labels: spec.mysql.labels
    addedLabels: app.kubernetes.io/name=binlog-server,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=pitr,app.kubernetes.io/part-of=percona-server
    resources: spec.backup.pitr.binlogServer.resources
  - group: ps.percona.com
    kind: PerconaServerMySQL
    part: binlogServer
    path: spec.backup.pitr.binlogServer
    when: spec.backup.pitr.enabled=true
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    replicas: "1"
    labels: spec.mysql.labels
    addedLabels: app.kubernetes.io/name=binlog-server,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=pitr,app.kubernetes.io/part-of=percona-server
    resources: spec.backup.pitr.binlogServer.resources
