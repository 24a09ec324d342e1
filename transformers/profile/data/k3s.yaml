name: k3s
summary: k3s, and RKE2 installed on its own
note: Servers have no taint unless you give them one.
source: k3s-io/k3s, threads 3998 and 12395
poolSelector: node-role.kubernetes.io/control-plane
poolTaints:
- node-role.kubernetes.io/control-plane:NoSchedule
samples: [k3s]
