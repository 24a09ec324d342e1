package scheduler

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/cluster"
)

// nodeVolumeLimits counts, for each CSI driver, the distinct volumes of a node's pods and of its VolumeAttachments.
func (s *Scheduler) nodeVolumeLimits(pod PodInfo) []filter {
	if len(pod.Claims)+len(pod.Disks) == 0 || len(s.CSINodes) == 0 {
		return nil
	}
	wanted := map[string][]string{}
	s.eachVolume(pod.Pod, func(driver, volume string) { wanted[driver] = append(wanted[driver], volume) })
	var filters []filter
	for _, driver := range slices.Sorted(maps.Keys(wanted)) {
		filters = append(filters, nodeFilter(func(node *cluster.NodeInfo) Reason { return s.cannotAttach(node, driver, wanted[driver]) }))
	}
	return filters
}

func (s *Scheduler) cannotAttach(node *cluster.NodeInfo, driver string, volumes []string) Reason {
	if d, csiNode := s.CSIDrivers[driver], s.CSINodes[node.Name]; d != nil && d.MustBeOnNode && csiNode != nil {
		if _, installed := csiNode.Drivers[driver]; !installed {
			return MissingDriver{driver}
		}
	}
	limit := s.nodeDriver(node, driver).AttachLimit
	if limit == nil {
		return nil
	}
	used := sets.New[string]()
	for _, other := range node.Pods {
		s.eachVolume(other, func(otherDriver, volume string) {
			if otherDriver == driver {
				used.Insert(volume)
			}
		})
	}
	if used.HasAll(volumes...) {
		return nil
	}
	for _, attachment := range s.Attachments[node.Name] {
		if attachment.Driver == driver && !s.WasInUse(attachment) {
			used.Insert(attachment.Volume)
		}
	}
	if used.Insert(volumes...).Len() > *limit {
		return AttachLimit{driver, *limit}
	}
	return nil
}

func (s *Scheduler) nodeDriver(node *cluster.NodeInfo, driver string) cluster.NodeDriver {
	if csiNode := s.CSINodes[cmp.Or(node.Like, node.Name)]; csiNode != nil {
		return csiNode.Drivers[driver]
	}
	return cluster.NodeDriver{}
}

// eachVolume visits those of a pod that a CSI driver has. An unbound claim is one volume of its class's provisioner.
func (s *Scheduler) eachVolume(pod *cluster.Pod, visit func(driver, volume string)) {
	for _, name := range pod.Claims {
		claim, volume := s.Claim(pod.ClaimName(name)), s.VolumeOf(pod.ClaimName(name))
		if volume != nil && volume.Driver != "" {
			visit(volume.Driver, volume.Name)
		} else if volume == nil && claim != nil && s.StorageClasses[claim.ClassName()] != nil {
			visit(s.StorageClasses[claim.ClassName()].Provisioner, claim.String())
		}
	}
	for _, disk := range pod.Disks {
		if disk.Driver != "" {
			visit(disk.Driver, disk.ID)
		}
	}
}
