- name: control-plane
  count: 3
  labels: {node-role.kubernetes.io/control-plane: ""}
  taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]
- name: pool
  count: 3
  labels: {dedicated: controllers}
  taints: ["dedicated=controllers:NoSchedule"]
- {name: worker, count: 2}
