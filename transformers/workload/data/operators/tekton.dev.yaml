- project: Tekton Pipelines
  podSpecs:
  # Each field replaces that of the cluster's default pod template (tektoncd/pipeline
  # pkg/apis/pipeline/pod/template.go).
  - group: tekton.dev
    kind: TaskRun
    path: spec.podTemplate
    create: true
    labels: metadata.labels
    replaces: nodeSelector,affinity,tolerations

  # A task's field likewise replaces the run's (tektoncd/pipeline pull 6850).
  - group: tekton.dev
    kind: PipelineRun
    path: spec.taskRunTemplate.podTemplate
    when: apiVersion!=tekton.dev/v1beta1
    create: true
    labels: metadata.labels
    replaces: nodeSelector,affinity,tolerations
  - group: tekton.dev
    kind: PipelineRun
    part: task
    path: spec.taskRunSpecs.podTemplate
    when: spec.taskRunSpecs.podTemplate.nodeSelector|spec.taskRunSpecs.podTemplate.affinity|spec.taskRunSpecs.podTemplate.tolerations
    controller: CronJob
    inherits: spec.taskRunTemplate.podTemplate

  # v1beta1 has other names for both.
  - group: tekton.dev
    kind: PipelineRun
    path: spec.podTemplate
    when: apiVersion=tekton.dev/v1beta1
    create: true
    labels: metadata.labels
    replaces: nodeSelector,affinity,tolerations
  - group: tekton.dev
    kind: PipelineRun
    part: task
    path: spec.taskRunSpecs.taskPodTemplate
    when: spec.taskRunSpecs.taskPodTemplate.nodeSelector|spec.taskRunSpecs.taskPodTemplate.affinity|spec.taskRunSpecs.taskPodTemplate.tolerations
    controller: CronJob
    inherits: spec.podTemplate
