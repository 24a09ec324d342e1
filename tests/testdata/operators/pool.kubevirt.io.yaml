apiVersion: pool.kubevirt.io/v1beta1
kind: VirtualMachinePool
metadata:
  name: desktops
  annotations:
    test/parts: "spec.virtualMachineTemplate.spec.template.spec=left:3"
spec: {replicas: 3, virtualMachineTemplate: {spec: {template: {spec: {domain: {devices: {}}}}}}}
