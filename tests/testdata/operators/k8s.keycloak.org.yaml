apiVersion: k8s.keycloak.org/v2alpha1
kind: Keycloak
metadata:
  name: login
  annotations:
    test/parts: "spec.scheduling=moves:2, spec.update.scheduling=moves:1, spec.import.scheduling=moves:1"
spec:
  instances: 2
  update: {scheduling: {}}
  import: {scheduling: {tolerations: [{key: slow-disk, operator: Exists}]}}
---
apiVersion: k8s.keycloak.org/v2alpha1
kind: Keycloak
metadata:
  name: templated
  annotations:
    test/parts: "spec.unsupported.podTemplate.spec=moves:1"
spec:
  update: {strategy: Auto}
  scheduling: {}
  unsupported: {podTemplate: {spec: {tolerations: [{key: slow-disk, operator: Exists}]}}}
---
# Its Jobs would select the pool and not tolerate its taint.
apiVersion: k8s.keycloak.org/v2alpha1
kind: Keycloak
metadata:
  name: template-only
  annotations:
    test/parts: "spec.unsupported.podTemplate.spec=left:1"
spec:
  update: {strategy: Auto}
  unsupported: {podTemplate: {spec: {tolerations: [{key: slow-disk, operator: Exists}]}}}
