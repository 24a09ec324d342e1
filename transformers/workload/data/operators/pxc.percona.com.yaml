- project: Percona Operator for MySQL (XtraDB Cluster)
  podSpecs:
  # affinity.advanced replaces the operator's required anti-affinity, so it is edited only where it exists. Without it
  # the pods run one to a host, unless antiAffinityTopologyKey names another key or none
  # (percona/percona-xtradb-cluster-operator pkg/pxc/statefulset.go and pkg/naming/labels.go; percona/k8spxc-docs
  # docs/constraints.md).
  - group: pxc.percona.com
    kind: PerconaXtraDBCluster
    part: pxc
    path: spec.pxc
    when: spec.pxc.affinity.advanced
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.pxc.size
    labels: spec.pxc.labels
    addedLabels: app.kubernetes.io/name=percona-xtradb-cluster,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=pxc
    resources: spec.pxc.resources
  - group: pxc.percona.com
    kind: PerconaXtraDBCluster
    part: pxc
    path: spec.pxc
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.pxc.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.pxc.size
    labels: spec.pxc.labels
    addedLabels: app.kubernetes.io/name=percona-xtradb-cluster,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=pxc
    resources: spec.pxc.resources

  # The proxies follow the same rules.
  - group: pxc.percona.com
    kind: PerconaXtraDBCluster
    part: haproxy
    path: spec.haproxy
    when: spec.haproxy.enabled=true, spec.haproxy.affinity.advanced
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.haproxy.size
    labels: spec.haproxy.labels
    addedLabels: app.kubernetes.io/name=percona-xtradb-cluster,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=haproxy
    resources: spec.haproxy.resources
  - group: pxc.percona.com
    kind: PerconaXtraDBCluster
    part: haproxy
    path: spec.haproxy
    when: spec.haproxy.enabled=true
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.haproxy.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.haproxy.size
    labels: spec.haproxy.labels
    addedLabels: app.kubernetes.io/name=percona-xtradb-cluster,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=haproxy
    resources: spec.haproxy.resources
  - group: pxc.percona.com
    kind: PerconaXtraDBCluster
    part: proxysql
    path: spec.proxysql
    when: spec.proxysql.enabled=true, spec.proxysql.affinity.advanced
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.proxysql.size
    labels: spec.proxysql.labels
    addedLabels: app.kubernetes.io/name=percona-xtradb-cluster,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=proxysql
    resources: spec.proxysql.resources
  - group: pxc.percona.com
    kind: PerconaXtraDBCluster
    part: proxysql
    path: spec.proxysql
    when: spec.proxysql.enabled=true
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.proxysql.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.proxysql.size
    labels: spec.proxysql.labels
    addedLabels: app.kubernetes.io/name=percona-xtradb-cluster,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=proxysql
    resources: spec.proxysql.resources

  # Each storage places the backup jobs that write to it, with a pod spec's plain affinity (the CRD).
  - group: pxc.percona.com
    kind: PerconaXtraDBCluster
    part: backup
    path: spec.backup.storages.*
    controller: CronJob
    labels: spec.backup.storages.*.labels
    resources: spec.backup.storages.*.resources
