package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Objects are those, beside nodes and pods, that have a say in where a pod can run.
type Objects struct {
	Claims     []Claim
	Volumes    []Volume
	Runtimes   []Runtime
	Namespaces []Namespace
	Defaults   []Defaults
	Scalers    []Scaler
}

// Add puts other's objects after o's. Of two with one name, the later counts.
func (o *Objects) Add(other Objects) {
	o.Claims, o.Volumes = append(o.Claims, other.Claims...), append(o.Volumes, other.Volumes...)
	o.Runtimes, o.Namespaces = append(o.Runtimes, other.Runtimes...), append(o.Namespaces, other.Namespaces...)
	o.Defaults, o.Scalers = append(o.Defaults, other.Defaults...), append(o.Scalers, other.Scalers...)
}

// IsEmpty reports whether there are none.
func (o *Objects) IsEmpty() bool {
	return len(o.Claims)+len(o.Volumes)+len(o.Runtimes)+len(o.Namespaces)+len(o.Defaults)+len(o.Scalers) == 0
}

// A Claim is a PersistentVolumeClaim.
type Claim struct {
	types.NamespacedName
	Volume    string // empty if it is not bound
	Exclusive bool   // ReadWriteOncePod
}

// A Volume is a PersistentVolume.
type Volume struct {
	Name  string
	Claim types.NamespacedName      // the one that it is reserved for, if any
	Terms []corev1.NodeSelectorTerm // its node affinity; none means any node
	Zones map[string][]string       // by the key of a zone or region label that it has, the values
}

// IsZoneLabel reports whether the key is the standard one for a zone, or a storage driver's own.
func IsZoneLabel(key string) bool {
	return strings.HasPrefix(key, "topology.") && strings.HasSuffix(key, "/zone")
}

// NamedZones returns those that the volume says it is in.
func (v Volume) NamedZones() []string {
	zones := slices.Clone(v.Zones[corev1.LabelTopologyZone])
	for _, term := range v.Terms {
		for _, e := range term.MatchExpressions {
			if IsZoneLabel(StableLabel(e.Key)) && e.Operator == corev1.NodeSelectorOpIn {
				zones = append(zones, e.Values...)
			}
		}
	}
	return zones
}

// A Runtime is a RuntimeClass.
type Runtime struct {
	Name         string
	NodeSelector map[string]string
	Tolerations  []corev1.Toleration
	Overhead     corev1.ResourceList
}

// A Namespace is one with its labels.
type Namespace struct {
	Name   string
	Labels map[string]string
}

// Defaults are the requests that a LimitRange gives a container which has none.
type Defaults struct {
	Namespace, Name string
	Requests        corev1.ResourceList
}

// A Scaler decides how many pods the workload that it names has.
type Scaler struct {
	Namespace, Kind, Name string
	Least                 int
}
