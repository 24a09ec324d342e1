- project: Ceph-CSI Operator
  podSpecs:
  # A Driver takes each field from the OperatorConfig unless it has its own (ceph/ceph-csi-operator
  # api/v1/driver_types.go, mergeDriverSpecs). A selector would take volumes away from other nodes.
  - group: csi.ceph.io
    kind: OperatorConfig
    part: nodePlugin
    path: spec.driverSpecDefaults.nodePlugin
    daemon: true
    fields: {tolerations: tolerations}
    create: true
    labels: spec.driverSpecDefaults.nodePlugin.labels

  # The pods run one to a host, unless the affinity has a podAntiAffinity (ceph/ceph-csi-operator
  # internal/controller/driver_controller.go, getControllerPluginPodAffinity). Without replicas there are two, or one in a
  # cluster of one node (getControllerPluginReplicas), so only the first is certain.
  - &controllers
    group: csi.ceph.io
    kind: OperatorConfig
    part: controllerPlugin
    path: spec.driverSpecDefaults.controllerPlugin
    when: spec.driverSpecDefaults.controllerPlugin.replicas, spec.driverSpecDefaults.controllerPlugin.affinity.podAntiAffinity
    fields: {affinity: affinity, tolerations: tolerations}
    create: true
    replicas: spec.driverSpecDefaults.controllerPlugin.replicas
    labels: spec.driverSpecDefaults.controllerPlugin.labels
  - <<: *controllers
    when: spec.driverSpecDefaults.controllerPlugin.replicas
    apart: kubernetes.io/hostname
  - <<: *controllers
    when: spec.driverSpecDefaults.controllerPlugin.affinity.podAntiAffinity
    unchecked: &secondReplica the second replica that Ceph-CSI's controller has in a cluster of several nodes
  - <<: *controllers
    when: ""
    apart: kubernetes.io/hostname
    unchecked: *secondReplica
  - group: csi.ceph.io
    kind: Driver
    part: nodePlugin
    path: spec.nodePlugin
    when: spec.nodePlugin.tolerations
    daemon: true
    fields: {tolerations: tolerations}
    labels: spec.nodePlugin.labels
  - &controller
    group: csi.ceph.io
    kind: Driver
    part: controllerPlugin
    path: spec.controllerPlugin
    when: spec.controllerPlugin.replicas, spec.controllerPlugin.affinity.podAntiAffinity
    fields: {affinity: affinity, tolerations: tolerations}
    replicas: spec.controllerPlugin.replicas
    labels: spec.controllerPlugin.labels
    replaces: affinity,tolerations
  - <<: *controller
    when: spec.controllerPlugin.replicas, spec.controllerPlugin.affinity|spec.controllerPlugin.tolerations
    apart: kubernetes.io/hostname
  - <<: *controller
    when: spec.controllerPlugin.affinity.podAntiAffinity
    unchecked: *secondReplica
  - <<: *controller
    when: spec.controllerPlugin.affinity|spec.controllerPlugin.tolerations
    apart: kubernetes.io/hostname
    unchecked: *secondReplica
