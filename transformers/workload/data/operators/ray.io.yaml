- project: KubeRay
  podSpecs:
  # Each group has a whole pod template. A worker replica is numOfHosts pods (the CRD).
  - group: ray.io
    kind: RayCluster
    part: head
    path: spec.headGroupSpec.template.spec
    addedLabels: ray.io/cluster=$(name),ray.io/node-type=head
  - group: ray.io
    kind: RayCluster
    part: workers
    path: spec.workerGroupSpecs.template.spec
    replicas: spec.workerGroupSpecs.replicas|spec.workerGroupSpecs.minReplicas|0 * spec.workerGroupSpecs.numOfHosts

  # Jobs and services embed a cluster (ray-project/kuberay, RayJobSpec and RayServiceSpec).
  - group: ray.io
    kind: RayJob
    part: head
    path: spec.rayClusterSpec.headGroupSpec.template.spec
  - group: ray.io
    kind: RayJob
    part: workers
    path: spec.rayClusterSpec.workerGroupSpecs.template.spec
    replicas: spec.rayClusterSpec.workerGroupSpecs.replicas|spec.rayClusterSpec.workerGroupSpecs.minReplicas|0 * spec.rayClusterSpec.workerGroupSpecs.numOfHosts
  - group: ray.io
    kind: RayService
    part: head
    path: spec.rayClusterConfig.headGroupSpec.template.spec
  - group: ray.io
    kind: RayService
    part: workers
    path: spec.rayClusterConfig.workerGroupSpecs.template.spec
    replicas: spec.rayClusterConfig.workerGroupSpecs.replicas|spec.rayClusterConfig.workerGroupSpecs.minReplicas|0 * spec.rayClusterConfig.workerGroupSpecs.numOfHosts

  # A template replaces the default submitter whole, container included (ray-project/kuberay
  # ray-operator/controllers/ray/common/job.go).
  - group: ray.io
    kind: RayJob
    part: submitter
    path: spec.submitterPodTemplate.spec
    when: spec.submissionMode!=HTTPMode|InteractiveMode|SidecarMode, spec.submitterPodTemplate.spec
  - group: ray.io
    kind: RayJob
    part: submitter
    path: spec.submitterPodTemplate.spec
    when: spec.submissionMode!=HTTPMode|InteractiveMode|SidecarMode
    create: true
    leave: a template would replace the default submitter, container included; write spec.submitterPodTemplate

  # jobTemplate is the spec of a RayJob (ray-project/kuberay ray-operator/apis/ray/v1/raycronjob_types.go).
  - group: ray.io
    kind: RayCronJob
    part: head
    path: spec.jobTemplate.rayClusterSpec.headGroupSpec.template.spec
    controller: CronJob
  - group: ray.io
    kind: RayCronJob
    part: workers
    path: spec.jobTemplate.rayClusterSpec.workerGroupSpecs.template.spec
    controller: CronJob
    replicas: >-
      spec.jobTemplate.rayClusterSpec.workerGroupSpecs.replicas|spec.jobTemplate.rayClusterSpec.workerGroupSpecs.minReplicas|0
      * spec.jobTemplate.rayClusterSpec.workerGroupSpecs.numOfHosts
  - &submitter
    group: ray.io
    kind: RayCronJob
    part: submitter
    path: spec.jobTemplate.submitterPodTemplate.spec
    when: spec.jobTemplate.submissionMode!=HTTPMode|InteractiveMode|SidecarMode, spec.jobTemplate.submitterPodTemplate.spec
    controller: CronJob
  - <<: *submitter
    when: spec.jobTemplate.submissionMode!=HTTPMode|InteractiveMode|SidecarMode
    create: true
    leave: a template would replace the default submitter, container included; write spec.jobTemplate.submitterPodTemplate
