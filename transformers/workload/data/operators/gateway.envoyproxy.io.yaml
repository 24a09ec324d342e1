- project: Envoy Gateway
  podSpecs:
  # With a mergeType it is laid over its class's EnvoyProxy or the controller's, which may run a DaemonSet
  # (envoyproxy/gateway api/v1alpha1/envoyproxy_types.go, MergeEnvoyProxyConfigs).
  - group: gateway.envoyproxy.io
    kind: EnvoyProxy
    path: spec.provider.kubernetes.envoyDeployment.pod
    when: >-
      spec.mergeType, spec.mergeType!=Replace, spec.provider.type!=Host,
      !spec.provider.kubernetes.envoyDeployment|spec.provider.kubernetes.envoyDaemonSet
    create: true
    leave: it is merged with another EnvoyProxy, which decides whether Envoy is a Deployment or a DaemonSet; place that one

  # Its lists then replace the other's.
  - group: gateway.envoyproxy.io
    kind: EnvoyProxy
    path: spec.provider.kubernetes.envoyDeployment.pod
    when: >-
      spec.mergeType, spec.mergeType!=Replace, spec.provider.type=Kubernetes, !spec.provider.kubernetes.envoyDaemonSet
    create: true
    within: spec.provider
    replicas: spec.provider.kubernetes.envoyHpa.minReplicas|spec.provider.kubernetes.envoyDeployment.replicas
    labels: spec.provider.kubernetes.envoyDeployment.pod.labels
    resources: spec.provider.kubernetes.envoyDeployment.container.resources
    replaces: affinity,tolerations,topologySpreadConstraints
  - group: gateway.envoyproxy.io
    kind: EnvoyProxy
    path: spec.provider.kubernetes.envoyDaemonSet.pod
    when: spec.mergeType, spec.mergeType!=Replace, spec.provider.type=Kubernetes
    daemon: true
    create: true
    within: spec.provider.kubernetes.envoyDaemonSet
    labels: spec.provider.kubernetes.envoyDaemonSet.pod.labels
    resources: spec.provider.kubernetes.envoyDaemonSet.container.resources
    replaces: affinity,tolerations,topologySpreadConstraints

  # Envoy runs as a Deployment unless envoyDaemonSet is there, and the CRD rejects the two together (envoyproxy/gateway
  # api/v1alpha1/envoyproxy_helpers.go).
  - group: gateway.envoyproxy.io
    kind: EnvoyProxy
    path: spec.provider.kubernetes.envoyDeployment.pod
    when: spec.provider.type=Kubernetes, !spec.provider.kubernetes.envoyDaemonSet
    create: true
    within: spec.provider
    replicas: spec.provider.kubernetes.envoyHpa.minReplicas|spec.provider.kubernetes.envoyDeployment.replicas
    labels: spec.provider.kubernetes.envoyDeployment.pod.labels
    resources: spec.provider.kubernetes.envoyDeployment.container.resources
  - group: gateway.envoyproxy.io
    kind: EnvoyProxy
    path: spec.provider.kubernetes.envoyDeployment.pod
    when: "!spec.provider"
    create: true
    leave: it names no provider, and placement belongs to one; set spec.provider.type to Kubernetes
  - group: gateway.envoyproxy.io
    kind: EnvoyProxy
    path: spec.provider.kubernetes.envoyDaemonSet.pod
    when: spec.provider.type=Kubernetes
    daemon: true
    create: true
    within: spec.provider.kubernetes.envoyDaemonSet
    labels: spec.provider.kubernetes.envoyDaemonSet.pod.labels
    resources: spec.provider.kubernetes.envoyDaemonSet.container.resources
