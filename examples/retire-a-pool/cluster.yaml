# What `set-placement snapshot` would hold, cut down to what matters here.
apiVersion: v1
kind: Node
metadata:
  name: old-1
  labels: {kubernetes.io/hostname: old-1, pool: old}
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: old-2
  labels: {kubernetes.io/hostname: old-2, pool: old}
status:
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: new-1
  labels: {kubernetes.io/hostname: new-1, pool: new}
status:
  allocatable: {cpu: 8, memory: 16Gi, pods: 110}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-7c9d-a
  namespace: shop
  labels: {app: web, pod-template-hash: 7c9d}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7c9d}]
spec:
  nodeName: old-1
  containers: [{name: main, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-7c9d-b
  namespace: shop
  labels: {app: web, pod-template-hash: 7c9d}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-7c9d}]
spec:
  nodeName: old-2
  containers: [{name: main, resources: {requests: {cpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: reports-7c9d-a
  namespace: shop
  labels: {app: reports, pod-template-hash: 7c9d}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: reports-7c9d}]
spec:
  nodeName: old-1
  nodeSelector: {pool: old}
  containers: [{name: main, resources: {requests: {cpu: 100m}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  namespace: shop
  labels: {app: db}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db}]
spec:
  nodeName: old-2
  containers: [{name: main, resources: {requests: {cpu: 2}}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: web}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db, namespace: shop}
spec:
  minAvailable: 1
  selector: {matchLabels: {app: db}}
