- name: control-plane
  count: 3
  labels: {node-role.kubernetes.io/control-plane: "true", node.k0sproject.io/role: control-plane}
  taints: ["node-role.kubernetes.io/master:NoSchedule"]
- {name: worker, count: 2}
