- name: control-plane
  count: 3
  labels: {node-role.kubernetes.io/control-plane: "", node-role.kubernetes.io/master: ""}
  taints: ["node-role.kubernetes.io/master:NoSchedule"]
- {name: worker, count: 2}
