controller:
  replicas: 1
  runOnControlPlane: false
  nodeSelector: {}
  affinity: {}
  tolerations:
  - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
node:
  nodeSelector: {}
  tolerations: []
