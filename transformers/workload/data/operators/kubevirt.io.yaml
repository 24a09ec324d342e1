- project: KubeVirt
  podSpecs:
  # Without a nodePlacement, virt-api and virt-controller require the control plane; any nodePlacement ends that
  # (kubevirt/kubevirt pkg/virt-operator/resource/placement/placement.go).
  - group: kubevirt.io
    kind: KubeVirt
    part: infra
    path: spec.infra.nodePlacement
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    replicas: spec.infra.replicas|2
    defaults:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - {matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}
            - {matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]}
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference: {matchExpressions: [{key: node-role.kubernetes.io/worker, operator: DoesNotExist}]}
      tolerations:
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
    whole: true
    unchecked: the selector for Linux and the toleration of CriticalAddonsOnly that KubeVirt adds to its own pods

  # A selector would take virt-handler off nodes with running machines (kubevirt/user-guide
  # docs/cluster_admin/installation.md).
  - group: kubevirt.io
    kind: KubeVirt
    part: virt-handler
    path: spec.workloads.nodePlacement
    daemon: true
    fields: {tolerations: tolerations}
    create: true

  # A machine's pod also needs kubevirt.io/schedulable, labels for its CPU, and devices (kubevirt/kubevirt
  # pkg/virt-controller/services/nodeselectorrenderer.go).
  - group: kubevirt.io
    kind: VirtualMachine, VirtualMachineInstanceReplicaSet
    path: spec.template.spec
    unchecked: the node labels and devices that KubeVirt requires for a virtual machine
    leave: >-
      a virtual machine needs nodes that offer virtualization, and moves only when it is restarted or migrated; if the
      pool can run it, a row of your own in podSpecs places it
  - group: kubevirt.io
    kind: VirtualMachineInstance
    path: spec
    unchecked: the node labels and devices that KubeVirt requires for a virtual machine
    leave: >-
      a virtual machine needs nodes that offer virtualization, and moves only when it is restarted or migrated; if the
      pool can run it, a row of your own in podSpecs places it
