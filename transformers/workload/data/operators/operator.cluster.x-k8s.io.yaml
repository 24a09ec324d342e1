- project: Cluster API operator
  podSpecs:
  # Each field replaces that of the Deployment in the provider's release, which the manifest does not show
  # (kubernetes-sigs/cluster-api-operator internal/controller/component_customizer.go).
  - group: operator.cluster.x-k8s.io
    kind: AddonProvider, BootstrapProvider, ControlPlaneProvider, CoreProvider, InfrastructureProvider, IPAMProvider, RuntimeExtensionProvider
    part: additionalDeployments
    path: spec.additionalDeployments.*.deployment
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    within: spec.additionalDeployments.*
    replaces: nodeSelector,affinity,tolerations
