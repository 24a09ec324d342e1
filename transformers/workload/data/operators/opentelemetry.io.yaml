- project: OpenTelemetry Operator
  podSpecs:
  # A sidecar runs in other workloads' pods, and the CRD rejects tolerations and affinity for it
  # (open-telemetry/opentelemetry-operator config/crd/bases/opentelemetry.io_opentelemetrycollectors.yaml).
  - group: opentelemetry.io
    kind: OpenTelemetryCollector
    path: spec
    when: spec.mode=daemonset
    daemon: true
    resources: spec.resources
  - group: opentelemetry.io
    kind: OpenTelemetryCollector
    path: spec
    when: spec.mode=statefulset
    controller: StatefulSet
    replicas: spec.autoscaler.minReplicas|spec.replicas
    resources: spec.resources
  - group: opentelemetry.io
    kind: OpenTelemetryCollector
    path: spec
    when: spec.mode!=sidecar
    replicas: spec.autoscaler.minReplicas|spec.replicas
    resources: spec.resources

  # It inherits no placement from the collector (open-telemetry/opentelemetry-operator
  # internal/manifests/collector/targetallocator.go).
  - group: opentelemetry.io
    kind: OpenTelemetryCollector
    part: targetAllocator
    path: spec.targetAllocator
    when: spec.targetAllocator.enabled=true
    resources: spec.targetAllocator.resources

  # open-telemetry/opentelemetry-operator apis/v1alpha1/targetallocator_types.go,
  # internal/manifests/opampbridge/deployment.go
  - group: opentelemetry.io
    kind: TargetAllocator, OpAMPBridge
    path: spec
    create: true
    resources: spec.resources
