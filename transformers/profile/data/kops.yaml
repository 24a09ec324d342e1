name: kops
summary: kOps
source: kubernetes/kops, pkg/nodelabels/builder.go
poolSelector: node-role.kubernetes.io/control-plane
poolTaints:
- node-role.kubernetes.io/control-plane:NoSchedule
samples: [kops]
