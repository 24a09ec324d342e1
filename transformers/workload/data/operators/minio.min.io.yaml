- project: MinIO Operator
  podSpecs:
  # minio/operator examples/kustomization/base/tenant.yaml
  - group: minio.min.io
    kind: Tenant
    path: spec.pools
    controller: StatefulSet
    replicas: spec.pools.servers
    labels: spec.pools.labels
    addedLabels: v1.min.io/tenant=$(name),v1.min.io/pool=$(item)
    resources: spec.pools.resources

  # Its presence switches KES on, and no replicas or 0 means two (minio/operator pkg/apis/minio.min.io/v2/helper.go and
  # labels.go).
  - &kes
    group: minio.min.io
    kind: Tenant
    part: kes
    path: spec.kes
    when: spec.kes.replicas!=0
    replicas: spec.kes.replicas|2
    labels: spec.kes.labels
    addedLabels: v1.min.io/kes=$(name)-kes
    resources: spec.kes.resources
  - <<: *kes
    when: ""
    replicas: "2"
