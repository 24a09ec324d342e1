apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata:
  name: tune
  annotations:
    test/parts: "spec.template.spec.replicatedJobs[0].template.spec.template.spec=moves:1"
spec:
  template:
    spec:
      replicatedJobs:
      - {name: node, template: {spec: {template: {spec: {containers: [{name: main, image: example.com/main}]}}}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata:
  name: tune
  annotations:
    test/parts: "spec.template.spec.replicatedJobs[0].template.spec.template.spec=moves:1"
spec:
  template:
    spec:
      replicatedJobs:
      - {name: node, template: {spec: {template: {spec: {containers: [{name: main, image: example.com/main}]}}}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata:
  name: wide
  annotations:
    test/parts: >-
      spec.template.spec.replicatedJobs[0].template.spec.template.spec=moves:1,
      spec.template.spec.replicatedJobs[1].template.spec.template.spec=moves:4
spec:
  mlPolicy: {numNodes: 4}
  template:
    spec:
      replicatedJobs:
      - {name: fetch, template: {spec: {template: {spec: {containers: [{name: main, image: example.com/main}]}}}}}
      - {name: node, template: {spec: {template: {spec: {containers: [{name: main, image: example.com/main}]}}}}}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: plain
  annotations:
    test/parts: "spec.runtimePatches=left:1"
spec: {runtimeRef: {name: tune}}
