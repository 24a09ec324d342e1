apiVersion: apps/v1
kind: Deployment
metadata:
  name: backup-controller
  namespace: backup
spec:
  replicas: 1
  selector:
    matchLabels: {app: backup-controller}
  template:
    metadata:
      labels: {app: backup-controller}
    spec:
      nodeSelector:
        node-role.kubernetes.io/control-plane: ""
      tolerations:
      - key: node-role.kubernetes.io/control-plane
        effect: NoSchedule
      containers:
      - name: controller
        image: example.com/backup-controller:1.0
