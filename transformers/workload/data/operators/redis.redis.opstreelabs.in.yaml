- project: Redis Operator (OpsTree)
  podSpecs:
  # Leaders and followers run whether or not they have a section, and their pods carry the resource's own labels
  # (OT-CONTAINER-KIT/redis-operator, getRedisLabels). A role's resources come before the shared ones.
  - group: redis.redis.opstreelabs.in
    kind: RedisCluster
    part: leader
    path: spec.redisLeader
    when: spec.redisLeader.resources
    controller: StatefulSet
    replicas: spec.redisLeader.replicas|spec.clusterSize|3
    labels: metadata.labels
    addedLabels: app=$(name)-leader,redis_setup_type=cluster,role=leader
    resources: spec.redisLeader.resources
  - group: redis.redis.opstreelabs.in
    kind: RedisCluster
    part: leader
    path: spec.redisLeader
    controller: StatefulSet
    create: true
    replicas: spec.redisLeader.replicas|spec.clusterSize|3
    labels: metadata.labels
    addedLabels: app=$(name)-leader,redis_setup_type=cluster,role=leader
    resources: spec.kubernetesConfig.resources
  - group: redis.redis.opstreelabs.in
    kind: RedisCluster
    part: follower
    path: spec.redisFollower
    when: spec.redisFollower.resources
    controller: StatefulSet
    replicas: spec.redisFollower.replicas|spec.clusterSize|3
    labels: metadata.labels
    addedLabels: app=$(name)-follower,redis_setup_type=cluster,role=follower
    resources: spec.redisFollower.resources
  - group: redis.redis.opstreelabs.in
    kind: RedisCluster
    part: follower
    path: spec.redisFollower
    controller: StatefulSet
    create: true
    replicas: spec.redisFollower.replicas|spec.clusterSize|3
    labels: metadata.labels
    addedLabels: app=$(name)-follower,redis_setup_type=cluster,role=follower
    resources: spec.kubernetesConfig.resources

  # OT-CONTAINER-KIT/redis-operator api/redis, api/redisreplication and api/redissentinel, each in v1beta2
  - group: redis.redis.opstreelabs.in
    kind: Redis, RedisReplication
    path: spec
    controller: StatefulSet
    replicas: spec.clusterSize
    labels: metadata.labels
    resources: spec.kubernetesConfig.resources
  - group: redis.redis.opstreelabs.in
    kind: RedisSentinel
    path: spec
    replicas: spec.clusterSize|3
    labels: metadata.labels
    resources: spec.kubernetesConfig.resources

  # A replication's own sentinels inherit nothing from it (OT-CONTAINER-KIT/redis-operator
  # internal/controller/redisreplication, buildSentinelPodTemplate).
  - group: redis.redis.opstreelabs.in
    kind: RedisReplication
    part: sentinel
    path: spec.sentinel
    when: spec.sentinel.size, spec.sentinel.size!=0
    controller: StatefulSet
    replicas: spec.sentinel.size
    labels: metadata.labels
    resources: spec.sentinel.resources
