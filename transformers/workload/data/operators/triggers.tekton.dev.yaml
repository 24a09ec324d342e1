- project: Tekton Triggers
  podSpecs:
  # The listener's Deployment takes these fields as they are, and has no placement of its own (tektoncd/triggers
  # pkg/reconciler/eventlistener/resources/deployment.go).
  - &listener
    group: triggers.tekton.dev
    kind: EventListener
    path: spec.resources.kubernetesResource.spec.template.spec
    when: >-
      spec.resources.kubernetesResource.spec.template.spec.affinity|spec.resources.kubernetesResource.spec.template.spec.topologySpreadConstraints
    replicas: spec.resources.kubernetesResource.replicas

  # The webhook of older releases rejects those two, so they are not brought in (tektoncd/triggers docs/eventlisteners.md).
  - <<: *listener
    when: "!spec.resources.customResource"
    fields: {nodeSelector: nodeSelector, tolerations: tolerations}
    create: true

  - group: triggers.tekton.dev
    kind: EventListener
    path: spec.resources.customResource
    leave: it runs as a resource of another kind, whose fields are not known; set the placement in it yourself

  # A template holds whole runs, which are placed as in tekton.dev.yaml (tektoncd/triggers docs/triggertemplates.md).
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: run
    path: spec.resourcetemplates.spec.podTemplate
    when: spec.resourcetemplates.kind=TaskRun
    controller: CronJob
    create: true
    within: spec.resourcetemplates.spec
    labels: spec.resourcetemplates.metadata.labels
    replaces: nodeSelector,affinity,tolerations
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: run
    path: spec.resourcetemplates.spec.taskRunTemplate.podTemplate
    when: spec.resourcetemplates.kind=PipelineRun, spec.resourcetemplates.apiVersion=tekton.dev/v1
    controller: CronJob
    create: true
    within: spec.resourcetemplates.spec
    labels: spec.resourcetemplates.metadata.labels
    replaces: nodeSelector,affinity,tolerations
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: task
    path: spec.resourcetemplates.spec.taskRunSpecs.podTemplate
    when: >-
      spec.resourcetemplates.spec.taskRunSpecs.podTemplate.nodeSelector|
      spec.resourcetemplates.spec.taskRunSpecs.podTemplate.affinity|
      spec.resourcetemplates.spec.taskRunSpecs.podTemplate.tolerations
    controller: CronJob
    inherits: spec.resourcetemplates.spec.taskRunTemplate.podTemplate
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: run
    path: spec.resourcetemplates.spec.podTemplate
    when: spec.resourcetemplates.kind=PipelineRun, spec.resourcetemplates.apiVersion=tekton.dev/v1beta1
    controller: CronJob
    create: true
    within: spec.resourcetemplates.spec
    labels: spec.resourcetemplates.metadata.labels
    replaces: nodeSelector,affinity,tolerations
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: task
    path: spec.resourcetemplates.spec.taskRunSpecs.taskPodTemplate
    when: >-
      spec.resourcetemplates.spec.taskRunSpecs.taskPodTemplate.nodeSelector|
      spec.resourcetemplates.spec.taskRunSpecs.taskPodTemplate.affinity|
      spec.resourcetemplates.spec.taskRunSpecs.taskPodTemplate.tolerations
    controller: CronJob
    inherits: spec.resourcetemplates.spec.podTemplate

  # The key is read in any case, and this spelling is common too.
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: run
    path: spec.resourceTemplates.spec.podTemplate
    when: spec.resourceTemplates.kind=TaskRun
    controller: CronJob
    create: true
    within: spec.resourceTemplates.spec
    labels: spec.resourceTemplates.metadata.labels
    replaces: nodeSelector,affinity,tolerations
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: run
    path: spec.resourceTemplates.spec.taskRunTemplate.podTemplate
    when: spec.resourceTemplates.kind=PipelineRun, spec.resourceTemplates.apiVersion=tekton.dev/v1
    controller: CronJob
    create: true
    within: spec.resourceTemplates.spec
    labels: spec.resourceTemplates.metadata.labels
    replaces: nodeSelector,affinity,tolerations
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: task
    path: spec.resourceTemplates.spec.taskRunSpecs.podTemplate
    when: >-
      spec.resourceTemplates.spec.taskRunSpecs.podTemplate.nodeSelector|
      spec.resourceTemplates.spec.taskRunSpecs.podTemplate.affinity|
      spec.resourceTemplates.spec.taskRunSpecs.podTemplate.tolerations
    controller: CronJob
    inherits: spec.resourceTemplates.spec.taskRunTemplate.podTemplate
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: run
    path: spec.resourceTemplates.spec.podTemplate
    when: spec.resourceTemplates.kind=PipelineRun, spec.resourceTemplates.apiVersion=tekton.dev/v1beta1
    controller: CronJob
    create: true
    within: spec.resourceTemplates.spec
    labels: spec.resourceTemplates.metadata.labels
    replaces: nodeSelector,affinity,tolerations
  - group: triggers.tekton.dev
    kind: TriggerTemplate
    part: task
    path: spec.resourceTemplates.spec.taskRunSpecs.taskPodTemplate
    when: >-
      spec.resourceTemplates.spec.taskRunSpecs.taskPodTemplate.nodeSelector|
      spec.resourceTemplates.spec.taskRunSpecs.taskPodTemplate.affinity|
      spec.resourceTemplates.spec.taskRunSpecs.taskPodTemplate.tolerations
    controller: CronJob
    inherits: spec.resourceTemplates.spec.podTemplate
