- project: cert-manager
  podSpecs:
  # A solver's pod lives for one challenge. The nodeSelector and tolerations are added to the operator's own
  # (cert-manager/cert-manager pkg/issuer/acme/http/pod.go).
  - group: cert-manager.io
    kind: Issuer, ClusterIssuer
    part: solver
    path: spec.acme.solvers.http01.ingress.podTemplate.spec
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    within: spec.acme.solvers.http01.ingress
    resources: spec.acme.solvers.http01.ingress.podTemplate.spec.resources
  - group: cert-manager.io
    kind: Issuer, ClusterIssuer
    part: solver
    path: spec.acme.solvers.http01.gatewayHTTPRoute.podTemplate.spec
    controller: CronJob
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    within: spec.acme.solvers.http01.gatewayHTTPRoute
    resources: spec.acme.solvers.http01.gatewayHTTPRoute.podTemplate.spec.resources
