apiVersion: placement.fn/v1
kind: SetPlacement
metadata:
  name: production
profile: dedicated-controller-pool
destination:
  match: ["**/clusters/production"]
---
apiVersion: placement.fn/v1
kind: SetPlacement
metadata:
  name: staging
profile: dedicated-controller-pool
poolSelector: pool=shared
poolTaints: ["pool=shared:NoSchedule"]
destination:
  match: ["**/clusters/staging"]
