apiVersion: minio.min.io/v2
kind: Tenant
metadata:
  name: blobs
  annotations:
    test/parts: "spec.pools[0]=moves:4"
spec: {pools: [{name: first, servers: 4, volumesPerServer: 2}]}
---
apiVersion: minio.min.io/v2
kind: Tenant
metadata:
  name: sealed
  annotations:
    test/parts: "spec.pools[0]=moves:1, spec.kes=moves:2"
spec: {pools: [{name: first, servers: 1}], kes: {replicas: 2}}
---
apiVersion: minio.min.io/v2
kind: Tenant
metadata:
  name: by-default
  annotations:
    test/parts: "spec.kes=moves:2"
spec: {kes: {}}
