- project: Percona Operator for MongoDB
  podSpecs:
  # affinity.advanced replaces the operator's required anti-affinity, so it is edited only where it exists
  # (percona/percona-server-mongodb-operator pkg/psmdb/statefulset.go, and reconcileAffinityOpts for the default). The
  # parts and their switches are those of its deploy/cr.yaml.
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    path: spec.replsets
    when: spec.replsets.affinity.advanced
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.replsets.size
    labels: spec.replsets.labels
    resources: spec.replsets.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    path: spec.replsets
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.replsets.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.replsets.size
    labels: spec.replsets.labels
    resources: spec.replsets.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: nonvoting
    path: spec.replsets.nonvoting
    when: spec.replsets.nonvoting.enabled=true, spec.replsets.nonvoting.affinity.advanced
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.replsets.nonvoting.size
    labels: spec.replsets.nonvoting.labels
    resources: spec.replsets.nonvoting.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: nonvoting
    path: spec.replsets.nonvoting
    when: spec.replsets.nonvoting.enabled=true
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.replsets.nonvoting.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.replsets.nonvoting.size
    labels: spec.replsets.nonvoting.labels
    resources: spec.replsets.nonvoting.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: hidden
    path: spec.replsets.hidden
    when: spec.replsets.hidden.enabled=true, spec.replsets.hidden.affinity.advanced
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.replsets.hidden.size
    labels: spec.replsets.hidden.labels
    resources: spec.replsets.hidden.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: hidden
    path: spec.replsets.hidden
    when: spec.replsets.hidden.enabled=true
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.replsets.hidden.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.replsets.hidden.size
    labels: spec.replsets.hidden.labels
    resources: spec.replsets.hidden.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: arbiter
    path: spec.replsets.arbiter
    when: spec.replsets.arbiter.enabled=true, spec.replsets.arbiter.affinity.advanced
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.replsets.arbiter.size
    labels: spec.replsets.arbiter.labels
    resources: spec.replsets.arbiter.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: arbiter
    path: spec.replsets.arbiter
    when: spec.replsets.arbiter.enabled=true
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.replsets.arbiter.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.replsets.arbiter.size
    labels: spec.replsets.arbiter.labels
    resources: spec.replsets.arbiter.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: configsvr
    path: spec.sharding.configsvrReplSet
    when: spec.sharding.enabled=true, spec.sharding.configsvrReplSet.affinity.advanced
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.sharding.configsvrReplSet.size
    labels: spec.sharding.configsvrReplSet.labels
    resources: spec.sharding.configsvrReplSet.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: configsvr
    path: spec.sharding.configsvrReplSet
    when: spec.sharding.enabled=true
    controller: StatefulSet
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.sharding.configsvrReplSet.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.sharding.configsvrReplSet.size
    labels: spec.sharding.configsvrReplSet.labels
    resources: spec.sharding.configsvrReplSet.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: mongos
    path: spec.sharding.mongos
    when: spec.sharding.enabled=true, spec.sharding.mongos.affinity.advanced
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
      affinity: affinity.advanced
    replicas: spec.sharding.mongos.size
    labels: spec.sharding.mongos.labels
    resources: spec.sharding.mongos.resources
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    part: mongos
    path: spec.sharding.mongos
    when: spec.sharding.enabled=true
    fields:
      nodeSelector: nodeSelector
      tolerations: tolerations
      topologySpreadConstraints: topologySpreadConstraints
    apart: spec.sharding.mongos.affinity.antiAffinityTopologyKey|kubernetes.io/hostname
    replicas: spec.sharding.mongos.size
    labels: spec.sharding.mongos.labels
    resources: spec.sharding.mongos.resources
