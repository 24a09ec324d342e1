apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: clicks
  annotations:
    test/parts: "spec.jobManager.podTemplate.spec=moves:2, spec.taskManager.podTemplate.spec=moves:1"
spec: {jobManager: {replicas: 2}, podTemplate: {spec: {containers: [{name: main, image: example.com/main}]}}}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: shared
  annotations:
    test/parts: "spec.podTemplate.spec=moves:3"
spec: {podTemplate: {spec: {tolerations: [{key: slow-disk, operator: Exists}]}}, taskManager: {replicas: 3}}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: both
  annotations:
    test/parts: "spec.podTemplate.spec=left:1"
spec:
  podTemplate: {spec: {tolerations: [{key: slow-disk, operator: Exists}]}}
  taskManager: {podTemplate: {spec: {tolerations: [{key: spot, value: 'yes'}]}}}
---
# It gains no spec.jobManager, which would bring it down to one job manager.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: standby
  annotations:
    test/parts: "spec.podTemplate.spec=moves:1"
spec: {flinkConfiguration: {kubernetes.jobmanager.replicas: "2"}}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: tasks-only
  annotations:
    test/parts: "spec.jobManager.podTemplate.spec=left:1, spec.taskManager.podTemplate.spec=moves:1"
spec: {taskManager: {podTemplate: {spec: {tolerations: [{key: spot, value: 'yes'}]}}}}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkBlueGreenDeployment
metadata:
  name: switched
  annotations:
    test/parts: "spec.template.spec.podTemplate.spec=left:1"
spec: {template: {spec: {image: example.com/main}}}
