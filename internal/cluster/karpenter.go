package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Karpenter sets some labels of a new node from the instance that it chooses, so a pod may ask for any value of them.

// karpenterLabels are those of every provider. Source: kubernetes-sigs/karpenter, pkg/apis/v1/labels.go.
var karpenterLabels = []string{
	corev1.LabelOSStable, corev1.LabelArchStable, corev1.LabelInstanceTypeStable, corev1.LabelWindowsBuild,
	corev1.LabelTopologyZone, corev1.LabelTopologyRegion, CapacityTypeLabel,
}

// A provider is Karpenter's for one cloud, with the closed list of labels that it adds.
type provider struct {
	nodeClassLabel string // every node of the provider has it
	restricted     string // the domain in which a pod may name no other label
	labels         []string
}

// awsInstanceLabels are named alike by both of AWS's providers, each in its own domain.
const awsInstanceLabels = `instance-hypervisor instance-encryption-in-transit-supported instance-category instance-capability-flex
	instance-family instance-generation instance-size instance-local-nvme instance-cpu instance-cpu-manufacturer
	instance-cpu-sustained-clock-speed-mhz instance-memory instance-ebs-bandwidth instance-network-bandwidth instance-gpu-name
	instance-gpu-manufacturer instance-gpu-count instance-gpu-memory instance-accelerator-name instance-accelerator-manufacturer
	instance-accelerator-count capacity-reservation-id capacity-reservation-type`

var providers = []provider{
	{ // Source: aws/karpenter-provider-aws, pkg/apis/v1/labels.go.
		nodeClassLabel: "karpenter.k8s.aws/ec2nodeclass",
		restricted:     "karpenter.k8s.aws",
		labels: slices.Concat(
			inDomain("karpenter.k8s.aws", awsInstanceLabels),
			inDomain("karpenter.k8s.aws", "capacity-reservation-interruptible instance-tenancy placement-group-id placement-group-partition"),
			[]string{"topology.k8s.aws/zone-id", "nvidia.com/gpu.present"},
		),
	},
	{ // Source: the EKS user guide, on migrating from Karpenter to Auto Mode.
		nodeClassLabel: "eks.amazonaws.com/nodeclass",
		labels:         append(inDomain("eks.amazonaws.com", awsInstanceLabels), "topology.k8s.aws/zone-id"),
	},
	{ // Source: Azure/karpenter-provider-azure, pkg/apis/v1beta1/labels.go.
		nodeClassLabel: "karpenter.azure.com/aksnodeclass",
		restricted:     "karpenter.azure.com",
		labels: slices.Concat(
			inDomain("karpenter.azure.com", `sku-name sku-family sku-series sku-version sku-cpu sku-memory sku-networking-accelerated
				sku-storage-premium-capable sku-storage-ephemeralos-maxsize sku-gpu-name sku-gpu-manufacturer sku-gpu-count placement-scope`),
			inDomain("kubernetes.azure.com", "sku-cpu sku-memory cluster mode priority os-sku fips_enabled"),
		),
	},
}

func inDomain(domain, names string) []string {
	keys := strings.Fields(names)
	for i, name := range keys {
		keys[i] = domain + "/" + name
	}
	return keys
}

// IsWellKnown reports whether Karpenter sets the label on a node that has these. If they name no provider, it may be any.
func IsWellKnown(key string, labels map[string]string) bool {
	if slices.Contains(karpenterLabels, key) {
		return true
	}
	hasLabel := func(p provider) bool { return slices.Contains(p.labels, key) }
	if i := slices.IndexFunc(providers, func(p provider) bool { return labels[p.nodeClassLabel] != "" }); i >= 0 {
		return hasLabel(providers[i])
	}
	return slices.ContainsFunc(providers, hasLabel)
}

// IsRestricted reports whether the Karpenter of a node with these labels ignores a pod that names the key: it is in
// Karpenter's own domain or its provider's, and is not well known.
func IsRestricted(key string, labels map[string]string) bool {
	domain, _, hasDomain := strings.Cut(key, "/")
	if !hasDomain || key == NodePoolLabel || IsWellKnown(key, labels) {
		return false
	}
	isIn := func(restricted string) bool { return strings.HasSuffix("."+domain, "."+restricted) }
	return isIn("karpenter.sh") || slices.ContainsFunc(providers, func(p provider) bool {
		return labels[p.nodeClassLabel] != "" && key != p.nodeClassLabel && p.restricted != "" && isIn(p.restricted)
	})
}

// KarpenterLabel returns the label that Karpenter reads key as. A storage driver's zone is the zone.
func KarpenterLabel(key string) string {
	if IsZoneLabel(key) {
		return corev1.LabelTopologyZone
	}
	return StableLabel(key)
}
