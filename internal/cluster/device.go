package cluster

import (
	"k8s.io/apimachinery/pkg/types"
)

// The kinds of dynamic resource allocation.
const (
	KindResourceSlice         Kind = "ResourceSlice"
	KindDeviceClass           Kind = "DeviceClass"
	KindResourceClaim         Kind = "ResourceClaim"
	KindResourceClaimTemplate Kind = "ResourceClaimTemplate"
)

// A ResourceSlice is some of the devices that a driver offers.
type ResourceSlice struct {
	Name, Driver, Pool string
	Generation         int    // of its pool, of which only the newest counts
	Node               string // empty if several nodes can reach the devices
	Devices            int
	IsUncountable      bool // a device is tainted, may be shared, or overlaps with other devices
}

// A DeviceSelector is what is understood of some selectors in CEL.
type DeviceSelector struct {
	Driver   string // empty for any
	AsksMore bool   // than the driver
}

// A DeviceClass selects devices for the requests that name it.
type DeviceClass struct {
	Name string
	DeviceSelector
	IsNew bool // a bundle brings it, and so perhaps its driver too
}

// A ResourceClaim asks for devices. A ResourceClaimTemplate is read as the claim that it gives each pod.
type ResourceClaim struct {
	Kind Kind
	types.NamespacedName
	Requests  []DeviceRequest
	Allocated map[string]int // how many devices it holds, by driver
	Pod       string         // that it was made for from a template
	PodEntry  string         // of that pod's resourceClaims
}

// A DeviceRequest is one request of a claim.
type DeviceRequest struct {
	Class string // empty if the request is not judged: it has alternatives, or asks for an administrator's access
	DeviceSelector
	Count     int
	TakesEach bool // of the node's devices, which must all be free
}

func (*ResourceSlice) isObject() {}
func (*DeviceClass) isObject()   {}
func (*ResourceClaim) isObject() {}

// Devices are the objects of dynamic resource allocation, by what they are looked up with.
type Devices struct {
	Classes     map[string]*DeviceClass
	OnNode      map[string]map[string]int // by node, then by driver
	Drivers     map[string]bool           // that have a slice
	Uncountable map[string]bool           // the drivers whose devices cannot be counted node by node

	claims map[claimKey]*ResourceClaim
	ofPods map[podEntry]*ResourceClaim
}

type claimKey struct {
	kind Kind
	types.NamespacedName
}

type podEntry struct {
	namespace, pod, entry string
}

func newDevices(objects []Object) *Devices {
	d := &Devices{}
	for _, class := range ObjectsOf[*DeviceClass](objects) {
		applied := *class
		applied.IsNew = class.IsNew && d.Classes[class.Name] == nil
		put(&d.Classes, class.Name, &applied)
	}
	for _, claim := range ObjectsOf[*ResourceClaim](objects) {
		put(&d.claims, claimKey{claim.Kind, claim.NamespacedName}, claim)
		if claim.Pod != "" {
			put(&d.ofPods, podEntry{claim.Namespace, claim.Pod, claim.PodEntry}, claim)
		}
	}
	for _, slice := range currentSlices(ObjectsOf[*ResourceSlice](objects)) {
		put(&d.Drivers, slice.Driver, true)
		if slice.Node == "" || slice.IsUncountable {
			put(&d.Uncountable, slice.Driver, true)
		}
		counts := d.OnNode[slice.Node]
		put(&counts, slice.Driver, counts[slice.Driver]+slice.Devices)
		put(&d.OnNode, slice.Node, counts)
	}
	return d
}

// currentSlices returns, by name, the slices of each pool's newest generation.
func currentSlices(all []*ResourceSlice) map[string]*ResourceSlice {
	newest := map[[2]string]int{}
	for _, slice := range all {
		pool := [2]string{slice.Driver, slice.Pool}
		newest[pool] = max(newest[pool], slice.Generation)
	}
	current := map[string]*ResourceSlice{}
	for _, slice := range all {
		if slice.Generation == newest[[2]string{slice.Driver, slice.Pool}] {
			current[slice.Name] = slice
		}
	}
	return current
}

// Source returns the kind and the name of the object that the entry names.
func (c DeviceClaim) Source() (Kind, string) {
	if c.Template != "" {
		return KindResourceClaimTemplate, c.Template
	}
	return KindResourceClaim, c.Claim
}

// ClaimOf returns the claim for an entry of a pod's resourceClaims, or else the template for that claim, or nil.
func (d *Devices) ClaimOf(pod *Pod, entry DeviceClaim) *ResourceClaim {
	if made := d.ofPods[podEntry{pod.Namespace, pod.Name, entry.Name}]; made != nil && pod.MadeBy == nil {
		return made
	}
	kind, name := entry.Source()
	return d.claims[claimKey{kind, pod.ClaimName(name)}]
}

// LacksSlices reports whether the node joins in this run, so that no driver has published its devices.
func (n *Node) LacksSlices() bool {
	return n.IsPlanned || n.Group != nil
}
