name: rke2
summary: RKE2, on its own or made by Rancher
source: rancher/rancher, pkg/capr/planner/config.go; rancher/rke2-docs, docs/install/ha.md
poolSelector: node-role.kubernetes.io/control-plane
poolTaints:
- node-role.kubernetes.io/control-plane:NoSchedule
- node-role.kubernetes.io/etcd:NoExecute
- CriticalAddonsOnly:NoExecute
samples: [k3s, rke2-rancher, rke2-tainted]
