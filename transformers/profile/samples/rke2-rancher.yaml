- name: control-plane
  count: 3
  labels: {node-role.kubernetes.io/control-plane: "true", node-role.kubernetes.io/etcd: "true"}
  taints: ["node-role.kubernetes.io/control-plane:NoSchedule", "node-role.kubernetes.io/etcd:NoExecute"]
- name: worker
  count: 2
  labels: {node-role.kubernetes.io/worker: "true"}
