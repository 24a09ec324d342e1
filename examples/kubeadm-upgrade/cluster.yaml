# What `set-placement snapshot` would hold, cut down to what matters here.
apiVersion: v1
kind: Node
metadata:
  name: cp-1
  labels: {kubernetes.io/hostname: cp-1, node-role.kubernetes.io/master: "", node-role.kubernetes.io/control-plane: ""}
spec:
  taints: [{key: node-role.kubernetes.io/master, effect: NoSchedule}]
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {kubernetes.io/hostname: worker-1, kubernetes.io/os: linux}
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Pod
metadata:
  name: disk-controller-7c9d-a
  namespace: storage
  labels: {app: disk-controller, pod-template-hash: 7c9d}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: disk-controller-7c9d}]
spec:
  nodeName: cp-1
  nodeSelector: {node-role.kubernetes.io/master: ""}
  tolerations: [{key: node-role.kubernetes.io/master, operator: Exists}]
  containers: [{name: main, resources: {requests: {cpu: 100m}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-7c9d-a
  namespace: shop
  labels: {app: web, pod-template-hash: 7c9d}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7c9d}]
spec:
  nodeName: worker-1
  containers: [{name: main, resources: {requests: {cpu: 100m}}}]
