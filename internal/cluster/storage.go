package cluster

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/labelexpr"
)

// VolumeTraits are what a claim asks for, and a volume has.
type VolumeTraits struct {
	Size            int64 // 0 if it is not known
	AccessModes     []corev1.PersistentVolumeAccessMode
	Block           bool
	AttributesClass string
}

// A Claim is a PersistentVolumeClaim.
type Claim struct {
	types.NamespacedName
	VolumeTraits
	State        ClaimState
	UID          string
	Class        *string // nil takes the default class
	Selector     *metav1.LabelSelector
	Volume       string
	Bound        bool
	Lost         bool
	Deleting     bool
	SelectedNode string // where its volume is being provisioned
}

// A ClaimState says whether the API server has a claim.
type ClaimState int

// The states.
const (
	ClaimInCluster ClaimState = iota // it was read from the cluster
	ClaimToCreate                    // it is among the manifests or from a StatefulSet's template, and no pod has needed it yet
	ClaimCreated                     // one has
	ClaimEphemeral                   // it comes and goes with a new pod
)

// ClassName returns "" for a claim with no class.
func (c *Claim) ClassName() string {
	if c.Class == nil {
		return ""
	}
	return *c.Class
}

// appliedTo keeps what the control plane has given the old claim, which may be nil. One with a UID was read from the
// cluster, and is not applied.
func (c *Claim) appliedTo(old *Claim) *Claim {
	switch {
	case old == nil || c.UID != "":
		return c
	case old.Bound || old.Lost || old.Deleting:
		return old
	}
	applied := *c
	applied.State = old.State
	applied.UID = old.UID
	applied.Class = cmp.Or(c.Class, old.Class)
	applied.Volume = cmp.Or(c.Volume, old.Volume)
	applied.SelectedNode = cmp.Or(c.SelectedNode, old.SelectedNode)
	return &applied
}

// A Volume is a PersistentVolume.
type Volume struct {
	VolumeTraits
	Name          string
	Labels        map[string]string
	Class         string
	Driver        string               // the CSI driver, also for a type that is migrated to one
	Claim         types.NamespacedName // the one that it is reserved for, if any
	ClaimUID      string
	IsProvisioned bool                      // it is yet to be, for a pod that was played out
	Unavailable   bool                      // it is released, failed or being deleted
	Terms         []corev1.NodeSelectorTerm // its node affinity; none means any node
	Zones         map[string][]string       // by the key of a zone or region label that it has, the values
}

// appliedTo keeps the old volume, which may be nil, if that has more of a claimRef. Applying removes none of its fields.
func (v *Volume) appliedTo(old *Volume) *Volume {
	switch {
	case old == nil:
		return v
	case old.Claim.Name != "" && v.Claim.Name == "", old.ClaimUID != "" && v.ClaimUID == "":
		return old
	}
	return v
}

// A Mismatch is the field by which a volume cannot serve a claim.
type Mismatch string

// The mismatches.
const (
	NoMismatch              Mismatch = ""
	MismatchClaimRef        Mismatch = "claimRef"
	MismatchPhase           Mismatch = "phase"
	MismatchClass           Mismatch = "storageClassName"
	MismatchCapacity        Mismatch = "capacity"
	MismatchVolumeMode      Mismatch = "volumeMode"
	MismatchAttributesClass Mismatch = "volumeAttributesClassName"
	MismatchAccessModes     Mismatch = "accessModes"
)

// Mismatch follows checkVolumeSatisfyClaim in kubernetes/kubernetes, pkg/controller/volume/persistentvolume.
func (v *Volume) Mismatch(c *Claim) Mismatch {
	lacksMode := func(mode corev1.PersistentVolumeAccessMode) bool { return !slices.Contains(v.AccessModes, mode) }
	switch {
	case v.Claim.Name != "" && (v.Claim != c.NamespacedName || v.ClaimUID != "" && v.ClaimUID != c.UID):
		return MismatchClaimRef
	case v.Unavailable:
		return MismatchPhase
	case c.Class != nil && v.Class != *c.Class:
		return MismatchClass
	case v.Size > 0 && v.Size < c.Size:
		return MismatchCapacity
	case v.Block != c.Block:
		return MismatchVolumeMode
	case v.AttributesClass != c.AttributesClass:
		return MismatchAttributesClass
	case len(v.AccessModes) > 0 && slices.ContainsFunc(c.AccessModes, lacksMode):
		return MismatchAccessModes
	}
	return NoMismatch
}

// IsSingleNode reports whether the volume attaches to only one node at a time.
func (t VolumeTraits) IsSingleNode() bool {
	return len(t.AccessModes) > 0 && !slices.Contains(t.AccessModes, corev1.ReadWriteMany) && !slices.Contains(t.AccessModes, corev1.ReadOnlyMany)
}

// Reach returns where the volume can be used: its node affinity, or else the zones that its labels name.
func (v *Volume) Reach() []corev1.NodeSelectorTerm {
	if len(v.Terms) > 0 || len(v.Zones) == 0 {
		return v.Terms
	}
	var term corev1.NodeSelectorTerm
	for _, key := range slices.Sorted(maps.Keys(v.Zones)) {
		term.MatchExpressions = append(term.MatchExpressions, labelexpr.In(key, v.Zones[key]...))
	}
	return []corev1.NodeSelectorTerm{term}
}

// A StorageClass says how volumes are provisioned.
type StorageClass struct {
	Name              string
	Provisioner       string // empty if there is none. One that is migrated has the name of its CSI driver
	WaitsForConsumer  bool
	IsDefault         bool
	Created           string                    // in RFC 3339; empty for one that is yet to be
	AllowedTopologies []corev1.NodeSelectorTerm // none means any node
}

// A CSIDriver says how a driver's volumes are used.
type CSIDriver struct {
	Name              string
	SkipsAttach       bool
	PublishesCapacity bool
	MustBeOnNode      bool // preventPodSchedulingIfMissing
}

// A CSINode lists the drivers of the node that has its name.
type CSINode struct {
	Name    string
	Drivers map[string]NodeDriver
}

// HasDriver reports whether the node has registered a driver. The CSINode may be nil.
func (n *CSINode) HasDriver(name string) bool {
	if n == nil {
		return false
	}
	_, isRegistered := n.Drivers[name]
	return isRegistered
}

// A NodeDriver is a CSI driver on one node.
type NodeDriver struct {
	AttachLimit  *int
	TopologyKeys []string
}

// A StorageCapacity is a CSIStorageCapacity.
type StorageCapacity struct {
	Class   string
	Nodes   *metav1.LabelSelector // nil means none
	Largest int64                 // the size of the largest volume that can be provisioned
}

// An Attachment is a VolumeAttachment.
type Attachment struct {
	Node, Driver, Volume string
}
