- project: KubeVirt
  podSpecs:
  # kubevirt/kubevirt staging/src/kubevirt.io/api/pool/v1beta1/types.go
  - group: pool.kubevirt.io
    kind: VirtualMachinePool
    path: spec.virtualMachineTemplate.spec.template.spec
    replicas: spec.replicas
    unchecked: the node labels and devices that KubeVirt requires for a virtual machine
    leave: >-
      a virtual machine needs nodes that offer virtualization, and moves only when it is restarted or migrated; if the
      pool can run it, a row of your own in podSpecs places it
