package controller

import (
	"placement.fn/set-placement/internal/cluster"
)

// addClaims adds the claims that are made for a pod and do not exist. An ephemeral claim of the cluster's has gone with its pod.
func (m *Manager) addClaims(made []cluster.Claim) {
	for _, claim := range made {
		if old := m.Claim(claim.NamespacedName); old == nil || claim.State == cluster.ClaimEphemeral && old.State == cluster.ClaimInCluster {
			m.PutClaim(&claim)
		}
	}
}

// prepareClaims does to a pod's claims what the API server and the volume controller do before the scheduler sees them.
func (m *Manager) prepareClaims(pod *cluster.Pod) {
	for _, name := range pod.Claims {
		claim := m.Claim(pod.ClaimName(name))
		if claim == nil {
			continue
		}
		if claim.State == cluster.ClaimToCreate {
			claim = new(*claim)
			claim.State = cluster.ClaimCreated
			m.PutClaim(claim)
		}
		if !claim.Bound && !claim.Deleting {
			m.bindClaim(*claim)
		}
	}
}

// bindClaim follows syncUnboundClaim in kubernetes/kubernetes, pkg/controller/volume/persistentvolume.
func (m *Manager) bindClaim(claim cluster.Claim) {
	if class := m.DefaultStorageClass(); claim.Class == nil && class != nil {
		claim.Class = &class.Name
		m.PutClaim(new(claim))
	}
	if m.IsUnknown(claim.NamespacedName) || m.IsDelayed(&claim) {
		return
	}
	if claim.Volume != "" {
		if volume := m.Volume(claim.Volume); volume != nil && volume.Mismatch(&claim) == cluster.NoMismatch {
			m.Bind(claim, *volume)
		}
		return
	}
	if volume := m.SearchVolumes(&claim).Smallest(); volume != nil {
		m.Bind(claim, *volume)
	} else if class := m.StorageClasses[claim.ClassName()]; class != nil && class.Provisioner != "" {
		m.Provision(claim, class, class.AllowedTopologies) // in which of them is up to the driver
	}
}
