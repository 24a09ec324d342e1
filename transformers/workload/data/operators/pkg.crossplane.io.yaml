- project: Crossplane
  podSpecs:
  # The schema demands a selector and containers, and Crossplane fills in empty ones (crossplane/crossplane
  # internal/controller/pkg/runtime/runtime_override_options.go).
  - group: pkg.crossplane.io
    kind: DeploymentRuntimeConfig
    path: spec.deploymentTemplate.spec.template.spec
    create: true
    requires: spec.deploymentTemplate.spec.selector={}, spec.deploymentTemplate.spec.template.spec.containers=[]

  # crossplane/crossplane apis/pkg/v1alpha1/config.go
  - group: pkg.crossplane.io
    kind: ControllerConfig
    path: spec
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    labels: spec.metadata.labels
    resources: spec.resources
