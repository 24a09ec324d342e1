package scheduler

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// A Rejection holds the nodes that a pod is kept off for one reason.
type Rejection struct {
	Reason Reason
	Nodes  []*cluster.NodeInfo

	// Nearest is the node with the fewest other reasons, and Also holds those reasons. Only Scheduler.Explain sets them.
	Nearest *cluster.NodeInfo
	Also    []Reason
}

// A Reason says why a node does not take a pod, with the figures. All its types are in this file.
//
//sumtype:decl
type Reason interface {
	Cause() Cause
	isReason()
}

// A Cause is a kind of reason, in a word.
type Cause string

// The causes.
const (
	CauseNodeName Cause = "nodeName"
	CauseLabel    Cause = "label"
	CauseTaint    Cause = "taint"
	CauseCordoned Cause = "cordoned"
	CauseRoom     Cause = "room"
	CausePort     Cause = "port"
	CauseSpread   Cause = "spread"
	CauseAffinity Cause = "affinity"
	CauseVolume   Cause = "volume"
	CauseDevice   Cause = "device"
	CauseGroup    Cause = "autoscaler"
)

// These depend on the pod and the node alone.
type (
	// OtherNodeName is the reason of a pod with a nodeName.
	OtherNodeName struct{ Name string }
	// MissingLabels are what the node fails of the pod's nearest term. There are none if every term is empty or invalid.
	MissingLabels struct {
		Labels, Fields []labelexpr.Expression
		AddedBy        cluster.Origin // if admission added them all
	}
	// UntoleratedTaints has all of a node's that the pod does not tolerate.
	UntoleratedTaints struct{ Taints []corev1.Taint }
	// FurtherTaints stands for the untolerated taints of many nodes that each have their own.
	FurtherTaints struct{}
	// Cordoned is for a node that is unschedulable.
	Cordoned struct{}
)

// These depend on the other pods.
type (
	// InsufficientResource is a request, or a pod slot, for which there is no room.
	InsufficientResource struct {
		Resource            corev1.ResourceName
		Requested, MostFree int64
		Holders             []*cluster.Pod // one of each workload whose new pods request it there, unless those are very many
	}
	// PortInUse is a host port.
	PortInUse struct {
		Port    cluster.Port
		Holders []*cluster.Pod
	}
	// MissingTopologyKey is a label that a spread constraint needs.
	MissingTopologyKey struct{ Key string }
	// MaxSkew is a spread constraint whose skew would be exceeded.
	MaxSkew struct {
		Key           string
		HasMinDomains bool
		LacksDomains  bool // the nodes that count have fewer domains than minDomains
		// The pod would have a node if its constraints had these policies set to Honor.
		NeedsTaintsPolicy, NeedsAffinityPolicy bool
	}
	// NoPodToJoin is the pod's required affinity.
	NoPodToJoin struct{ Terms []cluster.Term }
	// AntiAffinity is the pod's own against these pods, or theirs against it.
	AntiAffinity struct {
		Key    string
		Theirs bool
		AreOwn bool // they are all of its own workload
		Pods   []*cluster.Pod
	}
)

// These are about storage.
type (
	// UnusableClaim keeps the pod off every node.
	UnusableClaim struct {
		Claim         string
		State         ClaimState
		Class, Volume string
		Mismatch      cluster.Mismatch
	}
	// VolumeOutOfReach is a bound claim whose volume the node cannot reach.
	VolumeOutOfReach struct {
		Claim string
		Reach []corev1.NodeSelectorTerm
	}
	// NoFreeVolume is for a claim whose class provisions none.
	NoFreeVolume struct {
		Claim, Class string
		Size         int64
	}
	// TopologyNotAllowed is by a class's allowedTopologies.
	TopologyNotAllowed struct {
		Claim, Class string
		Allowed      []corev1.NodeSelectorTerm
	}
	// NoStorageCapacity is by the CSIStorageCapacities of a class.
	NoStorageCapacity struct {
		Claim, Class string
		Size         int64
	}
	// ClaimInUse is a claim with the mode ReadWriteOncePod.
	ClaimInUse struct {
		Claim string
		User  *cluster.Pod
	}
	// DiskInUse is an inline disk that another pod of the node holds.
	DiskInUse struct{ Disk cluster.Disk }
	// AttachLimit is the most volumes that a CSI driver attaches to the node.
	AttachLimit struct {
		Driver string
		Limit  int
	}
	// MissingDriver is a CSI driver that must be on the node first.
	MissingDriver struct{ Driver string }
	// MultiAttach is a ReadWriteOnce volume that is in use on another node than the one which the scheduler picks.
	MultiAttach struct {
		Claim string
		User  *cluster.Pod
	}
)

// These are about device claims.
type (
	// MissingDeviceObject is a ResourceClaim, a ResourceClaimTemplate or a DeviceClass that does not exist.
	MissingDeviceObject struct {
		Kind cluster.Kind
		Name string
	}
	// TooFewDevices is for a node whose ResourceSlices have too few that are free. An empty Driver stands for any.
	TooFewDevices struct {
		Driver string
		Wanted int
	}
	// DevicesElsewhere is a ResourceClaim that a pod on another node holds.
	DevicesElsewhere struct {
		Claim string
		User  *cluster.Pod
	}
)

// These keep a group from starting a node.
type (
	// GroupLimit is what all its nodes may have of a resource.
	GroupLimit struct {
		Group    *cluster.NodeGroup
		Resource corev1.ResourceName
	}
	// GroupNotReady is a NodePool that is not ready, or is being deleted.
	GroupNotReady struct{ Group string }
	// IgnoredByAutoscaler is a pod that picks nodes by their names or by a restricted label, or has too low a priority.
	IgnoredByAutoscaler struct {
		LowPriority     bool
		RestrictedLabel string
	}
)

// A ClaimState says why a claim is unusable.
type ClaimState int

// The states.
const (
	ClaimMissing ClaimState = iota
	ClaimDeleting
	ClaimLost
	ClaimVolumeMissing
	ClaimVolumeMismatch
	ClaimNoDefaultClass
	ClaimClassMissing
	ClaimNoVolume // none matches it, and its class provisions none
)

//revive:disable:exported They all implement Reason.

func (OtherNodeName) Cause() Cause        { return CauseNodeName }
func (MissingLabels) Cause() Cause        { return CauseLabel }
func (UntoleratedTaints) Cause() Cause    { return CauseTaint }
func (FurtherTaints) Cause() Cause        { return CauseTaint }
func (Cordoned) Cause() Cause             { return CauseCordoned }
func (InsufficientResource) Cause() Cause { return CauseRoom }
func (PortInUse) Cause() Cause            { return CausePort }
func (MissingTopologyKey) Cause() Cause   { return CauseSpread }
func (MaxSkew) Cause() Cause              { return CauseSpread }
func (NoPodToJoin) Cause() Cause          { return CauseAffinity }
func (AntiAffinity) Cause() Cause         { return CauseAffinity }
func (UnusableClaim) Cause() Cause        { return CauseVolume }
func (VolumeOutOfReach) Cause() Cause     { return CauseVolume }
func (NoFreeVolume) Cause() Cause         { return CauseVolume }
func (TopologyNotAllowed) Cause() Cause   { return CauseVolume }
func (NoStorageCapacity) Cause() Cause    { return CauseVolume }
func (ClaimInUse) Cause() Cause           { return CauseVolume }
func (DiskInUse) Cause() Cause            { return CauseVolume }
func (AttachLimit) Cause() Cause          { return CauseVolume }
func (MissingDriver) Cause() Cause        { return CauseVolume }
func (MultiAttach) Cause() Cause          { return CauseVolume }
func (MissingDeviceObject) Cause() Cause  { return CauseDevice }
func (TooFewDevices) Cause() Cause        { return CauseDevice }
func (DevicesElsewhere) Cause() Cause     { return CauseDevice }
func (GroupLimit) Cause() Cause           { return CauseGroup }
func (GroupNotReady) Cause() Cause        { return CauseGroup }
func (IgnoredByAutoscaler) Cause() Cause  { return CauseGroup }

//revive:enable:exported

func (OtherNodeName) isReason()        {}
func (MissingLabels) isReason()        {}
func (UntoleratedTaints) isReason()    {}
func (FurtherTaints) isReason()        {}
func (Cordoned) isReason()             {}
func (InsufficientResource) isReason() {}
func (PortInUse) isReason()            {}
func (MissingTopologyKey) isReason()   {}
func (MaxSkew) isReason()              {}
func (NoPodToJoin) isReason()          {}
func (AntiAffinity) isReason()         {}
func (UnusableClaim) isReason()        {}
func (VolumeOutOfReach) isReason()     {}
func (NoFreeVolume) isReason()         {}
func (TopologyNotAllowed) isReason()   {}
func (NoStorageCapacity) isReason()    {}
func (ClaimInUse) isReason()           {}
func (DiskInUse) isReason()            {}
func (AttachLimit) isReason()          {}
func (MissingDriver) isReason()        {}
func (MultiAttach) isReason()          {}
func (MissingDeviceObject) isReason()  {}
func (TooFewDevices) isReason()        {}
func (DevicesElsewhere) isReason()     {}
func (GroupLimit) isReason()           {}
func (GroupNotReady) isReason()        {}
func (IgnoredByAutoscaler) isReason()  {}

// IsMismatch reports whether the reason is a node's name, labels or taints, whatever else runs there.
func (r Rejection) IsMismatch() bool {
	return slices.Contains([]Cause{CauseNodeName, CauseLabel, CauseTaint, CauseCordoned}, r.Reason.Cause())
}

// Merge joins the rejections that have equal reasons.
func Merge(rejections ...Rejection) []Rejection {
	var merged []Rejection
	for _, r := range rejections {
		if i := slices.IndexFunc(merged, func(known Rejection) bool { return reflect.DeepEqual(known.Reason, r.Reason) }); i >= 0 {
			merged[i].Nodes = append(merged[i].Nodes, r.Nodes...)
			if r.Nearest != nil && len(r.Also) < len(merged[i].Also) {
				merged[i].Nearest, merged[i].Also = r.Nearest, r.Also
			}
		} else {
			r.Nodes = slices.Clip(r.Nodes)
			merged = append(merged, r)
		}
	}
	return merged
}

// A nodeFilter is a filter that finds its reason node by node. A nil reason lets the pod pass.
type nodeFilter func(*cluster.NodeInfo) Reason

func (f nodeFilter) passes(node *cluster.NodeInfo) bool {
	return f(node) == nil
}

func (f nodeFilter) explain(nodes []*cluster.NodeInfo) []Rejection {
	rejections := make([]Rejection, len(nodes))
	for i, node := range nodes {
		rejections[i] = Rejection{Reason: f(node), Nodes: nodes[i : i+1]}
	}
	return Merge(rejections...)
}

// A simpleFilter has the same reason for all the nodes that fail its test.
type simpleFilter struct {
	test   func(*cluster.NodeInfo) bool
	reason func(failing []*cluster.NodeInfo) Reason
}

func (f simpleFilter) passes(node *cluster.NodeInfo) bool {
	return f.test(node)
}

func (f simpleFilter) explain(nodes []*cluster.NodeInfo) []Rejection {
	return []Rejection{{Reason: f.reason(nodes), Nodes: nodes}}
}

// rejectAll returns a filter that no node passes.
func rejectAll(reason Reason) filter {
	return nodeFilter(func(*cluster.NodeInfo) Reason { return reason })
}

// podsOn returns the pods on the nodes that pass a test.
func podsOn(nodes []*cluster.NodeInfo, test func(*cluster.Pod) bool) []*cluster.Pod {
	var pods []*cluster.Pod
	for _, node := range nodes {
		for _, pod := range node.Pods {
			if test(pod) {
				pods = append(pods, pod)
			}
		}
	}
	return pods
}
