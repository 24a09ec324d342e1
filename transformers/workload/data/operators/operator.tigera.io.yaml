- project: Tigera Operator (Calico)
  podSpecs:
  # In every override, tolerations and affinity replace the operator's, and the nodeSelector is merged with it
  # (tigera/operator pkg/render/common/components/components.go). The defaults are in pkg/render/common/meta/meta.go; on
  # GKE they also hold a toleration for arm64 nodes.
  - group: operator.tigera.io
    kind: Installation
    part: kube-controllers
    path: spec.calicoKubeControllersDeployment.spec.template.spec
    when: "!spec.controlPlaneNodeSelector, !spec.controlPlaneTolerations"
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    replicas: "1"
    defaults:
      tolerations:
      - {key: node-role.kubernetes.io/master, effect: NoSchedule}
      - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
      - {key: CriticalAddonsOnly, operator: Exists}

  # These two reach several components, and an override would drop the one and add to the other (tigera/operator
  # pkg/render/kubecontrollers/kube-controllers.go).
  - group: operator.tigera.io
    kind: Installation
    part: kube-controllers
    path: spec
    when: spec.controlPlaneNodeSelector|spec.controlPlaneTolerations
    fields: {nodeSelector: controlPlaneNodeSelector, tolerations: controlPlaneTolerations}
    leave: >-
      controlPlaneNodeSelector and controlPlaneTolerations place it together with Calico's other components; set them to
      the pool's label and taints yourself

  # Typha tolerates the taints of a node that is starting, and in older releases every taint. Tolerations here would
  # replace either set, and an affinity would drop its zone anti-affinity, so only the nodeSelector is written
  # (tigera/operator pkg/render/typha.go, and TolerateBootstrap in pkg/render/common/meta/meta.go).
  - group: operator.tigera.io
    kind: Installation
    part: typha
    path: spec.typhaDeployment.spec.template.spec
    when: "!spec.controlPlaneTolerations, !spec.typhaAffinity, !spec.typhaDeployment.spec.template.spec.affinity, !spec.typhaDeployment.spec.template.spec.tolerations"
    fields: {nodeSelector: nodeSelector}
    create: true
    defaults:
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/network-unavailable, operator: Exists, effect: NoSchedule}
      - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}
  - group: operator.tigera.io
    kind: Installation
    part: typha
    path: spec.typhaDeployment.spec.template.spec
    create: true
    leave: >-
      the cluster's network depends on it, and this Installation replaces its tolerations or affinity; edit
      spec.typhaDeployment yourself, and keep it able to start on nodes that are not ready

  # The agents tolerate everything, and a selector would take the network off other nodes (tigera/operator
  # api/v1/calico_node_types.go, pkg/render/csi.go).
  - group: operator.tigera.io
    kind: Installation
    part: calico-node
    path: spec.calicoNodeDaemonSet.spec.template.spec
    daemon: true
    fields: {tolerations: tolerations}
    create: true
    defaults:
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {operator: Exists, effect: NoSchedule}
      - {operator: Exists, effect: NoExecute}
  - group: operator.tigera.io
    kind: Installation
    part: csi-node-driver
    path: spec.csiNodeDriverDaemonSet.spec.template.spec
    when: spec.kubeletVolumePluginPath!=None
    daemon: true
    fields: {tolerations: tolerations}
    create: true
    defaults:
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {operator: Exists, effect: NoSchedule}
      - {operator: Exists, effect: NoExecute}
  - group: operator.tigera.io
    kind: Installation
    part: calico-node-windows
    path: spec.calicoNodeWindowsDaemonSet.spec.template.spec
    daemon: true
    fields: {tolerations: tolerations}
    defaults:
      nodeSelector: {kubernetes.io/os: windows}
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {operator: Exists, effect: NoSchedule}
      - {operator: Exists, effect: NoExecute}

  # Its default tolerations depend on the Installation and on the network mode (tigera/operator,
  # apiServerComponent.tolerations).
  - group: operator.tigera.io
    kind: APIServer
    path: spec.apiServerDeployment.spec.template.spec
    create: true
    leave: >-
      tolerations here would replace defaults that depend on the Installation; set controlPlaneNodeSelector and
      controlPlaneTolerations there

  # An override also drops the Installation's controlPlaneTolerations (tigera/operator pkg/render/whisker/component.go).
  - group: operator.tigera.io
    kind: Whisker
    path: spec.whiskerDeployment.spec.template.spec
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    defaults:
      tolerations:
      - {key: node-role.kubernetes.io/master, effect: NoSchedule}
      - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
      - {key: CriticalAddonsOnly, operator: Exists}
    replaces: tolerations
  - group: operator.tigera.io
    kind: Goldmane
    path: spec.goldmaneDeployment.spec.template.spec
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    defaults:
      tolerations:
      - {key: node-role.kubernetes.io/master, effect: NoSchedule}
      - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
      - {key: CriticalAddonsOnly, operator: Exists}
    replaces: tolerations
