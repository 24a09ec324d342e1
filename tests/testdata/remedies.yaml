# Each document is a scene in which check gives a piece of advice. tests/e2e/remedies_test.go follows it in a real control plane.
#
#   says       words of the advice
#   nodes, namespace, objects   the cluster. A node has 2 cpus and 9 pod slots, unless its room says otherwise
#   pod, replicas, daemon       the workload, whose pods have the label app=subject
#   ways       the alternatives that the advice offers: commands, new nodes and objects, and a new pod spec
#
# Each way is played in a namespace of its own, for which ROW stands. The names of its nodes start with ROW-.
name: a label
says: "Add nodes that match disk=ssd, or correct its nodeSelector"
nodes: [{name: a}]
pod:
  nodeSelector: {disk: ssd}
ways:
- nodes: [{name: b, labels: {disk: ssd}}]
- pod: {}
- kubectl: [[label, node, ROW-a, disk=ssd]]
---
name: matchFields
says: "Correct the node's name in its matchFields"
nodes: [{name: a}]
pod:
  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
    {matchFields: [{key: metadata.name, operator: In, values: [gone]}]}]}}}
ways:
- pod:
    affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
      {matchFields: [{key: metadata.name, operator: In, values: [ROW-a]}]}]}}}
---
name: a taint
says: "Tolerate the taint batch:NoSchedule"
nodes: [{name: a, taints: [{key: batch, effect: NoSchedule}]}]
ways:
- pod:
    tolerations: [{key: batch, effect: NoSchedule}]
---
name: a taint, and too little room
says: "Tolerate the taint batch:NoSchedule if it belongs on those nodes. Also lower its request for cpu"
nodes: [{name: a, taints: [{key: batch, effect: NoSchedule}]}]
pod:
  containers: [{resources: {requests: {cpu: 3}}}]
ways:
- pod:
    tolerations: [{key: batch, effect: NoSchedule}]
    containers: [{resources: {requests: {cpu: 1}}}]
---
name: a taint that the namespace does not allow
says: "and see that its namespace's tolerationsWhitelist allows that"
nodes: [{name: a, taints: [{key: batch, effect: NoSchedule}]}]
namespace:
  annotations:
    scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator": "Exists", "effect": "NoExecute"}]'
ways:
- kubectl:
  - [annotate, --overwrite, namespace, ROW,
     'scheduler.alpha.kubernetes.io/tolerationsWhitelist=[{"operator": "Exists", "effect": "NoExecute"}, {"key": "batch", "operator": "Exists"}]']
  pod:
    tolerations: [{key: batch, effect: NoSchedule}]
---
name: a toleration that the namespace does not allow
says: "Remove it, or add it to the namespace's tolerationsWhitelist"
nodes: [{name: a}]
namespace:
  annotations:
    scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator": "Exists", "effect": "NoExecute"}]'
pod:
  tolerations: [{key: batch, effect: NoSchedule}]
ways:
- pod: {}
- kubectl:
  - [annotate, --overwrite, namespace, ROW,
     'scheduler.alpha.kubernetes.io/tolerationsWhitelist=[{"operator": "Exists", "effect": "NoExecute"}, {"key": "batch", "operator": "Exists"}]']
---
name: a node under pressure
says: "Bring back the nodes that have the taint node.kubernetes.io/disk-pressure"
nodes: [{name: a, taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}]}]
ways:
- kubectl: [[taint, node, ROW-a, node.kubernetes.io/disk-pressure-]]
---
name: a cordon
says: "Keep ROW-a in use (`kubectl uncordon`)"
nodes: [{name: a, unschedulable: true}]
ways:
- kubectl: [[uncordon, ROW-a]]
---
name: room
says: "Lower its request for cpu, or add room"
nodes: [{name: a}]
pod:
  containers: [{resources: {requests: {cpu: 3}}}]
ways:
- pod:
    containers: [{resources: {requests: {cpu: 2}}}]
- nodes: [{name: b, room: {cpu: 4}}]
---
name: pod slots
says: "no pod slot is left. Add nodes"
nodes: [{name: a, room: {pods: 1}}]
replicas: 2
ways:
- nodes: [{name: b}]
---
name: a device
says: "Add nodes that have example.com/gpu free"
nodes: [{name: a}]
pod:
  containers: [{resources: {limits: {example.com/gpu: 1}}}]
ways:
- nodes: [{name: b, room: {example.com/gpu: 1}}]
---
name: a device behind a taint
says: "Tolerate the taint batch:NoSchedule"
nodes: [{name: a}, {name: b, room: {example.com/gpu: 1}, taints: [{key: batch, effect: NoSchedule}]}]
pod:
  containers: [{resources: {limits: {example.com/gpu: 1}}}]
ways:
- pod:
    tolerations: [{key: batch, effect: NoSchedule}]
    containers: [{resources: {limits: {example.com/gpu: 1}}}]
---
name: a host port
says: "Add nodes, or change one of the ports"
nodes: [{name: a}]
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: other, namespace: ROW, labels: {app: other}}
  spec: {nodeName: ROW-a, containers: [{name: c, image: none, ports: [{containerPort: 80, hostPort: 80}]}]}
pod:
  containers: [{ports: [{containerPort: 80, hostPort: 80}]}]
ways:
- nodes: [{name: b}]
- pod:
    containers: [{ports: [{containerPort: 81, hostPort: 81}]}]
---
name: a topology key
says: "Correct the topologyKey, or add nodes that have rack"
nodes: [{name: a}]
pod:
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: rack, whenUnsatisfiable: DoNotSchedule,
     labelSelector: {matchLabels: {app: subject}}}
ways:
- pod:
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule,
       labelSelector: {matchLabels: {app: subject}}}
- nodes: [{name: b, labels: {rack: b}}]
---
name: a spread over a tainted node
says: "Give its spread constraints nodeTaintsPolicy: Honor"
nodes: [{name: a}, {name: b, taints: [{key: batch, effect: NoSchedule}]}]
replicas: 3
pod:
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule,
     labelSelector: {matchLabels: {app: subject}}}
ways:
- pod:
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule,
       labelSelector: {matchLabels: {app: subject}}, nodeTaintsPolicy: Honor}
---
name: a spread over nodes that are not selected
says: "Give its spread constraints nodeAffinityPolicy: Honor"
nodes: [{name: a, labels: {ROW: a}}, {name: b, labels: {ROW: b}}]
replicas: 2
pod:
  nodeSelector: {ROW: a}
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: ROW, whenUnsatisfiable: DoNotSchedule,
     labelSelector: {matchLabels: {app: subject}}, nodeAffinityPolicy: Ignore}
ways:
- pod:
    nodeSelector: {ROW: a}
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: ROW, whenUnsatisfiable: DoNotSchedule,
       labelSelector: {matchLabels: {app: subject}}, nodeAffinityPolicy: Honor}
---
name: a spread over a full zone
says: "Add nodes where it has the fewest pods, or make that spread a preference"
nodes: [{name: a, labels: {zone: a}}, {name: b, labels: {zone: b}, room: {cpu: 100m}}]
replicas: 2
pod:
  containers: [{resources: {requests: {cpu: 500m}}}]
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule,
     labelSelector: {matchLabels: {app: subject}}}
ways:
- nodes: [{name: c, labels: {zone: b}}]
- pod:
    containers: [{resources: {requests: {cpu: 500m}}}]
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway,
       labelSelector: {matchLabels: {app: subject}}}
---
name: a spread over too few domains
says: "Add nodes with more values of zone, or remove minDomains"
nodes: [{name: a, labels: {zone: a}}]
replicas: 2
pod:
  topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule,
     labelSelector: {matchLabels: {app: subject}}, minDomains: 2}
ways:
- nodes: [{name: b, labels: {zone: b}}]
- pod:
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule,
       labelSelector: {matchLabels: {app: subject}}}
---
name: anti-affinity
says: "Add nodes to spread it over, or make that anti-affinity a preference"
nodes: [{name: a}]
replicas: 2
pod:
  affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
    {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: subject}}}]}}
ways:
- nodes: [{name: b}]
- pod:
    affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
      {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: subject}}}}]}}
---
name: affinity
says: "Run the pod that it must sit beside on a node that admits both"
nodes: [{name: a}]
pod:
  affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
    {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: other}}}]}}
ways:
- objects:
  - apiVersion: v1
    kind: Pod
    metadata: {name: other, namespace: ROW, labels: {app: other}}
    spec: {nodeName: ROW-a, containers: [{name: c, image: none}]}
---
name: room for a DaemonSet
says: "Lower its request for cpu, or give it a priority above that of the other pods"
nodes: [{name: a}]
daemon: true
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: other, namespace: ROW, labels: {app: other}}
  spec: {nodeName: ROW-a, containers: [{name: c, image: none, resources: {requests: {cpu: 1500m}}}]}
pod:
  containers: [{resources: {requests: {cpu: 1}}}]
ways:
- pod:
    containers: [{resources: {requests: {cpu: 500m}}}]
- objects:
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: ROW}
    value: 10
  pod:
    priorityClassName: ROW
    containers: [{resources: {requests: {cpu: 1}}}]
---
name: a host port of a DaemonSet
says: "Change one of the ports, or keep it off those nodes"
nodes: [{name: a}, {name: b}]
daemon: true
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: other, namespace: ROW, labels: {app: other}}
  spec: {nodeName: ROW-a, containers: [{name: c, image: none, ports: [{containerPort: 80, hostPort: 80}]}]}
pod:
  containers: [{ports: [{containerPort: 80, hostPort: 80}]}]
ways:
- pod:
    containers: [{ports: [{containerPort: 81, hostPort: 81}]}]
- pod:
    nodeSelector: {kubernetes.io/hostname: ROW-b}
    containers: [{ports: [{containerPort: 80, hostPort: 80}]}]
---
name: a claim that is missing
says: "Create the claim, or correct its name"
nodes: [{name: a, labels: {topology.kubernetes.io/zone: a}}]
objects:
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: ROW}
  provisioner: disks.example.com
  volumeBindingMode: WaitForFirstConsumer
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: spare, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: ROW}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW}
- pod:
    volumes: [{name: data, persistentVolumeClaim: {claimName: spare}}]
---
name: a class that is missing
says: "Create the class, or create the claim again with another"
nodes: [{name: a, labels: {topology.kubernetes.io/zone: a}}]
objects:
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: ROW-other}
  provisioner: disks.example.com
  volumeBindingMode: WaitForFirstConsumer
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- objects:
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: ROW}
    provisioner: disks.example.com
    volumeBindingMode: WaitForFirstConsumer
- kubectl: [[delete, pvc, data]]
  objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: ROW}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW-other}
---
name: a claim with no class
says: "Give the claim a storageClassName"
nodes: [{name: a, labels: {topology.kubernetes.io/zone: a}}]
objects:
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: ROW}
  provisioner: disks.example.com
  volumeBindingMode: WaitForFirstConsumer
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- kubectl: [[patch, pvc, data, --patch, '{"spec": {"storageClassName": "ROW"}}']]
---
name: a volume that is missing
says: "Create the volume, or create the claim again with the right volumeName"
nodes: [{name: a}]
objects:
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: ROW-other}
  spec:
    storageClassName: ROW
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    csi: {driver: disks.example.com, volumeHandle: ROW-other}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW, volumeName: ROW}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- objects:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: ROW}
    spec:
      storageClassName: ROW
      accessModes: [ReadWriteOnce]
      capacity: {storage: 1Gi}
      csi: {driver: disks.example.com, volumeHandle: ROW}
- kubectl: [[delete, pvc, data]]
  objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: ROW}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW, volumeName: ROW-other}
---
name: a volume that is too small
says: "Create the claim or the volume again so that they agree"
nodes: [{name: a}]
objects:
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: ROW}
  spec:
    storageClassName: ROW
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Mi}
    csi: {driver: disks.example.com, volumeHandle: ROW}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW, volumeName: ROW}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- kubectl: [[delete, pvc, data]]
  objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: ROW}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}, storageClassName: ROW, volumeName: ROW}
---
name: no free volume
says: "Add such a volume"
nodes: [{name: a}]
objects:
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: ROW}
  provisioner: kubernetes.io/no-provisioner
  volumeBindingMode: WaitForFirstConsumer
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- objects:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: ROW}
    spec:
      storageClassName: ROW
      accessModes: [ReadWriteOnce]
      capacity: {storage: 1Gi}
      csi: {driver: disks.example.com, volumeHandle: ROW}
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [ROW-a]}]}]}}
---
name: a volume on a cordoned node
says: "Keep ROW-b in use (`kubectl uncordon`)"
nodes: [{name: a}, {name: b, unschedulable: true}]
objects:
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: ROW}
  spec:
    storageClassName: ROW
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    csi: {driver: disks.example.com, volumeHandle: ROW}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [ROW-b]}]}]}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW, volumeName: ROW}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- kubectl: [[uncordon, ROW-b]]
---
name: a volume on a node that is not selected
says: "Let it run where its volume is"
nodes: [{name: a, labels: {disk: ssd}}, {name: b}]
objects:
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: ROW}
  spec:
    storageClassName: ROW
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    csi: {driver: disks.example.com, volumeHandle: ROW}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [ROW-b]}]}]}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW, volumeName: ROW}
pod:
  nodeSelector: {disk: ssd}
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- pod:
    volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
name: the topologies of a class
says: "Let it run where that class makes volumes, or use a new claim of another class"
nodes: [{name: a, labels: {topology.kubernetes.io/zone: a}}]
objects:
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: ROW}
  provisioner: disks.example.com
  volumeBindingMode: WaitForFirstConsumer
  allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [b]}]}]
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- nodes: [{name: b, labels: {topology.kubernetes.io/zone: b}}]
- kubectl: [[delete, pvc, data]]
  objects:
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: ROW-other}
    provisioner: disks.example.com
    volumeBindingMode: WaitForFirstConsumer
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: ROW}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW-other}
---
name: a claim for one pod
says: "Give each pod a claim of its own"
nodes: [{name: a, labels: {topology.kubernetes.io/zone: a}}]
replicas: 2
objects:
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: ROW}
  provisioner: disks.example.com
  volumeBindingMode: WaitForFirstConsumer
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}, storageClassName: ROW}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- pod:
    volumes:
    - name: data
      ephemeral: {volumeClaimTemplate: {spec: {storageClassName: ROW, accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}}}
---
name: an attach limit
says: "cannot attach more than 0 volumes of disks.example.com. Add nodes"
nodes: [{name: a}]
objects:
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: ROW}
  spec:
    storageClassName: ROW
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    csi: {driver: disks.example.com, volumeHandle: ROW}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW, volumeName: ROW}
- apiVersion: storage.k8s.io/v1
  kind: CSINode
  metadata: {name: ROW-a}
  spec: {drivers: [{name: disks.example.com, nodeID: a, allocatable: {count: 0}}]}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- nodes: [{name: b}]
---
name: a PriorityClass that is missing
says: "Create it, or correct its name"
nodes: [{name: a}]
pod:
  priorityClassName: ROW
ways:
- objects:
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: ROW}
    value: 10
---
name: a RuntimeClass that is missing
says: "Create it, or correct its name"
nodes: [{name: a}]
pod:
  runtimeClassName: ROW
ways:
- objects:
  - apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: ROW}
    handler: sandbox
---
name: the selector of a RuntimeClass
says: "Add nodes with sandbox=on, or correct the RuntimeClass"
nodes: [{name: a}]
objects:
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata: {name: ROW}
  handler: sandbox
  scheduling: {nodeSelector: {sandbox: "on"}}
pod:
  runtimeClassName: ROW
ways:
- nodes: [{name: b, labels: {sandbox: "on"}}]
- kubectl: [[patch, runtimeclass, ROW, --patch, '{"scheduling": null}']]
---
name: a stated priority
says: "Remove priority from its pod spec"
nodes: [{name: a}]
pod:
  priority: 5
ways:
- pod: {}
---
name: a selector against the namespace's
says: "Change one of the two"
nodes: [{name: a}]
pod:
  nodeSelector: {row: other}
ways:
- pod:
    nodeSelector: {row: ROW}
---
name: Pod Security
says: "Change those fields to meet the level baseline, or run it in a namespace whose label"
nodes: [{name: a}]
namespace: {labels: {pod-security.kubernetes.io/enforce: baseline}}
pod:
  hostPID: true
ways:
- pod: {}
- kubectl: [[label, --overwrite, namespace, ROW, pod-security.kubernetes.io/enforce=privileged]]
---
name: a LimitRange
says: "Change its resources, or the LimitRange"
nodes: [{name: a}]
objects:
- apiVersion: v1
  kind: LimitRange
  metadata: {name: range, namespace: ROW}
  spec: {limits: [{type: Container, max: {cpu: 500m}}]}
pod:
  containers: [{resources: {limits: {cpu: 1}}}]
ways:
- pod:
    containers: [{resources: {limits: {cpu: 500m}}}]
- kubectl: [[delete, limitrange, range]]
  objects:
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: range, namespace: ROW}
    spec: {limits: [{type: Container, max: {cpu: 1}}]}
---
name: a quota
says: "Ask for less, or have the quota raised"
nodes: [{name: a}]
objects:
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: quota, namespace: ROW}
  spec: {hard: {requests.cpu: 500m}}
pod:
  containers: [{resources: {requests: {cpu: 1}}}]
ways:
- pod:
    containers: [{resources: {requests: {cpu: 500m}}}]
- kubectl: [[patch, quota, quota, --patch, '{"spec": {"hard": {"requests.cpu": 1}}}']]
---
name: a request that a quota needs
says: "Set it on every container, or give the namespace a LimitRange with a default"
nodes: [{name: a}]
objects:
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: quota, namespace: ROW}
  spec: {hard: {requests.cpu: 500m}}
ways:
- pod:
    containers: [{resources: {requests: {cpu: 100m}}}]
- objects:
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: range, namespace: ROW}
    spec: {limits: [{type: Container, default: {cpu: 100m}}]}
---
name: a claim that binds at once, and has no volume
says: "Add such a volume, or create the claim again with a class that provisions one"
nodes: [{name: a, labels: {topology.kubernetes.io/zone: a}}]
objects:
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: ROW}, provisioner: kubernetes.io/no-provisioner}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: ROW-other}, provisioner: disks.example.com}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: ROW}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW}
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
ways:
- objects:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: ROW}
    spec: {storageClassName: ROW, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /data}}
- kubectl: [[delete, pvc, data]]
  objects:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: ROW}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ROW-other}
---
name: an inline disk
says: "Give each pod a disk of its own"
nodes: [{name: a}]
objects:
- apiVersion: v1
  kind: Pod
  metadata: {name: other, namespace: ROW}
  spec:
    nodeName: ROW-a
    containers: [{name: c, image: none}]
    volumes: [{name: data, iscsi: {targetPortal: disks.invalid, iqn: "iqn.2001-04.com.example:first", lun: 0}}]
pod:
  volumes: [{name: data, iscsi: {targetPortal: disks.invalid, iqn: "iqn.2001-04.com.example:first", lun: 0}}]
ways:
- pod:
    volumes: [{name: data, iscsi: {targetPortal: disks.invalid, iqn: "iqn.2001-04.com.example:second", lun: 0}}]
