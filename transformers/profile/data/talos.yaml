name: talos
summary: Talos Linux
note: The control plane has no taint if scheduling on it is allowed. The output is right then too.
source: siderolabs/talos, internal/app/machined/pkg/controllers/k8s/node_taint_spec.go
poolSelector: node-role.kubernetes.io/control-plane
poolTaints:
- node-role.kubernetes.io/control-plane:NoSchedule
samples: [talos]
