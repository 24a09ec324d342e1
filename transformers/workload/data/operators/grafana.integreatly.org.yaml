- project: Grafana Operator
  podSpecs:
  # spec.deployment is merged over the generated Deployment, and an external Grafana has none (grafana/grafana-operator,
  # the Grafana controller and its deployment reconciler).
  - group: grafana.integreatly.org
    kind: Grafana
    path: spec.deployment.spec.template.spec
    when: "!spec.external"
    create: true
