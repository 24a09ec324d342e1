# Kinds that describe pods or select nodes, but make no pods to place. They are never touched or warned about.
# With no kind, a row means the group and its subgroups.

# Schemas, policies and build settings, which quote pod specs.
- {group: "", kind: Secret}
- {group: apiextensions.k8s.io}
- {group: admissionregistration.k8s.io}
- {group: apiextensions.crossplane.io, kind: CompositeResourceDefinition}
- {group: kyverno.io}
- {group: gatekeeper.sh}
- {group: policies.kubewarden.io}
- {group: kustomize.config.k8s.io}
- {group: kpt.dev}
- {group: placement.fn}

# Kubernetes' own runtimes, devices and storage.
- {group: node.k8s.io}
- {group: resource.k8s.io}
- {group: storage.k8s.io}

# Queues and node provisioning.
- {group: kueue.x-k8s.io}
- {group: karpenter.sh}
- {group: karpenter.k8s.aws}
- {group: karpenter.azure.com}
- {group: scheduling.volcano.sh}

# Networks: the selector says which nodes announce, peer or are configured.
- {group: metallb.io, kind: "BGPAdvertisement, BGPPeer, IPAddressPool, L2Advertisement"}
- {group: frrk8s.metallb.io}
- {group: sriovnetwork.openshift.io, kind: "SriovNetworkNodePolicy, SriovNetworkPoolConfig"}
- {group: projectcalico.org}
- {group: cilium.io}
- {group: nmstate.io, kind: NodeNetworkConfigurationPolicy}
- {group: k8s.ovn.org}

# Labelling, tuning, upgrading and repairing nodes.
- {group: nfd.k8s-sigs.io, kind: "NodeFeature, NodeFeatureGroup, NodeFeatureRule"}
- {group: nfd.openshift.io, kind: "NodeFeature, NodeFeatureGroup, NodeFeatureRule"}
- {group: machineconfiguration.openshift.io}
- {group: performance.openshift.io, kind: PerformanceProfile}
- {group: tuned.openshift.io}
- {group: upgrade.cattle.io, kind: Plan}
- {group: remediation.medik8s.io}
