package fit

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/cluster"
)

// A tenant is some pods that are alike, and have their places.
type tenant struct {
	*pod
	seats []seat
}

type seat struct {
	node, count int
}

// An occupancy is the pods that have their places. It adds to the one below, which it never modifies, and files them so
// that a selector needn't be tried on them all.
type occupancy struct {
	below    *occupancy
	machines []cluster.Machine
	tenants  []*tenant
	byLabel  map[label][]*tenant
	byPort   map[string][]*tenant
	repels   map[label][]repulsion // by a label that the term asks for, or the zero label
	claims   map[types.NamespacedName]bool
	used     map[corev1.ResourceName][]int64 // by machine, with all that is below
	ownUsed  map[corev1.ResourceName]bool    // those that are not shared with it
}

type label struct {
	key, value string
}

type repulsion struct {
	tenant *tenant
	term   term
}

// above returns an empty occupancy on top of o.
func (o *occupancy) above() *occupancy {
	used := map[corev1.ResourceName][]int64{}
	maps.Copy(used, o.used)
	return &occupancy{
		below: o, machines: o.machines, used: used, ownUsed: map[corev1.ResourceName]bool{},
		byLabel: map[label][]*tenant{}, byPort: map[string][]*tenant{}, repels: map[label][]repulsion{}, claims: map[types.NamespacedName]bool{},
	}
}

func (o *occupancy) add(t *tenant) {
	o.tenants = append(o.tenants, t)
	for key, value := range t.labels {
		o.byLabel[label{key, value}] = append(o.byLabel[label{key, value}], t)
	}
	for _, port := range t.ports {
		o.byPort[port.Number] = append(o.byPort[port.Number], t)
	}
	for _, term := range t.antiAffinity {
		for _, l := range rarest(term, o.repels) {
			o.repels[l] = append(o.repels[l], repulsion{t, term})
		}
	}
	if len(t.seats) == 0 {
		return
	}
	for _, claim := range t.claims {
		o.claims[types.NamespacedName{Namespace: t.namespace, Name: claim}] = true
	}
	for name, amount := range t.requests {
		o.use(name, amount, t)
	}
}

// use charges a group that grows only for daemons, which each new node will have too.
func (o *occupancy) use(name corev1.ResourceName, amount int64, t *tenant) {
	if !o.ownUsed[name] {
		own := make([]int64, len(o.machines))
		copy(own, o.used[name])
		o.used[name], o.ownUsed[name] = own, true
	}
	for _, seat := range t.seats {
		if t.daemon || !o.machines[seat.node].Grows {
			o.used[name][seat.node] += amount * int64(seat.count)
		}
	}
}

// rarest returns labels of which every pod that the term selects has one: those with the fewest entries in an index.
// If the term asks for none, that is the zero label.
func rarest[T any](t term, index map[label][]T) []label {
	best, fewest := []label{{}}, -1
	for _, e := range t.labels {
		if e.Operator != corev1.NodeSelectorOpIn {
			continue
		}
		var labels []label
		entries := 0
		for _, value := range slices.Compact(slices.Sorted(slices.Values(e.Values))) {
			labels, entries = append(labels, label{e.Key, value}), entries+len(index[label{e.Key, value}])
		}
		if fewest < 0 || entries < fewest {
			best, fewest = labels, entries
		}
	}
	return best
}

func (o *occupancy) selectedBy(t term) iter.Seq[*tenant] {
	return func(yield func(*tenant) bool) {
		for layer := o; layer != nil; layer = layer.below {
			for _, l := range rarest(t, layer.byLabel) {
				candidates := layer.byLabel[l]
				if l == (label{}) {
					candidates = layer.tenants
				}
				for _, candidate := range candidates {
					if t.selects(candidate.pod) && !yield(candidate) {
						return
					}
				}
			}
		}
	}
}

// repelling yields the tenants whose anti-affinity selects p, each with that term.
func (o *occupancy) repelling(p *pod) iter.Seq2[*tenant, term] {
	return func(yield func(*tenant, term) bool) {
		labels := []label{{}}
		for key, value := range p.labels {
			labels = append(labels, label{key, value})
		}
		for layer := o; layer != nil; layer = layer.below {
			for _, l := range labels {
				for _, r := range layer.repels[l] {
					if r.term.selects(p) && !yield(r.tenant, r.term) {
						return
					}
				}
			}
		}
	}
}

func (o *occupancy) holding(port string) iter.Seq[*tenant] {
	if o == nil {
		return slices.Values([]*tenant(nil))
	}
	return slices.Values(slices.AppendSeq(slices.Clip(o.byPort[port]), o.below.holding(port)))
}

func (o *occupancy) uses(claim types.NamespacedName) bool {
	return o != nil && (o.claims[claim] || o.below.uses(claim))
}

// applicantsOn names the workloads of the bundle that have a seat on one of the nodes, which are sorted, and matter.
func (o *occupancy) applicantsOn(nodes []int, matters func(*tenant) bool) []string {
	var found []*tenant
	for layer := o; layer != nil && (len(layer.tenants) == 0 || layer.tenants[0].applying); layer = layer.below {
		for _, t := range layer.tenants {
			if matters(t) && slices.ContainsFunc(t.seats, func(s seat) bool { _, on := slices.BinarySearch(nodes, s.node); return on }) {
				found = append(found, t)
			}
		}
	}
	return applicantsAmong(found)
}

func applicantsAmong(tenants []*tenant) []string {
	return names(slices.DeleteFunc(slices.Clone(tenants), func(t *tenant) bool { return !t.applying }))
}

func names(tenants []*tenant) []string {
	var list []string
	for _, t := range tenants {
		list = append(list, t.name)
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// roll names some tenants, and counts the rest.
func roll(tenants []*tenant) string {
	return few(names(tenants))
}

func few(names []string) string {
	const most = 3
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}
