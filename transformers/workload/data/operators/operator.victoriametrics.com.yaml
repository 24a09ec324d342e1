- project: VictoriaMetrics Operator
  podSpecs:
  # In daemonSetMode each pod scrapes only its own node (VictoriaMetrics/operator docs/resources/vmagent.md).
  - group: operator.victoriametrics.com
    kind: VMAgent
    path: spec
    when: spec.daemonSetMode=true
    daemon: true
    labels: spec.podMetadata.labels
    addedLabels: app.kubernetes.io/name=vmagent,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=monitoring
    resources: spec.resources
  - group: operator.victoriametrics.com
    kind: VMAgent
    path: spec
    when: spec.statefulMode=true
    controller: StatefulSet
    replicas: spec.replicaCount * spec.shardCount
    labels: spec.podMetadata.labels
    addedLabels: app.kubernetes.io/name=vmagent,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=monitoring
    resources: spec.resources
  - group: operator.victoriametrics.com
    kind: VMAgent
    path: spec
    replicas: spec.replicaCount * spec.shardCount
    labels: spec.podMetadata.labels
    addedLabels: app.kubernetes.io/name=vmagent,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=monitoring
    resources: spec.resources

  # k8sCollector makes it a DaemonSet (VictoriaMetrics/operator api/operator/v1/vlagent_types.go).
  - group: operator.victoriametrics.com
    kind: VLAgent
    path: spec
    when: spec.k8sCollector.enabled=true
    daemon: true
    labels: spec.podMetadata.labels
    addedLabels: app.kubernetes.io/name=vlagent,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=monitoring
    resources: spec.resources
  - group: operator.victoriametrics.com
    kind: VLAgent
    path: spec
    controller: StatefulSet
    replicas: spec.replicaCount
    labels: spec.podMetadata.labels
    addedLabels: app.kubernetes.io/name=vlagent,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=monitoring
    resources: spec.resources

  # Every application embeds the same placement fields (VictoriaMetrics/operator, CommonApplicationDeploymentParams).
  - group: operator.victoriametrics.com
    kind: VMSingle, VLSingle, VTSingle, VLogs, VMAlertmanager, VMAnomaly
    path: spec
    controller: StatefulSet
    create: true
    replicas: spec.replicaCount
    labels: spec.podMetadata.labels
    resources: spec.resources
  - group: operator.victoriametrics.com
    kind: VMAlert, VMAuth
    path: spec
    create: true
    replicas: spec.replicaCount
    labels: spec.podMetadata.labels
    resources: spec.resources

  # A cluster's component runs only if its section exists (VictoriaMetrics/operator, the specs of VMCluster, VLCluster
  # and VTCluster).
  - group: operator.victoriametrics.com
    kind: VMCluster
    part: vmstorage
    path: spec.vmstorage
    controller: StatefulSet
    replicas: spec.vmstorage.replicaCount
    labels: spec.vmstorage.podMetadata.labels
    addedLabels: app.kubernetes.io/name=vmstorage,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=monitoring
    resources: spec.vmstorage.resources
  - group: operator.victoriametrics.com
    kind: VMCluster
    part: vmselect
    path: spec.vmselect
    replicas: spec.vmselect.replicaCount
    labels: spec.vmselect.podMetadata.labels
    addedLabels: app.kubernetes.io/name=vmselect,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=monitoring
    resources: spec.vmselect.resources
  - group: operator.victoriametrics.com
    kind: VMCluster
    part: vminsert
    path: spec.vminsert
    replicas: spec.vminsert.replicaCount
    labels: spec.vminsert.podMetadata.labels
    addedLabels: app.kubernetes.io/name=vminsert,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=monitoring
    resources: spec.vminsert.resources
  - group: operator.victoriametrics.com
    kind: VLCluster
    part: vlstorage
    path: spec.vlstorage
    controller: StatefulSet
    replicas: spec.vlstorage.replicaCount
    labels: spec.vlstorage.podMetadata.labels
    resources: spec.vlstorage.resources
  - group: operator.victoriametrics.com
    kind: VLCluster
    part: vlselect
    path: spec.vlselect
    replicas: spec.vlselect.replicaCount
    labels: spec.vlselect.podMetadata.labels
    resources: spec.vlselect.resources
  - group: operator.victoriametrics.com
    kind: VLCluster
    part: vlinsert
    path: spec.vlinsert
    replicas: spec.vlinsert.replicaCount
    labels: spec.vlinsert.podMetadata.labels
    resources: spec.vlinsert.resources
  - group: operator.victoriametrics.com
    kind: VTCluster
    part: storage
    path: spec.storage
    controller: StatefulSet
    replicas: spec.storage.replicaCount
    labels: spec.storage.podMetadata.labels
    resources: spec.storage.resources
  - group: operator.victoriametrics.com
    kind: VTCluster
    part: select
    path: spec.select
    replicas: spec.select.replicaCount
    labels: spec.select.podMetadata.labels
    resources: spec.select.resources
  - group: operator.victoriametrics.com
    kind: VTCluster
    part: insert
    path: spec.insert
    replicas: spec.insert.replicaCount
    labels: spec.insert.podMetadata.labels
    resources: spec.insert.resources

  # The CRD leaves this spec open; it has the same fields (VictoriaMetrics/operator, VMAuthLoadBalancerSpec).
  - group: operator.victoriametrics.com
    kind: VMCluster, VLCluster, VTCluster
    part: balancer
    path: spec.requestsLoadBalancer.spec
    when: spec.requestsLoadBalancer.enabled=true
    create: true
    within: spec.requestsLoadBalancer
    replicas: spec.requestsLoadBalancer.spec.replicaCount
    labels: spec.requestsLoadBalancer.spec.podMetadata.labels
    resources: spec.requestsLoadBalancer.spec.resources

  # These make other resources of this group, zone by zone.
  - group: operator.victoriametrics.com
    kind: VMDistributed, VLDistributed
    path: spec
    leave: it is not confirmed how its zones inherit placement; set it in each zone's resources yourself
