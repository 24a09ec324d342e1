- project: Rook
  podSpecs:
  # placement.all is never written: it also decides which nodes get OSDs, so a toleration there can format the pool's
  # disks (rook/rook pkg/operator/ceph/cluster/osd/create.go). The mgr is tied to no node. Its node affinity replaces
  # that of all, and its tolerations add to those. Several mgrs run one to a host, or to a zone if the mons have zones,
  # beside any anti-affinity of their own (rook/rook pkg/apis/ceph.rook.io/v1/placement.go,
  # pkg/operator/ceph/cluster/mgr/spec.go).
  - &mgr
    group: ceph.rook.io
    kind: CephCluster
    part: mgr
    path: spec.placement.mgr
    when: spec.external.enable!=true, spec.mgr.allowMultiplePerNode=true
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    create: true
    replicas: spec.mgr.count
    labels: spec.labels.mgr
    addedLabels: app=rook-ceph-mgr
    resources: spec.resources.mgr
    inherits: spec.placement.all
    merges: tolerations
  - <<: *mgr
    when: spec.external.enable!=true, spec.mon.zones|spec.mon.stretchCluster.zones
    apart: spec.mon.stretchCluster.failureDomainLabel|spec.mon.failureDomainLabel|topology.kubernetes.io/zone
  - <<: *mgr
    when: spec.external.enable!=true, spec.placement.mgr.podAntiAffinity|spec.placement.all.podAntiAffinity
    apart: kubernetes.io/hostname
  - <<: *mgr
    when: spec.external.enable!=true
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: kubernetes.io/hostname

  # rook/rook Documentation/Storage-Configuration/Advanced/ceph-mon-health.md
  - group: ceph.rook.io
    kind: CephCluster
    part: mon
    path: spec.placement.mon
    when: spec.external.enable!=true
    controller: StatefulSet
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    create: true
    replicas: spec.mon.count|3
    resources: spec.resources.mon
    inherits: spec.placement.all
    leave: >-
      a mon keeps its data on its node, and moving several at once loses quorum; edit spec.placement.mon yourself, then
      fail the mons over one at a time
  - group: ceph.rook.io
    kind: CephCluster
    part: arbiter
    path: spec.placement.arbiter
    when: spec.external.enable!=true
    controller: StatefulSet
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    leave: >-
      a mon keeps its data on its node, and moving several at once loses quorum; edit spec.placement.arbiter yourself,
      then fail the mons over one at a time

  # rook/rook Documentation/CRDs/Cluster/ceph-cluster-crd.md; pkg/operator/ceph/cluster/osd/create.go and update.go
  - group: ceph.rook.io
    kind: CephCluster
    part: osd
    path: spec.placement.osd
    when: spec.external.enable!=true
    controller: StatefulSet
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    create: true
    inherits: spec.placement.all
    leave: >-
      OSDs are tied to their nodes' disks, and a node that they newly tolerate may have its disks formatted; edit
      spec.placement.osd yourself if the pool is to hold data
  - group: ceph.rook.io
    kind: CephCluster
    part: prepareosd
    path: spec.placement.prepareosd
    when: spec.external.enable!=true
    controller: CronJob
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    inherits: spec.placement.all
    leave: >-
      OSDs are tied to their nodes' disks, and a node that they newly tolerate may have its disks formatted; edit
      spec.placement.prepareosd yourself if the pool is to hold data
  - group: ceph.rook.io
    kind: CephCluster
    part: osd
    path: spec.storage.storageClassDeviceSets.placement
    when: spec.external.enable!=true
    controller: StatefulSet
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    create: true
    within: spec.storage.storageClassDeviceSets
    replicas: spec.storage.storageClassDeviceSets.count
    resources: spec.storage.storageClassDeviceSets.resources
    inherits: spec.placement.all
    leave: its OSDs are tied to the host or zone of their volumes; add a device set for the pool and retire this one
  - group: ceph.rook.io
    kind: CephCluster
    part: prepareosd
    path: spec.storage.storageClassDeviceSets.preparePlacement
    when: spec.external.enable!=true
    controller: CronJob
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    inherits: spec.placement.all
    leave: it decides where the OSDs' volumes are made; edit it together with the device set's placement
  - group: ceph.rook.io
    kind: CephCluster
    part: cleanup
    path: spec.placement.cleanup
    when: spec.external.enable!=true
    controller: CronJob
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    inherits: spec.placement.all
    leave: >-
      its jobs wipe the nodes that held Ceph's data and must run there; edit spec.placement.cleanup yourself if those
      nodes change

  # These daemons keep their data in Ceph, and may run anywhere. With activeStandby, each active MDS has a standby
  # (rook/rook pkg/operator/ceph/file/mds/mds.go and spec.go).
  - &mds
    group: ceph.rook.io
    kind: CephFilesystem
    path: spec.metadataServer.placement
    when: spec.metadataServer.activeStandby=true
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    create: true
    within: spec.metadataServer
    replicas: spec.metadataServer.activeCount * 2
    labels: spec.metadataServer.labels
    addedLabels: app=rook-ceph-mds,rook_file_system=$(name),ceph_daemon_type=mds
    resources: spec.metadataServer.resources
  - <<: *mds
    when: ""
    replicas: spec.metadataServer.activeCount

  # An external gateway has no pods (the CRD). On the host's network, the pods run one to a host (rook/rook
  # pkg/operator/ceph/object/spec.go). Without hostNetwork, the CephCluster's network decides
  # (pkg/apis/ceph.rook.io/v1/object.go, IsHostNetwork).
  - &gateway
    group: ceph.rook.io
    kind: CephObjectStore
    path: spec.gateway.placement
    when: "!spec.gateway.externalRgwEndpoints, spec.gateway.hostNetwork=true"
    apart: kubernetes.io/hostname
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    create: true
    within: spec.gateway
    replicas: spec.gateway.instances
    labels: spec.gateway.labels
    addedLabels: app=rook-ceph-rgw,rook_object_store=$(name),ceph_daemon_type=rgw
    resources: spec.gateway.resources
  - <<: *gateway
    when: "!spec.gateway.externalRgwEndpoints, !spec.gateway.hostNetwork, spec.gateway.instances, spec.gateway.instances!=0|1"
    apart: ""
    unchecked: whether the CephCluster's host network keeps Rook's gateways one to a node
  - <<: *gateway
    when: "!spec.gateway.externalRgwEndpoints"
    apart: ""

  # rook/rook Documentation/CRDs/ceph-nfs-crd.md; pkg/operator/ceph/nfs/spec.go
  - group: ceph.rook.io
    kind: CephNFS
    path: spec.server.placement
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    create: true
    within: spec.server
    replicas: spec.server.active
    labels: spec.server.labels
    addedLabels: app=rook-ceph-nfs,ceph_nfs=$(name)
    resources: spec.server.resources

  # rook/rook deploy/examples/rbdmirror.yaml and filesystem-mirror.yaml
  - group: ceph.rook.io
    kind: CephRBDMirror, CephFilesystemMirror
    path: spec.placement
    fields:
      nodeAffinity: nodeAffinity
      podAffinity: podAffinity
      podAntiAffinity: podAntiAffinity
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    create: true
    replicas: spec.count
    resources: spec.resources
