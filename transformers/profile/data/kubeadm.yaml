name: kubeadm
summary: kubeadm from 1.20, with or without workers
note: >-
  Management clusters often have only a control plane, so the whole bundle may run there. Set `agents` and `others` to
  `keep` to prevent that.
source: kubernetes/enhancements, KEP-2067
poolSelector: node-role.kubernetes.io/control-plane
poolTaints:
- node-role.kubernetes.io/control-plane:NoSchedule
- node-role.kubernetes.io/master:NoSchedule
stances:
  agents: allow
  others: allow
samples: [kubeadm, kubeadm-1.23, kubeadm-1.24, kubeadm-no-workers]
