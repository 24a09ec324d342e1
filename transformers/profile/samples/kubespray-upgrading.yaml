- name: old
  count: 1
  labels: {node-role.kubernetes.io/control-plane: ""}
  taints: ["node-role.kubernetes.io/master:NoSchedule"]
- name: both
  count: 1
  labels: {node-role.kubernetes.io/control-plane: ""}
  taints: ["node-role.kubernetes.io/master:NoSchedule", "node-role.kubernetes.io/control-plane:NoSchedule"]
- name: new
  count: 1
  labels: {node-role.kubernetes.io/control-plane: ""}
  taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]
- {name: worker, count: 2}
