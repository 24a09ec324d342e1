# What `kubectl get nodes -o yaml` prints, cut down to what matters here.
apiVersion: v1
kind: Node
metadata:
  name: minikube
  labels: {kubernetes.io/hostname: minikube, node-role.kubernetes.io/control-plane: ""}
status:
  allocatable: {cpu: 2, memory: 4Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata:
  name: minikube-m02
  labels: {kubernetes.io/hostname: minikube-m02, dedicated: database}
spec:
  taints:
  - {key: dedicated, value: database, effect: NoSchedule}
status:
  allocatable: {cpu: 2, memory: 4Gi, pods: 110}
