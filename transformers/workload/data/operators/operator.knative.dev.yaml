- project: Knative Operator
  podSpecs:
  # An entry overrides one workload by name, and each field replaces the release's (knative/operator
  # pkg/reconciler/common/workload_override.go). Those without an entry are reported, by the second row.
  - group: operator.knative.dev
    kind: KnativeServing, KnativeEventing
    path: spec.workloads
    replicas: spec.workloads.replicas|spec.high-availability.replicas
    labels: spec.workloads.labels
    replaces: nodeSelector,affinity,tolerations
  - group: operator.knative.dev
    kind: KnativeServing, KnativeEventing
    path: spec
    part: unlisted
    create: true
    leave: its workloads can be placed only by name; list them all in spec.workloads
