apiVersion: triggers.tekton.dev/v1beta1
kind: EventListener
metadata:
  name: pushes
  annotations:
    test/parts: "spec.resources.kubernetesResource.spec.template.spec=moves:1"
spec: {triggers: [{triggerRef: push}]}
---
apiVersion: triggers.tekton.dev/v1beta1
kind: EventListener
metadata:
  name: on-arm
  annotations:
    test/parts: "spec.resources.kubernetesResource.spec.template.spec=moves:2"
spec:
  resources:
    kubernetesResource:
      replicas: 2
      spec:
        template:
          spec:
            affinity:
              nodeAffinity:
                preferredDuringSchedulingIgnoredDuringExecution:
                - {weight: 1, preference: {matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]}}
---
apiVersion: triggers.tekton.dev/v1beta1
kind: EventListener
metadata:
  name: serverless
  annotations:
    test/parts: "spec.resources.customResource=left:1"
spec:
  resources:
    customResource: {apiVersion: serving.knative.dev/v1, kind: Service}
---
apiVersion: triggers.tekton.dev/v1beta1
kind: TriggerTemplate
metadata:
  name: runs
  annotations:
    test/parts: "spec.resourcetemplates[0].spec.podTemplate=moves:1, spec.resourcetemplates[1].spec.taskRunTemplate.podTemplate=moves:1, spec.resourcetemplates[1].spec.taskRunSpecs[0].podTemplate=moves:1, spec.resourcetemplates[2].spec.podTemplate=moves:1"
spec:
  resourcetemplates:
  - {apiVersion: tekton.dev/v1, kind: TaskRun, spec: {taskRef: {name: lint}}}
  - apiVersion: tekton.dev/v1
    kind: PipelineRun
    spec:
      pipelineRef: {name: build}
      taskRunSpecs: [{pipelineTaskName: compile, podTemplate: {nodeSelector: {kubernetes.io/os: linux}}}]
  - {apiVersion: tekton.dev/v1beta1, kind: PipelineRun, spec: {pipelineRef: {name: build}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, spec: {storageClassName: fast}}
---
apiVersion: triggers.tekton.dev/v1beta1
kind: TriggerTemplate
metadata:
  name: other-spelling
  annotations:
    test/parts: "spec.resourceTemplates[0].spec.podTemplate=moves:1"
spec: {resourceTemplates: [{apiVersion: tekton.dev/v1, kind: TaskRun, spec: {taskRef: {name: lint}}}]}
