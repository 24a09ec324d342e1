- project: Elastic Cloud on Kubernetes
  podSpecs:
  # The template is merged with the operator's pod (elastic.co/guide/en/cloud-on-k8s/current/k8s-customize-pods.html).
  - group: logstash.k8s.elastic.co
    kind: Logstash
    path: spec.podTemplate.spec
    controller: StatefulSet
    create: true
    replicas: spec.count
