replicas: 2
nodeSelector:
  node-role.kubernetes.io/master: ''  # beside etcd
tolerations: []
