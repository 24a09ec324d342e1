- project: Elastic Cloud on Kubernetes
  podSpecs:
  # A template needs no containers. Any affinity replaces the default one (elastic/cloud-on-k8s
  # pkg/controller/common/defaults/pod_template.go, pkg/controller/elasticsearch/nodespec/defaults.go).
  - group: elasticsearch.k8s.elastic.co
    kind: Elasticsearch
    path: spec.nodeSets.podTemplate.spec
    controller: StatefulSet
    create: true
    within: spec.nodeSets
    replicas: spec.nodeSets.count
    addedLabels: elasticsearch.k8s.elastic.co/cluster-name=$(name),elasticsearch.k8s.elastic.co/statefulset-name=$(name)-es-$(item)
    defaults:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector: {matchLabels: {elasticsearch.k8s.elastic.co/cluster-name: $(name)}}
