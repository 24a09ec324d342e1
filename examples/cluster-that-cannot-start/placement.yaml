apiVersion: placement.fn/v1
kind: SetPlacement
metadata:
  name: placement
profile: none
rules:
- {target: {kind: Deployment, namespace: kube-system, name: cloud-controller-manager}, tolerate: ["node.kubernetes.io/not-ready:NoSchedule"]}
