# Objects as a cluster has them. What a snapshot must not hold says "private".
- apiVersion: v1
  kind: Node
  metadata: {name: a, labels: {zone: a}, annotations: {note: private}}
  spec: {providerID: private, unschedulable: true, taints: [{key: gpu, value: "true", effect: NoSchedule}]}
  status: {capacity: {cpu: "4"}, addresses: [{address: private}], images: [{names: [private]}]}
- apiVersion: v1
  kind: Node
  metadata: {name: without-network}
  status: {conditions: [{type: Ready, status: "False", message: "NetworkReady=false: nothing in /private"}]}
- apiVersion: v1
  kind: Node
  metadata: {name: stopped}
  status: {conditions: [{type: Ready, status: Unknown, message: private}]}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-1
    namespace: shop
    deletionTimestamp: "2026-01-01T00:00:00Z"
    labels: {app: web}
    annotations: {kubernetes.io/config.mirror: abc, kubectl.kubernetes.io/last-applied-configuration: private}
    ownerReferences: [{apiVersion: v1, kind: Node, name: a}, {apiVersion: apps/v1, kind: ReplicaSet, name: web, controller: true, uid: private}]
    managedFields: [{manager: private}]
  spec: &spec
    hostNetwork: true
    hostUsers: false
    schedulerName: volcano
    preemptionPolicy: Never
    priority: 2000000000
    serviceAccountName: private
    securityContext:
      sysctls: [{name: kernel.msgmax, value: private}]
      seccompProfile: {type: Localhost, localhostProfile: private}
      seLinuxOptions: {level: private}
      windowsOptions: {gmsaCredentialSpec: private, runAsUserName: private}
    imagePullSecrets: [{name: private}]
    fieldOfTheFuture: {token: private}
    initContainers:
    - {name: proxy, image: private, restartPolicy: Always, ports: [{containerPort: 15000}], resources: {requests: {cpu: 100m}}}
    containers:
    - name: main
      image: private
      command: [private]
      args: [private]
      env: [{name: private, value: private}]
      envFrom: [{secretRef: {name: private}}]
      lifecycle: {preStop: {exec: {command: [private]}}}
      securityContext: {privileged: true, appArmorProfile: {type: Localhost, localhostProfile: private}}
      livenessProbe: {httpGet: {path: /private, httpHeaders: [{name: Authorization, value: private}]}}
      ports: [{name: private, containerPort: 53, hostPort: 53, protocol: UDP, hostIP: 192.0.2.1}]
      resources: {requests: {cpu: "2"}, limits: {memory: 1Gi}}
    volumes:
    - {name: private, secret: {secretName: private}}
    - {name: private-too, csi: {driver: vault, volumeAttributes: {role: private}}}
    - {name: share, nfs: {server: private, path: /private}}
    - {name: repository, gitRepo: {repository: "https://user:private@example.com"}}
    - {name: logs, hostPath: {path: /private}}
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: future, volumeOfTheFuture: {token: private}}
    - name: scratch
      ephemeral:
        volumeClaimTemplate:
          metadata: {annotations: {volume.beta.kubernetes.io/storage-class: old, note: private}}
          spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}
    - {name: ceph, rbd: {pool: p, image: i, readOnly: true, keyring: private, secretRef: {name: private}}}
    - {name: ebs, awsElasticBlockStore: {volumeID: vol-1}}
  status:
    phase: Running
    message: private
    nominatedNodeName: a
    conditions:
    - {type: Ready, status: "False", message: private}
    - {type: PodResizePending, status: "True", reason: Infeasible, message: private}
    containerStatuses: [{name: main, image: private, allocatedResources: {cpu: "1"}, resources: {requests: {cpu: 500m}}}]
    initContainerStatuses: [{name: proxy, resources: {requests: {cpu: 300m}}, state: {waiting: {reason: ErrImagePull, message: private}}}]
- {apiVersion: v1, kind: Pod, metadata: {name: done}, spec: *spec, status: {phase: Succeeded}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, annotations: {note: private}}
  spec:
    replicas: 3
    paused: true
    strategy: {type: Recreate}
    template: &template
      metadata: {labels: {app: web}, annotations: {checksum: private}}
      spec: *spec
  status: {conditions: [{type: ReplicaFailure, status: "True", reason: FailedCreate, message: private}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    ordinals: {start: 2}
    podManagementPolicy: Parallel
    updateStrategy: {rollingUpdate: {partition: 1, maxUnavailable: 50%}}
    template: *template
    volumeClaimTemplates: [{metadata: {name: data, annotations: {note: private}}, spec: {storageClassName: ""}}]
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {updateStrategy: {type: OnDelete}, template: *template}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, deletionTimestamp: "2026-01-01T00:00:00Z"}, spec: {template: *template}}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: old}, spec: {replicas: 0, template: *template}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: hook, annotations: {helm.sh/hook: pre-install}}, spec: {parallelism: 5, completions: 2, template: *template}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: hook, annotations: {argocd.argoproj.io/hook: PreSync}}, spec: {template: *template}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: done}, spec: {template: *template}, status: {conditions: [{type: Complete, status: "True"}]}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: failed}, spec: {template: *template}, status: {conditions: [{type: Failed, status: "True", message: private}]}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: waits}, spec: {podReplacementPolicy: Failed, template: *template}, status: {succeeded: 1}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: strict}
  spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [143]}}]}, template: *template}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {jobTemplate: {spec: {parallelism: 2, template: *template}}}}
- {apiVersion: keda.sh/v1alpha1, kind: ScaledJob, metadata: {name: queue}, spec: {jobTargetRef: {template: *template}, triggers: [{metadata: {host: private}}]}}
- {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: a}, spec: {template: *template, strategy: {canary: {maxSurge: 2, maxUnavailable: 0, steps: [private]}}}}
- {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: b}, spec: {template: *template, strategy: {canary: {trafficRouting: {nginx: private}}}}}
- {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: c}, spec: {template: *template, strategy: {blueGreen: {activeService: private}}}}
- {apiVersion: apps.openshift.io/v1, kind: DeploymentConfig, metadata: {name: a}, spec: {replicas: 2, template: *template, strategy: {customParams: {command: [private]}}}}
- {apiVersion: apps.kruise.io/v1alpha1, kind: CloneSet, metadata: {name: a}, spec: {replicas: 2, template: *template}}
- {apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet, metadata: {name: a}, spec: {replicas: 2, template: *template}}
- {apiVersion: apps.kruise.io/v1alpha1, kind: DaemonSet, metadata: {name: a}, spec: {template: *template}}
- {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {minReplicas: 3, scaleTargetRef: {kind: StatefulSet, name: db}}}
- {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: a}, spec: {minReplicaCount: 0, scaleTargetRef: {name: web}, triggers: [{metadata: {host: private}}]}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {selector: {}, minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow}}
- apiVersion: karpenter.sh/v1
  kind: NodePool
  metadata: {name: gpu}
  spec:
    limits: {cpu: "100"}
    template:
      metadata: {labels: {team: ml}, annotations: {note: private}}
      spec:
        nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
        taints: [{key: gpu, effect: NoSchedule}]
        requirements: [{key: kubernetes.io/arch, operator: In, values: [arm64]}]
  status: {resources: {cpu: "8"}, conditions: [{type: Ready, status: "False", message: private}]}
- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: static}, spec: {replicas: 2}}
- apiVersion: v1
  kind: Namespace
  metadata:
    name: shop
    labels: {team: shop}
    annotations:
      scheduler.alpha.kubernetes.io/node-selector: pool=shop
      scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key": "a"}]'
      scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"key": "b"}]'
      openshift.io/requester: private
- {apiVersion: v1, kind: Namespace, metadata: {name: b, annotations: {openshift.io/node-selector: pool=b}}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {cpu: "2"}, defaultRequest: {cpu: "1"}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: "3"}, scopes: [BestEffort]}, status: {used: {pods: "1"}}}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: private, overhead: {podFixed: {cpu: "1"}}, scheduling: {nodeSelector: {a: b}}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, description: private, value: 1000000000, globalDefault: true, preemptionPolicy: Never}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: data
    uid: "1"
    annotations: {pv.kubernetes.io/bind-completed: "yes", volume.kubernetes.io/selected-node: a, volume.beta.kubernetes.io/storage-class: old, note: private}
  spec: {volumeName: disk, volumeMode: Block}
  status: {phase: Lost}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk, labels: {topology.kubernetes.io/zone: a__b}, annotations: {volume.beta.kubernetes.io/storage-class: old}}
  spec:
    claimRef: {namespace: shop, name: data, uid: "1"}
    csi: {driver: ebs.csi.aws.com, volumeHandle: private, volumeAttributes: {key: private}, nodeStageSecretRef: {name: private}}
    mountOptions: [password=private]
  status: {phase: Released}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: in-tree}, spec: {gcePersistentDisk: {pdName: private}}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: a, creationTimestamp: "2026-01-01T00:00:00Z", annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
  provisioner: kubernetes.io/aws-ebs
  volumeBindingMode: WaitForFirstConsumer
  parameters: {restuserkey: private}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: b, annotations: {storageclass.beta.kubernetes.io/is-default-class: "true"}}}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {attachRequired: false, tokenRequests: [{audience: private}]}}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: a, nodeID: private, allocatable: {count: 25}}]}}
- {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: a}, storageClassName: a, nodeTopology: {}, capacity: 1Ti}
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata: {name: a}
  spec: {attacher: a, nodeName: a, source: {persistentVolumeName: disk}}
  status: {attachmentMetadata: {key: private}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: a}
  webhooks: &webhooks
  - clientConfig: {url: "https://private.invalid", caBundle: private}
    matchConditions: [{name: a, expression: private}]
    namespaceSelector: {matchLabels: {mesh: "on"}}
    objectSelector: {matchLabels: {app: a}}
    rules: &rules [{apiGroups: [""], resources: [pods], operations: [CREATE]}]
  - {name: pods.example.com, failurePolicy: Ignore, rules: *rules, clientConfig: {service: {namespace: shop, name: admit, path: /private}}}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}, webhooks: *webhooks}
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingAdmissionPolicy
  metadata: {name: a}
  spec: {matchConstraints: {resourceRules: *rules}, mutations: [{jsonPatch: {expression: private}}]}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: a}
  spec: {matchConstraints: {resourceRules: *rules}, validations: [{expression: private}]}
- apiVersion: v1
  kind: Service
  metadata: {name: admit, namespace: shop, annotations: {note: private}}
  spec: {selector: {app: admit}, clusterIP: private, externalName: private}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: a}
  spec:
    driver: gpu.example.com
    nodeName: a
    pool: {name: a, generation: 2}
    devices: [{name: private, attributes: {serial: {string: private}}}, {name: private, taints: [{key: private}]}]
- apiVersion: resource.k8s.io/v1
  kind: DeviceClass
  metadata: {name: gpu}
  spec:
    selectors: [{cel: {expression: "device.driver == 'gpu.example.com' && device.attributes['a'].serial == 'private'"}}]
    config: [{opaque: {parameters: {key: private}}}]
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata:
    name: web-1-gpu
    annotations: {resource.kubernetes.io/pod-claim-name: gpu}
    ownerReferences: [{apiVersion: v1, kind: Pod, name: web-1, controller: true}]
  spec: &devices
    devices:
      requests:
      - {name: private, exactly: {deviceClassName: gpu, count: 2, selectors: [{cel: {expression: private}}]}}
      - {name: private, deviceClassName: gpu, allocationMode: All, capacity: {requests: {private: 1}}}
      - {name: private, firstAvailable: [{name: private}]}
      config: [{opaque: {parameters: {key: private}}}]
  status: {allocation: {devices: {results: [{driver: gpu.example.com, device: private}]}}, devices: [{networkData: {ips: [private]}}]}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: gpu}, spec: {spec: *devices}}
