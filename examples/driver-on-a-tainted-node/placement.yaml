apiVersion: placement.fn/v1
kind: SetPlacement
metadata:
  name: placement
profile: none
rules:
- {target: {kind: DaemonSet, namespace: kube-system, name: hostpath-driver}, tolerate: ["dedicated=database:NoSchedule"]}
