- project: Argo Workflows
  podSpecs:
  # With templateReferencing restricted, a workflow may set no placement of its own (argoproj/argo-workflows
  # workflow/util/merge.go).
  - group: argoproj.io
    kind: Workflow
    path: spec
    when: spec.workflowTemplateRef, !spec.nodeSelector, !spec.affinity, !spec.tolerations
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    leave: >-
      it takes its placement from the template that it refers to, and the controller may forbid overrides; place that
      template

  # For each field, a pod takes the first of its template's, templateDefaults', that of the steps or DAG that run it, and
  # the spec's. So only templates that have one are parts (argoproj/argo-workflows workflow/controller/workflowpod.go,
  # addSchedulingConstraints; docs/template-defaults.md). The controller's workflowDefaults lie under the spec: their
  # nodeSelector and tolerations are merged, their affinity terms replaced (workflow/util/merge.go).
  - group: argoproj.io
    kind: Workflow
    path: spec
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.podMetadata.labels
    replaces: affinity
  - group: argoproj.io
    kind: Workflow
    path: spec.templates
    when: spec.templates.nodeSelector|spec.templates.affinity|spec.templates.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.templates.metadata.labels
    inherits: spec
    callers: spec.templates
    inheritsFields: &templateDefaults
      nodeSelector: spec.templateDefaults.nodeSelector
      affinity: spec.templateDefaults.affinity
      tolerations: spec.templateDefaults.tolerations
  - group: argoproj.io
    kind: Workflow
    part: templateDefaults
    path: spec.templateDefaults
    when: spec.templateDefaults.nodeSelector|spec.templateDefaults.affinity|spec.templateDefaults.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.templateDefaults.metadata.labels
    inherits: spec
  - group: argoproj.io
    kind: Workflow
    path: spec.templates.dag.tasks.inline
    when: spec.templates.dag.tasks.inline.nodeSelector|spec.templates.dag.tasks.inline.affinity|spec.templates.dag.tasks.inline.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.templates.dag.tasks.inline.metadata.labels
    inherits: spec
    callers: spec.templates
    inheritsFields: *templateDefaults
  - group: argoproj.io
    kind: Workflow
    path: spec.templates.steps.inline
    when: spec.templates.steps.inline.nodeSelector|spec.templates.steps.inline.affinity|spec.templates.steps.inline.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.templates.steps.inline.metadata.labels
    inherits: spec
    callers: spec.templates
    inheritsFields: *templateDefaults

  # Templates have the same spec.
  - group: argoproj.io
    kind: WorkflowTemplate, ClusterWorkflowTemplate
    path: spec
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.podMetadata.labels
    replaces: affinity
  - group: argoproj.io
    kind: WorkflowTemplate, ClusterWorkflowTemplate
    path: spec.templates
    when: spec.templates.nodeSelector|spec.templates.affinity|spec.templates.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.templates.metadata.labels
    inherits: spec
    callers: spec.templates
    inheritsFields: *templateDefaults
  - group: argoproj.io
    kind: WorkflowTemplate, ClusterWorkflowTemplate
    part: templateDefaults
    path: spec.templateDefaults
    when: spec.templateDefaults.nodeSelector|spec.templateDefaults.affinity|spec.templateDefaults.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.templateDefaults.metadata.labels
    inherits: spec
  - group: argoproj.io
    kind: WorkflowTemplate, ClusterWorkflowTemplate
    path: spec.templates.dag.tasks.inline
    when: spec.templates.dag.tasks.inline.nodeSelector|spec.templates.dag.tasks.inline.affinity|spec.templates.dag.tasks.inline.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.templates.dag.tasks.inline.metadata.labels
    inherits: spec
    callers: spec.templates
    inheritsFields: *templateDefaults
  - group: argoproj.io
    kind: WorkflowTemplate, ClusterWorkflowTemplate
    path: spec.templates.steps.inline
    when: spec.templates.steps.inline.nodeSelector|spec.templates.steps.inline.affinity|spec.templates.steps.inline.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.templates.steps.inline.metadata.labels
    inherits: spec
    callers: spec.templates
    inheritsFields: *templateDefaults

  # The same spec, one level down (argoproj/argo-workflows examples/cron-workflow.yaml).
  - group: argoproj.io
    kind: CronWorkflow
    path: spec.workflowSpec
    when: spec.workflowSpec.workflowTemplateRef, !spec.workflowSpec.nodeSelector, !spec.workflowSpec.affinity, !spec.workflowSpec.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    leave: >-
      it takes its placement from the template that it refers to, and the controller may forbid overrides; place that
      template
  - group: argoproj.io
    kind: CronWorkflow
    path: spec.workflowSpec
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.workflowSpec.podMetadata.labels
    replaces: affinity
  - group: argoproj.io
    kind: CronWorkflow
    path: spec.workflowSpec.templates
    when: spec.workflowSpec.templates.nodeSelector|spec.workflowSpec.templates.affinity|spec.workflowSpec.templates.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.workflowSpec.templates.metadata.labels
    inherits: spec.workflowSpec
    callers: spec.workflowSpec.templates
    inheritsFields: &cronDefaults
      nodeSelector: spec.workflowSpec.templateDefaults.nodeSelector
      affinity: spec.workflowSpec.templateDefaults.affinity
      tolerations: spec.workflowSpec.templateDefaults.tolerations
  - group: argoproj.io
    kind: CronWorkflow
    part: templateDefaults
    path: spec.workflowSpec.templateDefaults
    when: spec.workflowSpec.templateDefaults.nodeSelector|spec.workflowSpec.templateDefaults.affinity|spec.workflowSpec.templateDefaults.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.workflowSpec.templateDefaults.metadata.labels
    inherits: spec.workflowSpec
  - group: argoproj.io
    kind: CronWorkflow
    path: spec.workflowSpec.templates.dag.tasks.inline
    when: spec.workflowSpec.templates.dag.tasks.inline.nodeSelector|spec.workflowSpec.templates.dag.tasks.inline.affinity|spec.workflowSpec.templates.dag.tasks.inline.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.workflowSpec.templates.dag.tasks.inline.metadata.labels
    inherits: spec.workflowSpec
    callers: spec.workflowSpec.templates
    inheritsFields: *cronDefaults
  - group: argoproj.io
    kind: CronWorkflow
    path: spec.workflowSpec.templates.steps.inline
    when: spec.workflowSpec.templates.steps.inline.nodeSelector|spec.workflowSpec.templates.steps.inline.affinity|spec.workflowSpec.templates.steps.inline.tolerations
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    labels: spec.workflowSpec.templates.steps.inline.metadata.labels
    inherits: spec.workflowSpec
    callers: spec.workflowSpec.templates
    inheritsFields: *cronDefaults

- project: Argo CD Operator
  podSpecs:
  # One placement serves every component. It has no affinity, and its nodeSelector is merged with the operator's
  # (argoproj-labs/argocd-operator, the CRD and the Deployment builder).
  - &argoCD
    group: argoproj.io
    kind: ArgoCD
    path: spec.nodePlacement
    when: spec.ha.enabled!=true
    fields: {nodeSelector: nodeSelector, tolerations: tolerations}
    create: true

  # With HA, its own Redis and the proxy for it each run three pods, one to a host (argoproj-labs/argocd-operator
  # controllers/argocd/statefulset.go and deployment.go).
  - <<: *argoCD
    when: spec.ha.enabled=true, spec.redis.enabled!=false, !spec.redis.remote
    replicas: "3"
    apart: kubernetes.io/hostname
  - <<: *argoCD
    when: ""

- project: Argo Events
  podSpecs:
  # argoproj/argo-events pkg/apis/events/v1alpha1/template.go
  - group: argoproj.io
    kind: EventSource, Sensor
    path: spec.template
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    replicas: spec.replicas
    labels: spec.template.metadata.labels
    resources: spec.template.container.resources

  # An exotic bus runs elsewhere (argoproj/argo-events pkg/apis/events/v1alpha1/jetstream_eventbus.go and
  # nats_eventbus.go).
  - group: argoproj.io
    kind: EventBus
    path: spec.jetstream
    controller: StatefulSet
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    replicas: spec.jetstream.replicas|3
    labels: spec.jetstream.metadata.labels
    resources: spec.jetstream.containerTemplate.resources

  # NATS runs at least three pods (argoproj/argo-events pkg/reconciler/eventbus/installer/nats.go).
  - &nats
    group: argoproj.io
    kind: EventBus
    path: spec.nats.native
    when: spec.nats.native.replicas!=0|1|2
    controller: StatefulSet
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    replicas: spec.nats.native.replicas|3
    labels: spec.nats.native.metadata.labels
    resources: spec.nats.native.containerTemplate.resources
  - <<: *nats
    when: ""
    replicas: "3"
