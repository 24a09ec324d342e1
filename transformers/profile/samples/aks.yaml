- name: system
  count: 3
  labels: {kubernetes.azure.com/mode: system}
  taints: ["CriticalAddonsOnly=true:NoSchedule"]
- name: worker
  count: 2
  labels: {kubernetes.azure.com/mode: user}
