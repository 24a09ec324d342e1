package scheduler

import (
	"cmp"
	"maps"
	"slices"

	"placement.fn/set-placement/internal/cluster"
)

// Device claims are judged by driver and count. A selector that asks more can only take devices away, so a pod that finds none
// is Pending for sure, and a pod that finds some is unchecked.

// anyDriver is the key that counts the devices of all drivers together.
const anyDriver = ""

func (s *Scheduler) dynamicResources(pod PodInfo) []filter {
	if len(pod.DeviceClaims) == 0 {
		return nil
	}
	if missing := s.missingDeviceObject(pod.Pod); missing != nil {
		return []filter{rejectAll(missing)}
	}
	if !s.Given.Has(cluster.KindResourceSlice) {
		return nil
	}
	var filters []filter
	for _, entry := range pod.DeviceClaims {
		if holder := s.holderOf(pod.Pod, entry); holder != nil {
			filters = append(filters, simpleFilter{
				test:   func(node *cluster.NodeInfo) bool { return node.Name == holder.Node },
				reason: func([]*cluster.NodeInfo) Reason { return DevicesElsewhere{Claim: entry.Claim, User: holder} },
			})
		}
	}
	return append(filters, nodeFilter(func(node *cluster.NodeInfo) Reason { return s.tooFewDevices(pod.Pod, node) }))
}

// missingDeviceObject returns nil unless a claim, a template or a class is known not to exist.
func (s *Scheduler) missingDeviceObject(pod *cluster.Pod) Reason {
	for _, entry := range pod.DeviceClaims {
		claim := s.Devices.ClaimOf(pod, entry)
		if kind, name := entry.Source(); claim == nil && s.Given.Has(kind) {
			return MissingDeviceObject{Kind: kind, Name: name}
		} else if claim == nil {
			continue
		}
		for _, request := range claim.Requests {
			if request.Class != "" && s.Devices.Classes[request.Class] == nil && s.Given.Has(cluster.KindDeviceClass) {
				return MissingDeviceObject{Kind: cluster.KindDeviceClass, Name: request.Class}
			}
		}
	}
	return nil
}

// holderOf returns a bound pod that shares the entry's claim, if that claim has a device of the pod's node.
func (s *Scheduler) holderOf(pod *cluster.Pod, entry cluster.DeviceClaim) *cluster.Pod {
	claim := s.Devices.ClaimOf(pod, entry)
	isCounted := func(request cluster.DeviceRequest) bool {
		_, isCounted := countedDriver(s.Catalog, request)
		return isCounted
	}
	if entry.Claim == "" || claim == nil || !slices.ContainsFunc(claim.Requests, isCounted) {
		return nil
	}
	for node := range s.ExistingNodes() {
		for _, other := range node.Pods {
			if other.Namespace == pod.Namespace && slices.ContainsFunc(other.DeviceClaims, func(c cluster.DeviceClaim) bool { return c.Claim == entry.Claim }) {
				return other
			}
		}
	}
	return nil
}

// countedDriver returns the driver of a request, which may be anyDriver, unless its devices cannot be counted.
func countedDriver(c *cluster.Catalog, request cluster.DeviceRequest) (driver string, isCounted bool) {
	class := c.Devices.Classes[request.Class]
	if class == nil {
		return "", false
	}
	driver = cmp.Or(class.Driver, request.Driver)
	isYetToStart := class.IsNew && !c.Devices.Drivers[driver]
	isUncountable := c.Devices.Uncountable[driver] || driver == anyDriver && len(c.Devices.Uncountable) > 0
	return driver, !isYetToStart && !isUncountable
}

func (s *Scheduler) tooFewDevices(pod *cluster.Pod, node *cluster.NodeInfo) Reason {
	if node.LacksSlices() {
		return nil
	}
	offered := map[string]int{}
	for driver, count := range s.Devices.OnNode[node.Name] {
		addDevices(offered, driver, count)
	}
	used, wanted, shared := map[string]int{}, map[string]int{}, map[*cluster.ResourceClaim]bool{}
	for _, other := range node.Pods {
		s.countDevices(used, other, offered, shared)
	}
	s.countDevices(wanted, pod, offered, shared)
	for _, driver := range slices.Backward(slices.Sorted(maps.Keys(wanted))) { // anyDriver comes last
		if wanted[driver] > offered[driver]-used[driver] {
			return TooFewDevices{Driver: driver, Wanted: wanted[driver]}
		}
	}
	return nil
}

func addDevices(counts map[string]int, driver string, count int) {
	counts[anyDriver] += count
	if driver != anyDriver {
		counts[driver] += count
	}
}

// countDevices adds a pod's devices to counts. A claim that pods share counts once, and is noted in shared.
func (s *Scheduler) countDevices(counts map[string]int, pod *cluster.Pod, offered map[string]int, shared map[*cluster.ResourceClaim]bool) {
	for _, entry := range pod.DeviceClaims {
		claim := s.Devices.ClaimOf(pod, entry)
		if claim == nil || shared[claim] {
			continue
		}
		shared[claim] = entry.Claim != ""
		if pod.MadeBy == nil && s.HasPod(pod) && len(claim.Allocated) > 0 {
			for driver, count := range claim.Allocated {
				addDevices(counts, driver, count)
			}
			continue
		}
		for _, request := range claim.Requests {
			if driver, isCounted := countedDriver(s.Catalog, request); isCounted && request.TakesEach {
				addDevices(counts, driver, max(offered[driver], 1))
			} else if isCounted {
				addDevices(counts, driver, request.Count)
			}
		}
	}
}

// A DeviceGap is a part of a pod's device claims that is not judged.
type DeviceGap struct {
	Kind     cluster.Kind // of the object that has it, or that was not given; empty for devices that cannot be counted
	Name     string       // of the object or the driver; empty if the kind was not given
	AsksMore bool         // the object asks more of a device than its driver
}

// DeviceGaps returns what is not judged of a pod's device claims, in a cluster whose ResourceSlices are given.
func DeviceGaps(s *cluster.Snapshot, pod *cluster.Pod) []DeviceGap {
	var gaps []DeviceGap
	for _, entry := range pod.DeviceClaims {
		gaps = append(gaps, gapsOfEntry(s.Catalog, pod, entry)...)
		for _, other := range podsOf(s.Node(pod.Node)) { // whose devices were not counted
			for _, entry := range other.DeviceClaims {
				if kind, _ := entry.Source(); s.Devices.ClaimOf(other, entry) == nil && !s.Given.Has(kind) {
					gaps = append(gaps, DeviceGap{Kind: kind})
				}
			}
		}
	}
	return gaps
}

func podsOf(node *cluster.NodeInfo) []*cluster.Pod {
	if node == nil {
		return nil
	}
	return node.Pods
}

func gapsOfEntry(c *cluster.Catalog, pod *cluster.Pod, entry cluster.DeviceClaim) []DeviceGap {
	kind, name := entry.Source()
	claim := c.Devices.ClaimOf(pod, entry)
	if claim == nil {
		return gapUnlessGiven(c, kind)
	}
	var gaps []DeviceGap
	for _, request := range claim.Requests {
		if request.AsksMore {
			gaps = append(gaps, DeviceGap{Kind: kind, Name: name, AsksMore: true})
		}
		class := c.Devices.Classes[request.Class]
		if class == nil && request.Class != "" {
			gaps = append(gaps, gapUnlessGiven(c, cluster.KindDeviceClass)...)
		}
		if class == nil {
			continue
		}
		if class.AsksMore || class.Driver != "" && request.Driver != "" && class.Driver != request.Driver {
			gaps = append(gaps, DeviceGap{Kind: cluster.KindDeviceClass, Name: class.Name, AsksMore: true})
		}
		if driver, isCounted := countedDriver(c, request); !isCounted {
			gaps = append(gaps, DeviceGap{Name: cmp.Or(driver, class.Name)})
		}
	}
	return gaps
}

func gapUnlessGiven(c *cluster.Catalog, kind cluster.Kind) []DeviceGap {
	if c.Given.Has(kind) {
		return nil
	}
	return []DeviceGap{{Kind: kind}}
}
