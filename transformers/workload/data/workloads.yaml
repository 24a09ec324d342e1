# The kinds that are always reached. A Rollout with a workloadRef has no pod template, and must not gain one.
- project: Kubernetes
  podSpecs:
  - {group: "", kind: Pod, path: spec}
  - {group: "", kind: PodTemplate, path: template.spec, controller: CronJob}
  - {group: "", kind: ReplicationController, path: spec.template.spec}
  - {group: apps, kind: Deployment, path: spec.template.spec, controller: Deployment}
  - {group: apps, kind: ReplicaSet, path: spec.template.spec}
  - {group: apps, kind: StatefulSet, path: spec.template.spec, controller: StatefulSet}
  - {group: apps, kind: DaemonSet, path: spec.template.spec, controller: DaemonSet, daemon: true}
  - {group: extensions, kind: "Deployment, ReplicaSet", path: spec.template.spec}
  - {group: extensions, kind: DaemonSet, path: spec.template.spec, daemon: true}
  - {group: batch, kind: Job, path: spec.template.spec}
  - {group: batch, kind: CronJob, path: spec.jobTemplate.spec.template.spec, controller: CronJob}
- project: Cluster API operator
  podSpecs:
  - group: operator.cluster.x-k8s.io
    kind: AddonProvider, BootstrapProvider, ControlPlaneProvider, CoreProvider, InfrastructureProvider, IPAMProvider, RuntimeExtensionProvider
    path: spec.deployment
    create: true
    replaces: affinity, nodeSelector, tolerations
- project: Operator Lifecycle Manager
  podSpecs:
  - {group: operators.coreos.com, kind: ClusterServiceVersion, path: spec.install.spec.deployments.spec.template.spec, part: deployment, controller: Deployment}
- project: Argo Rollouts
  podSpecs:
  - {group: argoproj.io, kind: Rollout, path: spec.template.spec, controller: Rollout}
- project: OpenShift
  podSpecs:
  - {group: apps.openshift.io, kind: DeploymentConfig, path: spec.template.spec}
- project: OpenKruise
  podSpecs:
  - {group: apps.kruise.io, kind: CloneSet, path: spec.template.spec}
  - {group: apps.kruise.io, kind: StatefulSet, path: spec.template.spec, controller: StatefulSet}
  - {group: apps.kruise.io, kind: DaemonSet, path: spec.template.spec, daemon: true}
- project: KEDA
  podSpecs:
  - {group: keda.sh, kind: ScaledJob, path: spec.jobTargetRef.template.spec, controller: CronJob}
- project: Prometheus operator
  podSpecs:
  - &monitoring
    group: monitoring.coreos.com
    kind: Prometheus
    path: spec
    controller: StatefulSet
    replicas: spec.replicas * spec.shards
    resources: spec.resources
    labels: spec.podMetadata.labels
    addedLabels: >-
      app.kubernetes.io/name=prometheus, app.kubernetes.io/instance=$(name), prometheus=$(name),
      operator.prometheus.io/name=$(name), operator.prometheus.io/shard=$(shard)
  - <<: *monitoring
    kind: Alertmanager
    replicas: spec.replicas
    addedLabels: app.kubernetes.io/name=alertmanager, app.kubernetes.io/instance=$(name), alertmanager=$(name)
  - <<: *monitoring
    kind: ThanosRuler
    replicas: spec.replicas
    addedLabels: app.kubernetes.io/name=thanos-ruler, app.kubernetes.io/instance=$(name), thanos-ruler=$(name)
