- name: control-plane
  count: 3
  labels: {node-role.kubernetes.io/control-plane: "true", node-role.kubernetes.io/etcd: "true"}
- {name: worker, count: 2}
