name: openshift
summary: OpenShift, which still taints by master
note: The control-plane label exists only from 4.12, so the pool is selected by master.
source: openshift/machine-config-operator, templates/master
poolSelector: node-role.kubernetes.io/master
poolTaints:
- node-role.kubernetes.io/master:NoSchedule
samples: [openshift]
