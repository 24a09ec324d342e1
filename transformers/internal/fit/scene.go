package fit

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/cluster"
)

// A Scene is a cluster at the moment when a bundle is applied to it. It is safe for concurrent use.
type Scene struct {
	Cluster *cluster.Cluster

	machines          []cluster.Machine
	nodes             map[string]int // by name, the machines that exist; only where pods run
	taintSets         []int          // by machine, a number that those with the same taints share; one that grows has its own
	knowsRoom         bool
	toleratesExtended bool

	volumes     map[types.NamespacedName]cluster.Volume // by the claim that is bound to it
	exclusive   map[types.NamespacedName]bool
	runtimes    map[string]cluster.Runtime
	defaults    map[string]corev1.ResourceList // by namespace
	givenLabels map[string]map[string]string   // of namespaces

	running    *occupancy // without the pods that the bundle replaces
	unsure     []term     // their anti-affinity terms that pick namespaces by labels which were not given
	applicants []*applicant

	accesses   memo[*Access]
	topologies memo[domains]
	amounts    memo[[]int64]
	namespaces memo[map[string]string]
}

// A Candidate is a workload of the bundle.
type Candidate struct {
	cluster.Template
	Label string // as findings name it. Of two with one label, the later replaces the earlier
}

// NewScene returns the scene for a bundle's workloads and its other objects.
func NewScene(c *cluster.Cluster, objects cluster.Objects, candidates []Candidate) *Scene {
	s := &Scene{Cluster: c, machines: c.Machines, toleratesExtended: !c.IsSample && c.ToleratesExtendedResources()}
	sets := map[string]int{}
	for i, m := range s.machines {
		taints := fmt.Sprint(cluster.FormatTaints(m.Taints))
		if _, seen := sets[taints]; !seen && !m.Grows {
			sets[taints] = i
		}
		s.taintSets, s.knowsRoom = append(s.taintSets, sets[taints]), s.knowsRoom || m.Allocatable != nil
		if m.Grows {
			s.taintSets[i] = i
		}
	}
	var all cluster.Objects
	all.Add(c.Objects)
	all.Add(objects)
	s.file(all)
	for i := range candidates {
		candidates[i].adopt(all.Scalers)
	}
	replaced, byName := s.settle(candidates), slices.ContainsFunc(candidates, mindsPodNames)
	for i := range candidates {
		candidates[i].keepCount(replaced[i])
		s.applicants = append(s.applicants, s.newApplicant(&candidates[i], replaced[i], byName))
	}
	s.introduce()
	return s
}

// file takes the bundle's objects over the cluster's, but applying a claim doesn't unbind it.
func (s *Scene) file(all cluster.Objects) {
	s.volumes, s.exclusive = map[types.NamespacedName]cluster.Volume{}, map[types.NamespacedName]bool{}
	s.runtimes, s.defaults, s.givenLabels = map[string]cluster.Runtime{}, map[string]corev1.ResourceList{}, map[string]map[string]string{}
	byName := map[string]cluster.Volume{}
	for _, volume := range all.Volumes {
		byName[volume.Name], s.volumes[volume.Claim] = volume, volume
	}
	for _, claim := range all.Claims {
		if volume, given := byName[claim.Volume]; given {
			s.volumes[claim.NamespacedName] = volume
		}
		s.exclusive[claim.NamespacedName] = claim.Exclusive
	}
	for _, runtime := range all.Runtimes {
		s.runtimes[runtime.Name] = runtime
	}
	seen := map[[2]string]bool{}
	for _, d := range slices.Backward(all.Defaults) {
		if name := [2]string{d.Namespace, d.Name}; !seen[name] {
			seen[name], s.defaults[d.Namespace] = true, cluster.FirstOf(s.defaults[d.Namespace], d.Requests)
		}
	}
	for _, namespace := range all.Namespaces {
		s.givenLabels[namespace.Name] = namespace.Labels
	}
	delete(s.runtimes, "")
}

// exists returns 1 for a node, and 0 for a group that grows.
func (s *Scene) exists(machine int) int {
	if s.machines[machine].Grows {
		return 0
	}
	return 1
}

// domains are the values of a topology key.
type domains struct {
	of    []int32 // by machine
	count int
}

const (
	noDomain  = -1 // the machine lacks the label
	newDomain = -2 // it grows, and each of its nodes can have a value of its own
)

func (s *Scene) domains(key string) domains {
	return s.topologies.get(key, func() domains {
		d, numbers := domains{of: make([]int32, len(s.machines))}, map[string]int32{}
		for i := range s.machines {
			m := &s.machines[i]
			switch value, present := m.Labels[key]; {
			case present:
				numbers[value] = cmp.Or(numbers[value], int32(len(numbers)+1))
				d.of[i] = numbers[value] - 1
			case m.Grows && key == corev1.LabelHostname, m.Chooses(key):
				d.of[i] = newDomain
			default:
				d.of[i] = noDomain
			}
		}
		d.count = len(numbers)
		return d
	})
}

// A memo works each value out once.
type memo[T any] struct {
	values sync.Map
}

func (m *memo[T]) get(key string, work func() T) T {
	value, known := m.values.Load(key)
	if !known {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(work))
	}
	return value.(func() T)()
}
