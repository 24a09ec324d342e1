- name: control-plane
  count: 3
  labels: {node-role.kubernetes.io/control-plane: "", node-role.kubernetes.io/master: ""}
  taints: ["node-role.kubernetes.io/master:NoSchedule"]
- name: infra
  count: 3
  labels: {node-role.kubernetes.io/infra: "", node-role.kubernetes.io/worker: ""}
  taints: ["node-role.kubernetes.io/infra=reserved:NoSchedule", "node-role.kubernetes.io/infra=reserved:NoExecute"]
- name: worker
  count: 2
  labels: {node-role.kubernetes.io/worker: ""}
