apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata:
  name: edge
  annotations:
    test/parts: "spec.provider.kubernetes.envoyDeployment.pod=moves:3"
spec: {provider: {type: Kubernetes, kubernetes: {envoyHpa: {minReplicas: 3, maxReplicas: 9}}}}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata:
  name: each-node
  annotations:
    test/parts: "spec.provider.kubernetes.envoyDaemonSet.pod=agent"
spec: {provider: {type: Kubernetes, kubernetes: {envoyDaemonSet: {}}}}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata:
  name: on-host
  annotations:
    test/parts: ""
spec: {provider: {type: Host}}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata:
  name: bare
  annotations:
    test/parts: "spec.provider.kubernetes.envoyDeployment.pod=left:1"
spec: {concurrency: 2}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata:
  name: merged
  annotations:
    test/parts: "spec.provider.kubernetes.envoyDeployment.pod=left:1"
spec: {mergeType: JSONMerge, provider: {type: Kubernetes}}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata:
  name: merged-deployment
  annotations:
    test/parts: "spec.provider.kubernetes.envoyDeployment.pod=moves:2"
spec: {mergeType: StrategicMerge, provider: {type: Kubernetes, kubernetes: {envoyDeployment: {replicas: 2}}}}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata:
  name: replacing
  annotations:
    test/parts: "spec.provider.kubernetes.envoyDeployment.pod=moves:1"
spec: {mergeType: Replace, provider: {type: Kubernetes}}
