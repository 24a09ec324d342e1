apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: disks
  namespace: storage
spec:
  interval: 1h
  chart:
    spec:
      chart: ./charts/disks
      sourceRef: {kind: GitRepository, name: platform}
