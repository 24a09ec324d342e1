apiVersion: csi.ceph.io/v1
kind: OperatorConfig
metadata:
  name: drivers
  annotations:
    test/parts: "spec.driverSpecDefaults.nodePlugin=agent, spec.driverSpecDefaults.controllerPlugin=moves:1"
spec: {driverSpecDefaults: {fsGroupPolicy: None}}
---
# Fields here would hide the OperatorConfig's.
apiVersion: csi.ceph.io/v1
kind: Driver
metadata:
  name: a.rbd.csi.ceph.com
  annotations:
    test/parts: ""
spec: {nodePlugin: {}, controllerPlugin: {}}
---
apiVersion: csi.ceph.io/v1
kind: Driver
metadata:
  name: b.rbd.csi.ceph.com
  annotations:
    test/parts: "spec.nodePlugin=agent, spec.controllerPlugin=moves:1"
spec:
  nodePlugin: {tolerations: [{key: slow-disk, operator: Exists}]}
  controllerPlugin: {replicas: 1, tolerations: [{key: slow-disk, operator: Exists}]}
