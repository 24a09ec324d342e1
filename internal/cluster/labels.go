package cluster

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// NodePoolLabel names the Karpenter NodePool of a node, and CapacityTypeLabel says how the node is paid for.
const (
	NodePoolLabel     = "karpenter.sh/nodepool"
	CapacityTypeLabel = "karpenter.sh/capacity-type"
)

// groupLabels name a node's group.
var groupLabels = []string{
	NodePoolLabel, "eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name", "cloud.google.com/gke-nodepool",
	"kubernetes.azure.com/agentpool", "agentpool", "kops.k8s.io/instancegroup",
}

// IsGroupLabel reports whether a cloud names its node groups with key.
func IsGroupLabel(key string) bool {
	return slices.Contains(groupLabels, key)
}

var stableLabels = map[string]string{
	"beta.kubernetes.io/os":                 corev1.LabelOSStable,
	"beta.kubernetes.io/arch":               corev1.LabelArchStable,
	corev1.LabelInstanceType:                corev1.LabelInstanceTypeStable,
	corev1.LabelFailureDomainBetaZone:       corev1.LabelTopologyZone,
	corev1.LabelFailureDomainBetaRegion:     corev1.LabelTopologyRegion,
	"kubernetes.azure.com/scalesetpriority": "kubernetes.azure.com/priority",
}

// StableLabel returns the label that has replaced key, or key if it is not deprecated.
func StableLabel(key string) string {
	return cmp.Or(stableLabels[key], key)
}

// IsPlatformLabel reports whether the kubelet sets the label from the machine's operating system or processor.
func IsPlatformLabel(key string) bool {
	key = StableLabel(key)
	return key == corev1.LabelOSStable || key == corev1.LabelArchStable
}

// wellKnown are the starts of the labels that Karpenter and its providers set from the instance that they choose.
var wellKnown = []string{
	corev1.LabelOSStable, corev1.LabelArchStable, corev1.LabelInstanceTypeStable, corev1.LabelWindowsBuild,
	corev1.LabelTopologyZone, corev1.LabelTopologyRegion, CapacityTypeLabel,
	"karpenter.k8s.aws/", "topology.k8s.aws/", "topology.ebs.csi.aws.com/zone", "karpenter.azure.com/", "topology.disk.csi.azure.com/zone",
	"eks.amazonaws.com/instance-",
}

func isWellKnown(key string) bool {
	return hasAnyPrefix(key, wellKnown)
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// ToleratesExtendedResources reports whether the cluster gives a pod that requests an extended resource a toleration
// for the taint of that name. GKE, EKS and AKS turn that admission plugin on, and are known by their nodes' labels.
func (c *Cluster) ToleratesExtendedResources() bool {
	clouds := []string{"cloud.google.com/gke-", "eks.amazonaws.com/", "alpha.eksctl.io/", "kubernetes.azure.com/"}
	return slices.ContainsFunc(c.Machines, func(m Machine) bool {
		for key := range m.Labels {
			if hasAnyPrefix(key, clouds) {
				return true
			}
		}
		return false
	})
}
