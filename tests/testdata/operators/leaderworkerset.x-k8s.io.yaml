apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: pairs
  annotations:
    test/parts: >-
      spec.leaderWorkerTemplate.leaderTemplate.spec=moves:3, spec.leaderWorkerTemplate.workerTemplate.spec=moves:3
spec:
  replicas: 3
  leaderWorkerTemplate:
    size: 2
    leaderTemplate: {spec: {containers: [{name: main, image: example.com/main}]}}
    workerTemplate: {spec: {containers: [{name: main, image: example.com/main}]}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: alike
  annotations:
    test/parts: "spec.leaderWorkerTemplate.workerTemplate.spec=moves:8"
spec:
  replicas: 2
  leaderWorkerTemplate: {size: 4, workerTemplate: {spec: {containers: [{name: main, image: example.com/main}]}}}
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: alone
  annotations:
    test/parts: >-
      spec.leaderWorkerTemplate.leaderTemplate.spec=moves:2, spec.leaderWorkerTemplate.workerTemplate.spec=moves:0
spec:
  replicas: 2
  leaderWorkerTemplate:
    leaderTemplate: {spec: {containers: [{name: main, image: example.com/main}]}}
    workerTemplate: {spec: {containers: [{name: main, image: example.com/main}]}}
