name: openshift-infra
summary: OpenShift, with the other workloads on its infra nodes
note: >-
  Pinned workloads stay on the control plane. A rule, which comes before yours, gives `others` and `agents` the infra
  pool. Administrators taint it in several ways, so every value and effect is tolerated.
source: openshift/openshift-docs, modules/binding-infra-node-workloads-using-taints-tolerations.adoc
poolSelector: node-role.kubernetes.io/master
poolTaints:
- node-role.kubernetes.io/master:NoSchedule
rules:
- classes: [others, agents]
  poolSelector: node-role.kubernetes.io/infra
  poolTaints: [node-role.kubernetes.io/infra]
samples: [openshift-infra]
