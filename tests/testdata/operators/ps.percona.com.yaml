apiVersion: ps.percona.com/v1
kind: PerconaServerMySQL
metadata:
  name: billing
  annotations:
    test/parts: "spec.mysql=moves:3, spec.proxy.haproxy=moves:2, spec.orchestrator=moves:3"
spec:
  mysql: {size: 3}
  proxy: {haproxy: {enabled: true, size: 2}, router: {enabled: false}}
  orchestrator: {enabled: true, size: 3}
---
apiVersion: ps.percona.com/v1
kind: PerconaServerMySQL
metadata:
  name: billing-routed
  annotations:
    test/parts: "spec.mysql=moves:3, spec.proxy.router=moves:2"
spec: {mysql: {size: 3}, proxy: {router: {enabled: true, size: 2}}}
---
apiVersion: ps.percona.com/v1
kind: PerconaServerMySQL
metadata:
  name: advanced
  annotations:
    test/parts: "spec.mysql=moves:3, spec.proxy.haproxy=moves:2, spec.orchestrator=moves:3"
spec:
  mysql:
    size: 3
    affinity:
      advanced:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]
  proxy:
    haproxy:
      enabled: True
      size: 2
      affinity:
        advanced:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]
    router: {enabled: false}
  orchestrator:
    enabled: True
    size: 3
    affinity:
      advanced:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]
---
apiVersion: ps.percona.com/v1
kind: PerconaServerMySQL
metadata:
  name: advanced-routed
  annotations:
    test/parts: "spec.mysql=moves:3, spec.proxy.router=moves:2"
spec:
  mysql: {size: 3}
  proxy:
    router:
      enabled: True
      size: 2
      affinity:
        advanced:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]
---
apiVersion: ps.percona.com/v1
kind: PerconaServerMySQL
metadata:
  name: backed-up
  annotations:
    test/parts: "spec.mysql=moves:1, spec.backup.storages.offsite=moves:1, spec.backup.pitr.binlogServer=moves:1"
spec: {mysql: {size: 1}, backup: {storages: {offsite: {type: s3}}, pitr: {enabled: true, binlogServer: {size: 2}}}}
---
apiVersion: ps.percona.com/v1
kind: PerconaServerMySQL
metadata:
  name: grouped
  annotations:
    test/parts: "spec.mysql=moves:3"
spec: {mysql: {clusterType: group-replication, size: 3}, orchestrator: {enabled: true, size: 3}}
