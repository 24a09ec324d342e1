package scheduler

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// A delayedClaim waits for its first pod to be bound.
type delayedClaim struct {
	*cluster.Claim
	class   *cluster.StorageClass
	volumes *cluster.VolumeSearch
}

// claimsOf returns the pod's, but for those of which too little is known. One that does not exist is nil.
func (s *Scheduler) claimsOf(pod PodInfo) (names []string, claims []*cluster.Claim) {
	for _, name := range pod.Claims {
		if !s.IsUnknown(pod.ClaimName(name)) {
			names = append(names, name)
			claims = append(claims, s.Claim(pod.ClaimName(name)))
		}
	}
	return names, claims
}

func (s *Scheduler) volumeBinding(pod PodInfo) []filter {
	var filters []filter
	names, claims := s.claimsOf(pod)
	for i, claim := range claims {
		if reason := s.unusable(names[i], claim); reason != nil {
			return []filter{rejectAll(reason)}
		}
		if volume := s.VolumeOf(claim.NamespacedName); volume != nil && len(volume.Terms) > 0 {
			filters = append(filters, simpleFilter{
				test:   func(node *cluster.NodeInfo) bool { return reaches(volume.Terms, node) },
				reason: func([]*cluster.NodeInfo) Reason { return s.outOfReach(claim, volume) },
			})
		}
	}
	if delayed := s.delayedClaims(claims); len(delayed) > 0 {
		filters = append(filters, nodeFilter(func(node *cluster.NodeInfo) Reason {
			_, reason := s.findVolumes(delayed, node)
			return reason
		}))
	}
	return filters
}

// reaches matches a volume's node affinity, which the scheduler does on labels alone. No terms mean any node.
func reaches(terms []corev1.NodeSelectorTerm, node *cluster.NodeInfo) bool {
	return len(terms) == 0 || slices.ContainsFunc(terms, func(term corev1.NodeSelectorTerm) bool {
		return termSize(term) > 0 && labelexpr.Matches(node.Labels, term.MatchExpressions...)
	})
}

// unusable returns why a claim keeps its pod off every node, or nil. One that the volume controller could bind is bound by now.
func (s *Scheduler) unusable(name string, claim *cluster.Claim) Reason {
	if claim == nil {
		return UnusableClaim{Claim: name, State: ClaimMissing}
	}
	reason := UnusableClaim{Claim: name, Class: claim.ClassName(), Volume: claim.Volume}
	class, volume := s.StorageClasses[reason.Class], s.Volume(claim.Volume)
	switch {
	case claim.Deleting:
		reason.State = ClaimDeleting
	case claim.Lost:
		reason.State = ClaimLost
	case claim.Volume != "" && volume == nil:
		reason.State = ClaimVolumeMissing
	case claim.Bound || s.IsDelayed(claim):
		return nil
	case volume != nil:
		reason.State = ClaimVolumeMismatch
		reason.Mismatch = volume.Mismatch(claim)
	case claim.Class == nil:
		reason.State = ClaimNoDefaultClass
	case class == nil && reason.Class != "":
		reason.State = ClaimClassMissing
	default:
		reason.State = ClaimNoVolume
	}
	return reason
}

// IsDelayed reports whether the claim is bound only once its first pod has a node.
func (s *Scheduler) IsDelayed(claim *cluster.Claim) bool {
	class := s.StorageClasses[claim.ClassName()]
	return class != nil && class.WaitsForConsumer && claim.Volume == ""
}

// delayedClaims returns the claims that wait for a node, smallest first.
func (s *Scheduler) delayedClaims(claims []*cluster.Claim) []delayedClaim {
	var delayed []delayedClaim
	for _, claim := range claims {
		if claim != nil && s.IsDelayed(claim) {
			delayed = append(delayed, delayedClaim{claim, s.StorageClasses[claim.ClassName()], s.SearchVolumes(claim)})
		}
	}
	slices.SortStableFunc(delayed, func(a, b delayedClaim) int { return cmp.Compare(a.Size, b.Size) })
	return delayed
}

// outOfReach blames the class for a volume that it has yet to make, unless a pod has chosen where.
func (s *Scheduler) outOfReach(claim *cluster.Claim, volume *cluster.Volume) Reason {
	if volume.IsProvisioned && !s.StorageClasses[volume.Class].WaitsForConsumer {
		return TopologyNotAllowed{claim.Name, volume.Class, volume.Terms}
	}
	return VolumeOutOfReach{claim.Name, volume.Terms}
}

// findVolumes returns a volume for each claim on a node, with nil for a volume that is to be provisioned; or why it cannot.
func (s *Scheduler) findVolumes(claims []delayedClaim, node *cluster.NodeInfo) ([]*cluster.Volume, Reason) {
	chosen := make([]*cluster.Volume, len(claims))
	for i, claim := range claims {
		if claim.SelectedNode != "" && claim.SelectedNode != node.Name && s.Node(claim.SelectedNode) != nil {
			selected := corev1.NodeSelectorTerm{MatchExpressions: []labelexpr.Expression{labelexpr.In(corev1.LabelHostname, claim.SelectedNode)}}
			return nil, VolumeOutOfReach{claim.Name, []corev1.NodeSelectorTerm{selected}}
		}
		isFree := func(volume *cluster.Volume) bool {
			return reaches(volume.Terms, node) && !slices.Contains(chosen, volume)
		}
		if found := claim.volumes.SmallestOn(node.Labels, isFree); found != nil {
			chosen[i] = found
		} else if reason := s.cannotProvision(claim, node); reason != nil {
			return nil, reason
		}
	}
	return chosen, nil
}

func (s *Scheduler) cannotProvision(claim delayedClaim, node *cluster.NodeInfo) Reason {
	class := claim.class
	hasRoom := func(c *cluster.StorageCapacity) bool {
		return c.Nodes != nil && c.Largest >= claim.Size && labelexpr.Matches(node.Labels, cluster.Expressions(c.Nodes)...)
	}
	switch {
	case class.Provisioner == "":
		return NoFreeVolume{claim.Name, class.Name, claim.Size}
	case !reaches(class.AllowedTopologies, node):
		return TopologyNotAllowed{claim.Name, class.Name, class.AllowedTopologies}
	case s.PublishesCapacity(class) && s.Given.Has(cluster.KindCapacity) && node.Group == nil && !slices.ContainsFunc(s.Capacities[class.Name], hasRoom):
		return NoStorageCapacity{claim.Name, class.Name, claim.Size}
	}
	return nil
}

// PublishesCapacity reports whether the class's driver says where it has room.
func (s *Scheduler) PublishesCapacity(class *cluster.StorageClass) bool {
	driver := s.CSIDrivers[class.Provisioner]
	return driver != nil && driver.PublishesCapacity
}

// bindVolumes gives each delayed claim of the pod its volume on the node.
func (s *Scheduler) bindVolumes(pod PodInfo, node *cluster.NodeInfo) {
	_, claims := s.claimsOf(pod)
	delayed := s.delayedClaims(claims)
	volumes, _ := s.findVolumes(delayed, node)
	for i, volume := range volumes {
		if claim := delayed[i]; volume != nil {
			s.Bind(*claim.Claim, *volume)
		} else {
			s.Provision(*claim.Claim, claim.class, s.topologyOf(claim, node))
		}
	}
}

// topologyOf returns where a volume that is provisioned for a node can be used. If the node does not list the driver's
// topology keys, a disk is taken to be in its zone.
func (s *Scheduler) topologyOf(claim delayedClaim, node *cluster.NodeInfo) []corev1.NodeSelectorTerm {
	keys := s.nodeDriver(node, claim.class.Provisioner).TopologyKeys
	if len(keys) == 0 && claim.class.HasCSIDriver() && claim.IsSingleNode() {
		keys = []string{corev1.LabelTopologyZone}
	}
	var term corev1.NodeSelectorTerm
	for _, key := range keys {
		if value, present := node.Labels[key]; present {
			term.MatchExpressions = append(term.MatchExpressions, labelexpr.In(key, value))
		}
	}
	if termSize(term) == 0 {
		return nil
	}
	return []corev1.NodeSelectorTerm{term}
}
