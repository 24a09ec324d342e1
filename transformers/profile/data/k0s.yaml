name: k0s
summary: k0s, whose controllers may not be nodes
note: >-
  A k0s controller is a node only with `--enable-worker` or `--single`, so a pin becomes a preference. A pinned
  DaemonSet stays pinned.
source: k0sproject/k0s, cmd/controller/controller.go and pkg/component/controller/noderole.go
poolSelector: node-role.kubernetes.io/control-plane
poolTaints:
- node-role.kubernetes.io/control-plane:NoSchedule
- node-role.kubernetes.io/master:NoSchedule
stances:
  pinned: prefer
samples: [k0s, k0s-enable-worker, k0s-1.32-enable-worker, k0s-single]
