- name: control-plane
  count: 3
  labels: {node-role.kubernetes.io/control-plane: ""}
  taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]
