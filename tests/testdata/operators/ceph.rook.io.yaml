# placement.all must not gain a toleration.
apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata:
  name: disks
  annotations:
    test/parts: "spec.placement.mgr=moves:2, spec.placement.mon=left:5, spec.placement.osd=left:1"
spec:
  mon: {count: 5}
  mgr: {count: 2}
  storage: {useAllNodes: true, useAllDevices: true}
  placement:
    all:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]
      tolerations: [{key: slow-disk, operator: Exists}]
---
apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata:
  name: volumes
  annotations:
    test/parts: >-
      spec.placement.mgr=moves:1, spec.placement.mon=left:3, spec.placement.arbiter=left:1, spec.placement.osd=left:1,
      spec.placement.prepareosd=left:1, spec.placement.cleanup=left:1,
      spec.storage.storageClassDeviceSets[0].placement=left:6,
      spec.storage.storageClassDeviceSets[0].preparePlacement=left:1
spec:
  mgr: {allowMultiplePerNode: true}
  placement:
    arbiter: {tolerations: [{key: slow-disk, operator: Exists}]}
    prepareosd: {tolerations: [{key: slow-disk, operator: Exists}]}
    cleanup: {tolerations: [{key: slow-disk, operator: Exists}]}
  storage:
    storageClassDeviceSets:
    - {name: fast, count: 6, preparePlacement: {tolerations: [{key: slow-disk, operator: Exists}]}}
---
apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata:
  name: elsewhere
  annotations:
    test/parts: ""
spec: {external: {enable: true}}
---
apiVersion: ceph.rook.io/v1
kind: CephFilesystem
metadata:
  name: homes
  annotations:
    test/parts: "spec.metadataServer.placement=moves:4"
spec: {metadataServer: {activeCount: 2, activeStandby: true}}
---
apiVersion: ceph.rook.io/v1
kind: CephObjectStore
metadata:
  name: media
  annotations:
    test/parts: "spec.gateway.placement=moves:2"
spec: {gateway: {port: 8080, instances: 2}}
---
apiVersion: ceph.rook.io/v1
kind: CephObjectStore
metadata:
  name: remote
  annotations:
    test/parts: ""
spec: {gateway: {port: 8080, externalRgwEndpoints: [{hostname: s3.example.com}]}}
---
apiVersion: ceph.rook.io/v1
kind: CephNFS
metadata:
  name: exports
  annotations:
    test/parts: "spec.server.placement=moves:1"
spec: {server: {active: 1}}
---
apiVersion: ceph.rook.io/v1
kind: CephRBDMirror
metadata:
  name: blocks
  annotations:
    test/parts: "spec.placement=moves:2"
spec: {count: 2}
---
apiVersion: ceph.rook.io/v1
kind: CephFilesystemMirror
metadata:
  name: files
  annotations:
    test/parts: "spec.placement=moves:1"
spec: {}
---
apiVersion: ceph.rook.io/v1
kind: CephBlockPool
metadata:
  name: fast
  annotations:
    test/parts: ""
spec: {replicated: {size: 3}}
---
apiVersion: ceph.rook.io/v1
kind: CephFilesystem
metadata:
  name: no-standby
  annotations:
    test/parts: "spec.metadataServer.placement=moves:2"
spec: {metadataServer: {activeCount: 2}}
