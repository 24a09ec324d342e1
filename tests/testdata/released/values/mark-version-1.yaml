# placement.fn/undo: {version: 1, added: 5c0dd670 f030859f, filled: 2bbde90a}
# placement.fn/undo: {in: "", key: nodeSelector, was: {node-role.kubernetes.io/master: ''}, before: tolerations}
# placement.fn/undo: {lines: 7b130ce3, count: 1, edits: [{at: 36, put: '  # beside etcd'}]}
replicas: 2
tolerations:
- key: dedicated
  operator: Equal
  value: controllers
  effect: NoSchedule
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 100
      preference:
        matchExpressions:
        - key: dedicated
          operator: In
          values:
          - controllers
