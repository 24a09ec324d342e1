apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: disks
  namespace: storage
spec:
  values:
    tolerations:
    - key: CriticalAddonsOnly
      operator: Exists
