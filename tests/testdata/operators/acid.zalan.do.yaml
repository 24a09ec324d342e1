apiVersion: acid.zalan.do/v1
kind: postgresql
metadata:
  name: shop-ledger
  annotations:
    test/parts: "spec=moves:3"
spec: {teamId: shop, numberOfInstances: 3, volume: {size: 5Gi}, postgresql: {version: '17'}}
---
apiVersion: acid.zalan.do/v1
kind: postgresql
metadata:
  name: shop-dumped
  annotations:
    test/parts: "spec=moves:1, spec.logicalBackup=left:1"
spec: {numberOfInstances: 1, enableLogicalBackup: true}
