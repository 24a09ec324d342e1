- project: Knative Serving
  podSpecs:
  # The schema has the fields, but the webhook rejects them until their flags are on (knative/serving
  # config/core/configmaps/features.yaml).
  - group: serving.knative.dev
    kind: Service, Configuration
    path: spec.template.spec
    leave: >-
      Knative rejects placement unless kubernetes.podspec-nodeselector, kubernetes.podspec-affinity and
      kubernetes.podspec-tolerations are enabled in its config-features ConfigMap; once they are, a row of your own in
      podSpecs places it
