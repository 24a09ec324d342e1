- project: Elastic Cloud on Kubernetes
  podSpecs:
  # The template is merged with the operator's pod (elastic.co/guide/en/cloud-on-k8s/current/k8s-customize-pods.html).
  - group: enterprisesearch.k8s.elastic.co
    kind: EnterpriseSearch
    path: spec.podTemplate.spec
    create: true
    replicas: spec.count
