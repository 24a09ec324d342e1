name: dedicated-controller-pool
summary: labelled and tainted workers that run the controllers
note: >-
  Everything but agents and worker-only workloads moves to the pool; with `others` set to `keep`, only pinned
  workloads do. A kubelet can give itself the label `dedicated`. If the pool holds credentials, select it by a label
  under `node-restriction.kubernetes.io/`, which a kubelet cannot set.
source: kubernetes.io, Assigning Pods to Nodes (node isolation)
poolSelector: dedicated=controllers
poolTaints:
- dedicated=controllers:NoSchedule
stances:
  pinned: require
  pinnedDaemons: require
  agents: allow
  others: require
samples: [dedicated, dedicated-k0s]
