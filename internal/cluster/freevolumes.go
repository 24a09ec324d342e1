package cluster

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/labelexpr"
)

// This file follows FindMatchingVolume in k8s.io/component-helpers, whose package would bring client-go into the binary.

// freeVolumes are the volumes of one class that were not bound when they were read. Each list has the smallest first.
type freeVolumes struct {
	all      []*Volume
	reserved map[types.NamespacedName][]*Volume
	byLabel  map[Label]*volumeList // by a label that a node must have to use them, or by the zero Label
	keys     []string              // of those labels
}

type volumeList struct {
	volumes []*Volume
}

// unboundIn returns a list from its first volume on that is not bound by now.
func (s *Snapshot) unboundIn(list *volumeList) []*Volume {
	for layer := s; layer.parent != nil; layer = layer.parent {
		if rest, found := layer.unbound[list]; found {
			return rest
		}
	}
	return list.volumes
}

// noteBound spares later searches the volumes at the start of a list that are bound.
func (s *Snapshot) noteBound(volume *Volume) {
	free := cmp.Or(s.freeVolumes[volume.Class], &freeVolumes{})
	for _, label := range nodeLabelsOf(volume) {
		if list := free.byLabel[label]; list != nil {
			rest := s.unboundIn(list)
			for len(rest) > 0 && s.Volume(rest[0].Name) != rest[0] {
				rest = rest[1:]
			}
			put(&s.unbound, list, rest)
		}
	}
}

func compareVolumes(a, b *Volume) int {
	return cmp.Or(cmp.Compare(a.Size, b.Size), strings.Compare(a.Name, b.Name))
}

func newFreeVolumes(volumes []*Volume) *freeVolumes {
	free := &freeVolumes{all: slices.SortedFunc(slices.Values(volumes), compareVolumes), byLabel: map[Label]*volumeList{}}
	for _, volume := range free.all {
		if volume.Claim.Name != "" {
			put(&free.reserved, volume.Claim, append(free.reserved[volume.Claim], volume))
			continue
		}
		for _, label := range nodeLabelsOf(volume) {
			list := cmp.Or(free.byLabel[label], &volumeList{})
			list.volumes = append(list.volumes, volume)
			free.byLabel[label] = list
			if label.Key != "" && !slices.Contains(free.keys, label.Key) {
				free.keys = append(free.keys, label.Key)
			}
		}
	}
	return free
}

// nodeLabelsOf returns labels of which a node must have one to use the volume, or else the zero Label.
func nodeLabelsOf(volume *Volume) []Label {
	var labels []Label
	for _, term := range volume.Terms {
		i := slices.IndexFunc(term.MatchExpressions, func(e labelexpr.Expression) bool { return e.Operator == corev1.NodeSelectorOpIn })
		if i < 0 {
			return []Label{{}}
		}
		for _, value := range term.MatchExpressions[i].Values {
			labels = append(labels, Label{term.MatchExpressions[i].Key, value})
		}
	}
	if len(labels) == 0 {
		return []Label{{}}
	}
	return labels
}

// A VolumeSearch finds the volumes that could be bound to one claim. It holds until the snapshot is changed.
type VolumeSearch struct {
	snapshot *Snapshot
	claim    *Claim
	selector []labelexpr.Expression
	free     *freeVolumes
	reserved *Volume // for the claim, which then takes no other
}

// SearchVolumes starts the search for a claim.
func (s *Snapshot) SearchVolumes(claim *Claim) *VolumeSearch {
	search := &VolumeSearch{snapshot: s, claim: claim, selector: Expressions(claim.Selector), free: cmp.Or(s.freeVolumes[claim.ClassName()], &freeVolumes{})}
	for _, read := range search.free.reserved[claim.NamespacedName] {
		if volume := s.Volume(read.Name); search.reserved == nil && volume.Mismatch(claim) == NoMismatch {
			search.reserved = volume
		}
	}
	return search
}

// Smallest returns the smallest volume, wherever it is, or nil.
func (v *VolumeSearch) Smallest() *Volume {
	if i := slices.IndexFunc(v.free.all, v.suits); v.reserved == nil && i >= 0 {
		return v.free.all[i]
	}
	return v.reserved
}

// SmallestOn returns the smallest volume that passes a test, or nil. It leaves out volumes that a node with these labels cannot use.
func (v *VolumeSearch) SmallestOn(nodeLabels map[string]string, test func(*Volume) bool) *Volume {
	if v.reserved != nil {
		if test(v.reserved) {
			return v.reserved
		}
		return nil
	}
	smallest := v.smallestWith(Label{}, test)
	for _, key := range v.free.keys {
		if found := v.smallestWith(Label{key, nodeLabels[key]}, test); found != nil && (smallest == nil || compareVolumes(found, smallest) < 0) {
			smallest = found
		}
	}
	return smallest
}

func (v *VolumeSearch) smallestWith(label Label, test func(*Volume) bool) *Volume {
	list := v.free.byLabel[label]
	if list == nil {
		return nil
	}
	for _, volume := range v.snapshot.unboundIn(list) {
		if v.suits(volume) && test(volume) {
			return volume
		}
	}
	return nil
}

// suits takes a volume as it was read.
func (v *VolumeSearch) suits(read *Volume) bool {
	matches := read.Claim.Name == "" && read.Mismatch(v.claim) == NoMismatch && labelexpr.Matches(read.Labels, v.selector...)
	return matches && v.snapshot.Volume(read.Name) == read
}
