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

// IsZoneLabel reports whether the key is the standard one for a zone, or a storage driver's own.
func IsZoneLabel(key string) bool {
	return strings.HasPrefix(key, "topology.") && strings.HasSuffix(key, "/zone")
}

// IsCloudLabel reports whether a cloud sets the label from a machine's place or type.
func IsCloudLabel(key string) bool {
	key = StableLabel(key)
	return IsZoneLabel(key) || key == corev1.LabelTopologyRegion || key == corev1.LabelInstanceTypeStable
}

// IsOwnedLabel reports whether the kubelet, a cloud or an autoscaler sets the label, so that nobody else should.
func IsOwnedLabel(key string) bool {
	domains := []string{"cloud.google.com/", "eks.amazonaws.com/", "kubernetes.azure.com/", "karpenter.", "topology."}
	return key == corev1.LabelHostname || key == corev1.LabelWindowsBuild || IsPlatformLabel(key) || IsCloudLabel(key) || IsGroupLabel(key) ||
		slices.ContainsFunc(domains, func(domain string) bool { return strings.HasPrefix(key, domain) })
}

// A Cloud is a managed service whose API server has admission plugins of its own.
type Cloud int

// The clouds.
const (
	NoCloud Cloud = iota
	GKE
	EKS
	AKS
)

// cloudOf knows one by the labels of its nodes.
func cloudOf(nodes []Node) Cloud {
	for _, node := range nodes {
		for key := range node.Labels {
			switch {
			case strings.HasPrefix(key, "cloud.google.com/gke-"):
				return GKE
			case strings.HasPrefix(key, "eks.amazonaws.com/"), strings.HasPrefix(key, "alpha.eksctl.io/"):
				return EKS
			case strings.HasPrefix(key, "kubernetes.azure.com/"):
				return AKS
			}
		}
	}
	return NoCloud
}
