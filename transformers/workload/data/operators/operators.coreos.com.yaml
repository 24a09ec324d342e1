- project: Operator Lifecycle Manager
  podSpecs:
  # The nodeSelector and node affinity replace those of the ClusterServiceVersion, which the Subscription does not show.
  # Tolerations are appended (operator-framework/operator-lifecycle-manager
  # pkg/controller/operators/olm/overrides/inject/inject.go).
  - group: operators.coreos.com
    kind: Subscription
    path: spec.config
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    resources: spec.config.resources
    replaces: nodeSelector,affinity
    unchecked: the placement in a Subscription's ClusterServiceVersion

  # A catalog at an address has no pod. A nodeSelector replaces the default one
  # (operator-framework/operator-lifecycle-manager pkg/controller/registry/reconciler/reconciler.go;
  # docs.okd.io/latest/operators/admin/olm-cs-podsched.html).
  - group: operators.coreos.com
    kind: CatalogSource
    path: spec.grpcPodConfig
    when: spec.sourceType=grpc, spec.image
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    defaults: {nodeSelector: {kubernetes.io/os: linux}}
  - group: operators.coreos.com
    kind: CatalogSource
    path: spec.grpcPodConfig
    when: spec.configMap
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    leave: grpcPodConfig is documented only for a catalog that is served from an image; publish the catalog as one
