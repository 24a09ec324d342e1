- name: control-plane
  count: 1
  labels: {node-role.kubernetes.io/control-plane: ""}
