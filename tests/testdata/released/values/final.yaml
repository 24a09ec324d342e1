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
# placement.fn/final: 92e8bde369e2
