name: kubespray
summary: Kubespray, also while the master taint is being replaced
note: Set `dropMaster` once no node has the master taint.
source: kubernetes-sigs/kubespray, roles/kubernetes/control-plane/templates
poolSelector: node-role.kubernetes.io/control-plane
poolTaints:
- node-role.kubernetes.io/control-plane:NoSchedule
- node-role.kubernetes.io/master:NoSchedule
samples: [kubeadm, kubespray-upgrading]
