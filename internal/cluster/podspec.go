package cluster

import (
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// A PodSpec is what the control plane reads of a pod's spec, to decide where it runs.
type PodSpec struct {
	PodPlacement
	NodeName       string
	HostNetwork    bool
	Ports          []Port
	ClaimNames     []string
	Ephemeral      []Claim // templates, each with the name of its volume
	Disks          []Disk
	InlineDrivers  []string // of its csi volumes
	Plugin         *Plugin  // nil unless other pods depend on it
	Resources      Resources
	RuntimeClass   string
	PriorityClass  string
	StatedPriority *int32 // that of spec.priority, which must be its class's
	OS             string // that of spec.os, which only the kubelet reads
	HasDeadline    bool   // it has activeDeadlineSeconds, by which quotas are scoped
	Unmodelled     []Unmodelled
	Security       Security
	DeviceClaims   []DeviceClaim
	DeviceUses     []DeviceUse

	// Admission sets these.
	Totals
	Priority        int32
	PriorityUnknown bool // it names a class that was not given
	NeverPreempts   bool
	SelectorFrom    map[string]Origin // for each key of the nodeSelector that admission added, from what
}

// Security is a pod in JSON, with only the fields that Pod Security reads. It is empty if they are not known. It is text since
// few namespaces enforce a level, and the API's types take ten times the memory.
type Security string

// A DeviceClaim is an entry of a pod's resourceClaims.
type DeviceClaim struct {
	Name, Claim, Template string
}

// A DeviceUse is an entry of a container's resources.claims.
type DeviceUse struct {
	List             string // containers or initContainers
	Container, Claim string
}

// An Unmodelled field has a say in whether a pod runs, and is not played out.
type Unmodelled struct {
	Field, Value string
}

// String writes the field as in a manifest.
func (u Unmodelled) String() string {
	if u.Value == "" {
		return u.Field
	}
	return u.Field + ": " + u.Value
}

// An Origin is an object that admission takes a rule from.
type Origin struct {
	Kind Kind
	Name string
}

// PodPlacement holds the fields of a pod spec that say where it may run.
type PodPlacement struct {
	NodeSelector map[string]string
	Affinity     *corev1.Affinity
	Tolerations  []corev1.Toleration
	Spread       []corev1.TopologySpreadConstraint
}

// NodeAffinity returns the node affinity, which is empty if it has none.
func (p PodPlacement) NodeAffinity() corev1.NodeAffinity {
	if p.Affinity == nil || p.Affinity.NodeAffinity == nil {
		return corev1.NodeAffinity{}
	}
	return *p.Affinity.NodeAffinity
}

// RequiredTerms returns the required terms of the node affinity.
func (p PodPlacement) RequiredTerms() []corev1.NodeSelectorTerm {
	if required := p.NodeAffinity().RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		return required.NodeSelectorTerms
	}
	return nil
}

// NodeTerms returns a term for each way to satisfy both the nodeSelector and the required node affinity.
func (p PodPlacement) NodeTerms() []corev1.NodeSelectorTerm {
	return labelexpr.Alternatives(p.NodeSelector, p.RequiredTerms())
}

// A Port is a host port that a pod holds.
type Port struct {
	Number   string // or a placeholder for one
	Protocol string
	Address  string // empty for every address
}

// Conflicts reports whether one node cannot give both ports.
func (p Port) Conflicts(other Port) bool {
	return p.Number == other.Number && p.Protocol == other.Protocol && (p.Address == "" || other.Address == "" || p.Address == other.Address)
}

// A Disk is a volume that a pod names inline, and not through a claim.
type Disk struct {
	Type, ID  string // as in iscsi, and its IQN
	Driver    string // the CSI driver that attaches it, if one does
	Exclusive bool   // no other pod of its node may use it
}
