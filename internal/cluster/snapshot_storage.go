package cluster

import (
	"iter"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/labelexpr"
)

// addStorage takes a later claim or volume over an earlier one, but applying one again does not unbind it.
func (s *Snapshot) addStorage(objects []Object) {
	for _, claim := range ObjectsOf[*Claim](objects) {
		s.PutClaim(claim.appliedTo(s.claims[claim.NamespacedName]))
	}
	for _, volume := range ObjectsOf[*Volume](objects) {
		s.PutVolume(volume.appliedTo(s.volumes[volume.Name]))
	}
	unbound := map[string][]*Volume{}
	for _, volume := range s.volumes {
		claim := s.claims[volume.Claim]
		switch {
		case volume.Unavailable || claim != nil && claim.Bound:
		case volume.Claim.Name != "" && !s.Given.Has(KindClaim) && (claim == nil || volume.ClaimUID != ""): // so it is bound to one that was not given
			s.PutClaim(&Claim{NamespacedName: volume.Claim, VolumeTraits: volume.VolumeTraits, Class: &volume.Class, Volume: volume.Name, Bound: true})
		default:
			unbound[volume.Class] = append(unbound[volume.Class], volume)
		}
	}
	for class, volumes := range unbound {
		put(&s.freeVolumes, class, newFreeVolumes(volumes))
	}
}

// Storage returns the claims and the volumes as they are now, in the order of their names.
func (s *Snapshot) Storage() []Object {
	flat, read := s.Branch(), s.asRead()
	var objects []Object
	claims := slices.AppendSeq(slices.Collect(maps.Keys(read.claims)), maps.Keys(flat.claims))
	slices.SortFunc(claims, func(a, b types.NamespacedName) int { return strings.Compare(a.String(), b.String()) })
	for _, name := range slices.Compact(claims) {
		objects = append(objects, s.Claim(name))
	}
	volumes := slices.AppendSeq(slices.Collect(maps.Keys(read.volumes)), maps.Keys(flat.volumes))
	slices.Sort(volumes)
	for _, name := range slices.Compact(volumes) {
		objects = append(objects, s.Volume(name))
	}
	return objects
}

// Claim returns nil if there is none.
func (s *Snapshot) Claim(name types.NamespacedName) *Claim {
	for layer := range s.layers() {
		if claim := layer.claims[name]; claim != nil {
			return claim
		}
	}
	return nil
}

// PutClaim adds or replaces a claim. It must not be modified afterwards.
func (s *Snapshot) PutClaim(claim *Claim) {
	put(&s.claims, claim.NamespacedName, claim)
}

// SumOverClaims adds up a figure over the claims of a namespace: over those that were read, and those created since.
func (s *Snapshot) SumOverClaims(namespace string, figure func(*Claim) int64) (read, created int64) {
	for layer := range s.layers() {
		for name, claim := range layer.claims {
			switch {
			case name.Namespace != namespace || s.Claim(name) != claim:
			case claim.State == ClaimInCluster:
				read += figure(claim)
			case claim.State == ClaimCreated:
				created += figure(claim)
			}
		}
	}
	return read, created
}

// Volume returns nil if there is none.
func (s *Snapshot) Volume(name string) *Volume {
	for layer := range s.layers() {
		if volume := layer.volumes[name]; volume != nil {
			return volume
		}
	}
	return nil
}

// PutVolume adds or replaces a volume. It must not be modified afterwards.
func (s *Snapshot) PutVolume(volume *Volume) {
	put(&s.volumes, volume.Name, volume)
}

// VolumeOf returns the volume that a claim is bound to, or nil.
func (s *Snapshot) VolumeOf(name types.NamespacedName) *Volume {
	if claim := s.Claim(name); claim != nil && claim.Bound {
		return s.Volume(claim.Volume)
	}
	return nil
}

// Bind binds a claim and a volume to each other.
func (s *Snapshot) Bind(claim Claim, volume Volume) {
	claim.Volume = volume.Name
	claim.Bound = true
	volume.Claim = claim.NamespacedName
	s.PutClaim(&claim)
	s.PutVolume(&volume)
	s.noteBound(&volume)
}

// Provision binds the claim to a new volume of its class, which can be used where the terms say.
func (s *Snapshot) Provision(claim Claim, class *StorageClass, terms []corev1.NodeSelectorTerm) {
	volume := Volume{Name: "the volume of " + claim.String(), VolumeTraits: claim.VolumeTraits, Class: class.Name, Terms: terms, IsProvisioned: true}
	if class.HasCSIDriver() {
		volume.Driver = class.Provisioner
	}
	s.Bind(claim, volume)
}

// HasCSIDriver reports whether the provisioner is a CSI driver. No driver's name has a slash.
func (c *StorageClass) HasCSIDriver() bool {
	return c.Provisioner != "" && !strings.Contains(c.Provisioner, "/")
}

// MissingKind returns the kind that would have to be given to tell what becomes of a claim, or "".
func (s *Snapshot) MissingKind(name types.NamespacedName) Kind {
	unlessGiven := func(kind Kind) Kind {
		if s.Given.Has(kind) {
			return ""
		}
		return kind
	}
	claim := s.Claim(name)
	switch {
	case claim == nil && labelexpr.IsPlaceholder(name.Name):
		return KindClaim
	case claim == nil:
		return unlessGiven(KindClaim)
	case claim.Deleting || claim.Lost || s.Volume(claim.Volume) != nil:
		return ""
	case claim.Volume != "":
		return unlessGiven(KindVolume)
	case labelexpr.IsPlaceholder(claim.ClassName()):
		return KindStorageClass
	}
	switch class := s.StorageClasses[claim.ClassName()]; {
	case class == nil && (claim.Class == nil || *claim.Class != ""):
		return unlessGiven(KindStorageClass)
	case (class == nil || class.Provisioner == "") && s.freeVolumes[claim.ClassName()] == nil:
		return unlessGiven(KindVolume)
	}
	return ""
}

// IsUnknown reports whether too little was given to tell what becomes of a claim.
func (s *Snapshot) IsUnknown(name types.NamespacedName) bool {
	return s.MissingKind(name) != ""
}

// Users yields the pods that use a claim.
func (s *Snapshot) Users(claim types.NamespacedName) iter.Seq[*Pod] {
	return func(yield func(*Pod) bool) {
		for layer := range s.layers() {
			for _, entry := range layer.log.usersOf(claim) {
				if entry.sign > 0 && s.HasPod(entry.pod) && !yield(entry.pod) {
					return
				}
			}
		}
	}
}

// WasInUse reports whether a pod on the attachment's node used its volume when the cluster was read. Such an attachment
// goes when that pod does.
func (s *Snapshot) WasInUse(attachment *Attachment) bool {
	s = s.asRead()
	if volume := s.Volume(attachment.Volume); volume != nil {
		for user := range s.Users(volume.Claim) {
			if user.Node == attachment.Node {
				return true
			}
		}
	}
	return false
}
