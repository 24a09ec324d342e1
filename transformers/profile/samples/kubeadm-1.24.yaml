- name: control-plane
  count: 3
  labels: {node-role.kubernetes.io/control-plane: ""}
  taints: ["node-role.kubernetes.io/master:NoSchedule", "node-role.kubernetes.io/control-plane:NoSchedule"]
- {name: worker, count: 2}
