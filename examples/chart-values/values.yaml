controller:
  replicas: 2  # one for each zone
  runOnControlPlane: true
