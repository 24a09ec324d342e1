- name: control-plane
  count: 3
  labels: {node.kubernetes.io/microk8s-controlplane: microk8s-controlplane}
- name: worker
  count: 1
  labels: {node.kubernetes.io/microk8s-worker: microk8s-worker}
