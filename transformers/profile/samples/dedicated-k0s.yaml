- name: pool
  count: 3
  labels: {dedicated: controllers}
  taints: ["dedicated=controllers:NoSchedule"]
- {name: worker, count: 2}
