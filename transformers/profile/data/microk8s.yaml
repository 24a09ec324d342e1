name: microk8s
summary: MicroK8s, which has no node-role labels
source: canonical/microk8s, microk8s-resources/default-args/kubelet
poolSelector: node.kubernetes.io/microk8s-controlplane
stances:
  workerOnly: avoid
samples: [microk8s]
