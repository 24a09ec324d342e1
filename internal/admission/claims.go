package admission

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// CheckClaims returns the refusal of the claims that are created for one more pod, by its namespace's LimitRanges and
// quotas on storage, or nil.
func CheckClaims(s *cluster.Snapshot, pod *cluster.Pod) Refusal {
	if len(pod.Claims) == 0 || len(s.LimitRanges[pod.Namespace])+len(s.Quotas[pod.Namespace]) == 0 {
		return nil
	}
	claims := slices.Clip(pod.Ephemeral)
	var unbound []cluster.Claim // a LimitRange also refuses the update that would bind one
	for _, name := range pod.Claims {
		switch claim := s.Claim(pod.ClaimName(name)); {
		case claim == nil:
		case claim.State == cluster.ClaimToCreate:
			claims = append(claims, *claim)
		case claim.State == cluster.ClaimInCluster && !claim.Bound && claim.Volume == "":
			unbound = append(unbound, *claim)
		}
	}
	for _, claim := range slices.Concat(claims, unbound) {
		if refusal := checkClaimSize(s.LimitRanges[pod.Namespace], claim); refusal != nil {
			return refusal
		}
	}
	for _, quota := range s.Quotas[pod.Namespace] {
		if refusal := checkStorageQuota(s, quota, claims); refusal != nil {
			return refusal
		}
	}
	return nil
}

func checkClaimSize(limitRanges []*cluster.LimitRange, claim cluster.Claim) Refusal {
	size := cluster.Amounts{corev1.ResourceStorage: claim.Size}
	for _, limitRange := range limitRanges {
		for _, item := range limitRange.Limits {
			if item.Type != corev1.LimitTypePersistentVolumeClaim || claim.Size == 0 {
				continue
			}
			if refusal := checkBounds(item, size, size); refusal != nil && refusal.Resource == corev1.ResourceStorage {
				refusal.LimitRange = limitRange.Name
				refusal.Claim = claim.Name
				return *refusal
			}
		}
	}
	return nil
}

func checkStorageQuota(s *cluster.Snapshot, quota *cluster.Quota, claims []cluster.Claim) Refusal {
	for _, name := range slices.Sorted(maps.Keys(quota.Hard)) {
		requested := chargeOfClaims(s.Catalog, name, claims...)
		mayExist := !s.Given.Has(cluster.KindClaim) && quota.Used[name] > 0 // so they may be counted already
		if requested == 0 || mayExist {
			continue
		}
		read, created := s.SumOverClaims(quota.Namespace, func(claim *cluster.Claim) int64 { return chargeOfClaims(s.Catalog, name, *claim) })
		ephemeral := s.SumOverChanges(quota.Namespace, func(pod *cluster.Pod) int64 { return chargeOfClaims(s.Catalog, name, pod.Ephemeral...) })
		if used := max(read, quota.Used[name]) + created + ephemeral; used+requested > quota.Hard[name] {
			return OverQuota{quota.Name, name, requested, used, quota.Hard[name]}
		}
	}
	return nil
}

// chargeOfClaims returns what they count toward one of a quota's figures.
func chargeOfClaims(c *cluster.Catalog, name corev1.ResourceName, claims ...cluster.Claim) int64 {
	class, figure, isOfClass := strings.Cut(string(name), ".storageclass.storage.k8s.io/")
	if !isOfClass {
		figure = strings.TrimPrefix(string(name), "count/")
	}
	var sum int64
	for _, claim := range claims {
		switch {
		case isOfClass && classOf(c, claim) != class:
		case figure == string(corev1.ResourcePersistentVolumeClaims):
			sum++
		case figure == string(corev1.ResourceRequestsStorage):
			sum += claim.Size
		}
	}
	return sum
}

// classOf returns the class that a claim names, or else the default.
func classOf(c *cluster.Catalog, claim cluster.Claim) string {
	if claim.Class != nil {
		return *claim.Class
	}
	if class := c.DefaultStorageClass(); class != nil {
		return class.Name
	}
	return ""
}
