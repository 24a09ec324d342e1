apiVersion: redis.redis.opstreelabs.in/v1beta2
kind: RedisCluster
metadata:
  name: sessions
  annotations:
    test/parts: "spec.redisLeader=moves:4, spec.redisFollower=moves:4"
spec: {clusterSize: 4, kubernetesConfig: {image: example.com/redis}}
---
apiVersion: redis.redis.opstreelabs.in/v1beta2
kind: RedisCluster
metadata:
  name: sized
  annotations:
    test/parts: "spec.redisLeader=moves:3, spec.redisFollower=moves:6"
spec:
  clusterSize: 3
  redisLeader: {resources: {requests: {cpu: '1'}}}
  redisFollower: {replicas: 6, resources: {requests: {cpu: 500m}}}
  kubernetesConfig: {image: example.com/redis}
---
apiVersion: redis.redis.opstreelabs.in/v1beta2
kind: Redis
metadata:
  name: cache
  annotations:
    test/parts: "spec=moves:1"
spec: {kubernetesConfig: {image: example.com/redis}}
---
apiVersion: redis.redis.opstreelabs.in/v1beta2
kind: RedisReplication
metadata:
  name: queue
  annotations:
    test/parts: "spec=moves:2"
spec: {clusterSize: 2, kubernetesConfig: {image: example.com/redis}}
---
apiVersion: redis.redis.opstreelabs.in/v1beta2
kind: RedisSentinel
metadata:
  name: watch
  annotations:
    test/parts: "spec=moves:3"
spec: {kubernetesConfig: {image: example.com/redis}}
---
apiVersion: redis.redis.opstreelabs.in/v1beta2
kind: RedisReplication
metadata:
  name: watched
  annotations:
    test/parts: "spec=moves:2, spec.sentinel=moves:3"
spec: {clusterSize: 2, sentinel: {size: 3}}
