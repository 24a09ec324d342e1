apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: events
  annotations:
    test/parts: >-
      spec.entityOperator.template.pod=moves:1, spec.cruiseControl.template.pod=moves:1,
      spec.kafkaExporter.template.pod=moves:1
spec: {kafka: {listeners: []}, entityOperator: {topicOperator: {}}, cruiseControl: {}, kafkaExporter: {}}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: events-brokers
  labels: {strimzi.io/cluster: events}
  annotations:
    test/parts: "spec.template.pod=moves:3"
spec: {replicas: 3, roles: [broker]}
---
# An entity operator that holds no operator makes no pod.
apiVersion: kafka.strimzi.io/v1
kind: Kafka
metadata:
  name: audit
  annotations:
    test/parts: "spec.kafka.template.pod=moves:0"
spec: {kafka: {template: {pod: {priorityClassName: high}}}, entityOperator: {}}
---
# A template here would hide the Kafka's.
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: audit-inherits
  labels: {strimzi.io/cluster: audit}
  annotations:
    test/parts: spec.template.pod=moves:3
spec: {replicas: 3, roles: [broker]}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: audit-own
  labels: {strimzi.io/cluster: audit}
  annotations:
    test/parts: "spec.template.pod=moves:2"
spec: {replicas: 2, roles: [controller], template: {pod: {tolerations: [{key: slow-disk, operator: Exists}]}}}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata:
  name: classic
  annotations:
    test/parts: "spec.kafka.template.pod=moves:3, spec.zookeeper.template.pod=moves:5"
spec: {kafka: {replicas: 3}, zookeeper: {replicas: 5}}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: sinks
  annotations:
    test/parts: "spec.template.pod=moves:2, spec.template.buildPod=moves:1"
spec: {replicas: 2, build: {plugins: []}}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: prebuilt
  annotations:
    test/parts: "spec.template.pod=moves:1"
spec: {replicas: 1}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaMirrorMaker2
metadata:
  name: copy
  annotations:
    test/parts: "spec.template.pod=moves:2"
spec: {replicas: 2}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaBridge
metadata:
  name: http
  annotations:
    test/parts: "spec.template.pod=moves:1"
spec: {replicas: 1}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: clicks
  annotations:
    test/parts: ""
spec: {partitions: 6}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: by-default
  annotations:
    test/parts: "spec.template.pod=moves:3"
spec: {}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaMirrorMaker2
metadata:
  name: by-default
  annotations:
    test/parts: "spec.template.pod=moves:3"
spec: {}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata:
  name: without-its-kafka
  annotations:
    test/parts: "spec.template.pod=left:3"
spec: {replicas: 3}
