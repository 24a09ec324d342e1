apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: report
  annotations:
    test/parts: >-
      spec=moves:1, spec.templateDefaults=moves:1, spec.templates[1]=moves:1,
      spec.templates[2].dag.tasks[0].inline=moves:1, spec.templates[3].steps[0][0].inline=moves:1
spec:
  entrypoint: all
  templateDefaults: {nodeSelector: {kubernetes.io/os: linux}}
  templates:
  - {name: plain, container: {image: example.com/step}}
  - {name: picky, tolerations: [{key: slow-disk, operator: Exists}], container: {image: example.com/step}}
  - {name: all, dag: {tasks: [{name: one, inline: {tolerations: [{key: slow-disk, operator: Exists}]}}]}}
  - {name: serial, steps: [[{name: two, inline: {tolerations: [{key: slow-disk, operator: Exists}]}}]]}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: by-reference
  annotations:
    test/parts: "spec=left:1"
spec: {workflowTemplateRef: {name: report}}
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: report
  annotations:
    test/parts: >-
      spec=moves:1, spec.templateDefaults=moves:1, spec.templates[1]=moves:1,
      spec.templates[2].dag.tasks[0].inline=moves:1, spec.templates[3].steps[0][0].inline=moves:1
spec:
  entrypoint: all
  templateDefaults: {nodeSelector: {kubernetes.io/os: linux}}
  templates:
  - {name: plain, container: {image: example.com/step}}
  - {name: picky, tolerations: [{key: slow-disk, operator: Exists}], container: {image: example.com/step}}
  - {name: all, dag: {tasks: [{name: one, inline: {tolerations: [{key: slow-disk, operator: Exists}]}}]}}
  - {name: serial, steps: [[{name: two, inline: {tolerations: [{key: slow-disk, operator: Exists}]}}]]}
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: report
  annotations:
    test/parts: >-
      spec.workflowSpec=moves:1, spec.workflowSpec.templateDefaults=moves:1, spec.workflowSpec.templates[1]=moves:1,
      spec.workflowSpec.templates[2].dag.tasks[0].inline=moves:1,
      spec.workflowSpec.templates[3].steps[0][0].inline=moves:1
spec:
  schedules: [0 3 * * *]
  workflowSpec:
    entrypoint: all
    templateDefaults: {nodeSelector: {kubernetes.io/os: linux}}
    templates:
    - {name: plain, container: {image: example.com/step}}
    - {name: picky, tolerations: [{key: slow-disk, operator: Exists}], container: {image: example.com/step}}
    - {name: all, dag: {tasks: [{name: one, inline: {tolerations: [{key: slow-disk, operator: Exists}]}}]}}
    - {name: serial, steps: [[{name: two, inline: {tolerations: [{key: slow-disk, operator: Exists}]}}]]}
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata:
  name: by-reference
  annotations:
    test/parts: "spec.workflowSpec=left:1"
spec: {schedules: [0 3 * * *], workflowSpec: {workflowTemplateRef: {name: report}}}
---
apiVersion: argoproj.io/v1alpha1
kind: ClusterWorkflowTemplate
metadata:
  name: shared
  annotations:
    test/parts: "spec=moves:1"
spec: {templates: [{name: plain, container: {image: example.com/step}}]}
---
apiVersion: argoproj.io/v1beta1
kind: ArgoCD
metadata:
  name: delivery
  annotations:
    test/parts: "spec.nodePlacement=moves:1"
spec: {ha: {enabled: false}}
---
apiVersion: argoproj.io/v1alpha1
kind: EventSource
metadata:
  name: hooks
  annotations:
    test/parts: "spec.template=moves:2"
spec: {replicas: 2}
---
apiVersion: argoproj.io/v1alpha1
kind: Sensor
metadata:
  name: on-push
  annotations:
    test/parts: "spec.template=moves:1"
spec: {triggers: []}
---
apiVersion: argoproj.io/v1alpha1
kind: EventBus
metadata:
  name: stream
  annotations:
    test/parts: "spec.jetstream=moves:3"
spec: {jetstream: {version: latest}}
---
apiVersion: argoproj.io/v1alpha1
kind: EventBus
metadata:
  name: native
  annotations:
    test/parts: "spec.nats.native=moves:5"
spec: {nats: {native: {replicas: 5}}}
---
apiVersion: argoproj.io/v1alpha1
kind: EventBus
metadata:
  name: remote
  annotations:
    test/parts: ""
spec: {nats: {exotic: {url: 'nats://bus.example.com'}}}
---
apiVersion: argoproj.io/v1alpha1
kind: EventBus
metadata:
  name: too-few
  annotations:
    test/parts: "spec.nats.native=moves:3"
spec: {nats: {native: {replicas: 1}}}
---
apiVersion: argoproj.io/v1beta1
kind: ArgoCD
metadata:
  name: highly-available
  annotations:
    test/parts: "spec.nodePlacement=moves:3"
spec: {ha: {enabled: true}}
---
apiVersion: argoproj.io/v1beta1
kind: ArgoCD
metadata:
  name: remote-redis
  annotations:
    test/parts: "spec.nodePlacement=moves:1"
spec: {ha: {enabled: true}, redis: {remote: "cache:6379"}}
