name: kind
summary: kind, with one node or several
note: A one-node cluster has no workers and no room to spread, so both rules become preferences.
source: kubernetes-sigs/kind, pkg/cluster/internal/create/actions/kubeadminit/init.go
poolSelector: node-role.kubernetes.io/control-plane
poolTaints:
- node-role.kubernetes.io/control-plane:NoSchedule
- node-role.kubernetes.io/master:NoSchedule
stances:
  workerOnly: avoid
spread: soften
samples: [kind-single, kind-multi]
