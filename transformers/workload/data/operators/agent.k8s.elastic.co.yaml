- project: Elastic Cloud on Kubernetes
  podSpecs:
  # The section that is present chooses the kind of workload, and excludes the others (elastic/cloud-on-k8s, AgentSpec).
  - group: agent.k8s.elastic.co
    kind: Agent
    path: spec.daemonSet.podTemplate.spec
    daemon: true
    create: true
    within: spec.daemonSet
  - group: agent.k8s.elastic.co
    kind: Agent
    path: spec.deployment.podTemplate.spec
    create: true
    within: spec.deployment
    replicas: spec.deployment.replicas
  - group: agent.k8s.elastic.co
    kind: Agent
    path: spec.statefulSet.podTemplate.spec
    controller: StatefulSet
    create: true
    within: spec.statefulSet
    replicas: spec.statefulSet.replicas
