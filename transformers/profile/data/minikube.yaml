name: minikube
summary: minikube, whose control plane has no taint
source: kubernetes/minikube, pkg/minikube/bootstrapper/kubeadm/kubeadm.go
poolSelector: node-role.kubernetes.io/control-plane
stances:
  workerOnly: avoid
spread: soften
samples: [kind-single]
