name: portable
summary: one output for every distribution, for a bundle's author
note: >-
  The pool is the control plane in every spelling, so a rule about it becomes one term for each. A pin becomes a
  preference, and every workload may run on the control plane. A pinned DaemonSet stays pinned, and so has no pods
  where the control plane has no nodes. `policy` does not take this profile.
source: the profiles of its distributions
poolSelector: node-role.kubernetes.io/control-plane
poolAlternatives:
- node-role.kubernetes.io/master
- node-role.kubernetes.io/controlplane
- node.kubernetes.io/microk8s-controlplane
- node.k0sproject.io/role=control-plane
- kubernetes.io/role in (control-plane,master)
poolTaints:
- node-role.kubernetes.io/control-plane:NoSchedule
- node-role.kubernetes.io/master:NoSchedule
- node-role.kubernetes.io/etcd:NoExecute
- CriticalAddonsOnly:NoExecute
stances:
  pinned: prefer
  workerOnly: avoid
  agents: allow
  others: allow
spread: soften
distributions: [kind, minikube, kubeadm, kubespray, kops, talos, k0s, k3s, rke2, microk8s, openshift, eks, gke, aks]
