apiVersion: pgv2.percona.com/v2
kind: PerconaPGCluster
metadata:
  name: stock
  annotations:
    test/parts: >-
      spec.instances[0]=moves:2, spec.instances[1]=moves:1, spec.proxy.pgBouncer=moves:2,
      spec.backups.pgbackrest.repoHost=moves:1, spec.backups.pgbackrest.jobs=moves:1
spec:
  postgresVersion: 17
  instances: [{name: a, replicas: 2}, {name: b}]
  proxy: {pgBouncer: {replicas: 2}}
  backups: {pgbackrest: {repos: [{name: repo1, volume: {}}]}}
---
apiVersion: pgv2.percona.com/v2
kind: PerconaPGCluster
metadata:
  name: restored
  annotations:
    test/parts: >-
      spec.instances[0]=moves:1, spec.backups.pgbackrest.repoHost=moves:1, spec.backups.pgbackrest.jobs=moves:1,
      spec.backups.pgbackrest.restore=moves:1, spec.dataSource.pgbackrest=moves:1
spec:
  instances: [{name: a}]
  dataSource: {pgbackrest: {stanza: db, repo: {name: repo1}}}
  backups: {pgbackrest: {repos: [{name: repo1, volume: {}}], restore: {enabled: true, repoName: repo1}}}
---
# It gains neither backups nor a proxy.
apiVersion: pgv2.percona.com/v2
kind: PerconaPGCluster
metadata:
  name: cloned
  annotations:
    test/parts: "spec.instances[0]=moves:1, spec.dataSource.postgresCluster=moves:1"
spec: {instances: [{name: a}], dataSource: {postgresCluster: {clusterName: stock, repoName: repo1}}}
---
apiVersion: pgv2.percona.com/v2
kind: PerconaPGCluster
metadata:
  name: tolerant
  annotations:
    test/parts: >-
      spec.instances[0]=moves:1, spec.backups.pgbackrest.repoHost=moves:1, spec.backups.pgbackrest.jobs=moves:1,
      spec.backups.pgbackrest.restore=left:1
spec:
  instances: [{name: a}]
  backups: {pgbackrest: {jobs: {tolerations: [{key: slow-disk, operator: Exists}]}, restore: {enabled: false}}}
---
apiVersion: pgv2.percona.com/v2
kind: PerconaPGCluster
metadata:
  name: adopted
  annotations:
    test/parts: "spec.instances[0]=moves:1, spec.logicalReplicas[0]=moves:1, spec.dataSource.volumes.pgDataVolume=left:1"
spec: {instances: [{name: a}], logicalReplicas: [{name: reports}], dataSource: {volumes: {pgDataVolume: {pvcName: old}}}}
---
apiVersion: pgv2.percona.com/v2
kind: PerconaPGCluster
metadata:
  name: snapshots
  annotations:
    test/parts: "spec.instances[0]=moves:1, spec.backups.volumeSnapshots.jobs=left:1"
spec: {instances: [{name: a}], backups: {volumeSnapshots: {className: fast}}}
---
apiVersion: pgv2.percona.com/v2
kind: PerconaPGUpgrade
metadata:
  name: next
  annotations:
    test/parts: "spec=moves:1"
spec: {postgresClusterName: stock, fromPostgresVersion: 17, toPostgresVersion: 18}
---
apiVersion: pgv2.percona.com/v2
kind: PerconaPGCluster
metadata:
  name: checked
  annotations:
    test/parts: "spec.instances[0]=moves:1, spec.proxy.pgBouncer=moves:1, spec.versionCheck=left:1"
spec: {crVersion: 2.7.0, instances: [{name: a}], proxy: {pgBouncer: {replicas: 1}}}
---
apiVersion: pgv2.percona.com/v2
kind: PerconaPGCluster
metadata:
  name: proxied-anyway
  annotations:
    test/parts: "spec.instances[0]=moves:1, spec.proxy.pgBouncer=left:1"
spec: {crVersion: 2.8.2, instances: [{name: a}]}
