apiVersion: operator.tigera.io/v1
kind: Installation
metadata:
  name: plain
  annotations:
    test/parts: >-
      spec.calicoKubeControllersDeployment.spec.template.spec=moves:1, spec.typhaDeployment.spec.template.spec=left:1,
      spec.calicoNodeDaemonSet.spec.template.spec=agent, spec.csiNodeDriverDaemonSet.spec.template.spec=agent
spec: {calicoNetwork: {ipPools: [{cidr: 10.44.0.0/16, nodeSelector: all()}]}}
---
apiVersion: operator.tigera.io/v1
kind: Installation
metadata:
  name: placed
  annotations:
    test/parts: >-
      spec=left:1, spec.typhaDeployment.spec.template.spec=left:1, spec.calicoNodeDaemonSet.spec.template.spec=agent,
      spec.calicoNodeWindowsDaemonSet.spec.template.spec=agent
spec:
  kubeletVolumePluginPath: None
  controlPlaneTolerations: [{key: infra, operator: Exists}]
  calicoNodeWindowsDaemonSet: {spec: {template: {spec: {containers: []}}}}
---
apiVersion: operator.tigera.io/v1
kind: APIServer
metadata:
  name: default
  annotations:
    test/parts: "spec.apiServerDeployment.spec.template.spec=left:1"
---
apiVersion: operator.tigera.io/v1
kind: Whisker
metadata:
  name: default
  annotations:
    test/parts: "spec.whiskerDeployment.spec.template.spec=moves:1"
---
apiVersion: operator.tigera.io/v1
kind: Goldmane
metadata:
  name: default
  annotations:
    test/parts: "spec.goldmaneDeployment.spec.template.spec=moves:1"
