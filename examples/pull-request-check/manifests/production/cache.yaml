apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
  namespace: shop
spec:
  template:
    spec:
      nodeSelector:
        disk: nvme
