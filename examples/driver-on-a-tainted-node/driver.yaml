# A hostpath driver, cut down to what matters here. Each of its pods makes and mounts the volumes of its own node.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: hostpath.csi.k8s.io
spec:
  attachRequired: false
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: hostpath
provisioner: hostpath.csi.k8s.io
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: hostpath-driver
  namespace: kube-system
spec:
  selector:
    matchLabels: {app: hostpath-driver}
  template:
    metadata:
      labels: {app: hostpath-driver}
    spec:
      containers:
      - name: driver
        image: hostpath-driver:1.0
        args: [--drivername=hostpath.csi.k8s.io]
      - name: registrar
        image: csi-node-driver-registrar:1.0
      - name: provisioner
        image: csi-provisioner:1.0
        args: [--node-deployment]
