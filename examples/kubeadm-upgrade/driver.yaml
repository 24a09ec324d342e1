apiVersion: apps/v1
kind: Deployment
metadata:
  name: disk-controller
  namespace: storage
spec:
  selector:
    matchLabels: {app: disk-controller}
  template:
    metadata:
      labels: {app: disk-controller}
    spec:
      nodeSelector:
        node-role.kubernetes.io/master: ""
      tolerations:
      - key: node-role.kubernetes.io/master
        operator: Exists
      containers:
      - name: main
        image: example.com/disk-controller:1.0
