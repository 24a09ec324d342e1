apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: database
  namespace: default
spec:
  serviceName: database
  selector:
    matchLabels: {app: database}
  template:
    metadata:
      labels: {app: database}
    spec:
      nodeSelector: {dedicated: database}
      tolerations:
      - {key: dedicated, value: database, effect: NoSchedule}
      containers:
      - name: database
        image: database:1.0
        volumeMounts:
        - {name: data, mountPath: /data}
  volumeClaimTemplates:
  - metadata:
      name: data
    spec:
      storageClassName: hostpath
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 1Gi}
