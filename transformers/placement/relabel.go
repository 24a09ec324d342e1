package placement

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// A Relabeling edits the author's own node labels, wherever they are named. It drops first, and then renames.
type Relabeling struct {
	Drop   []string
	Rename map[string]string
}

// Apply returns p relabelled, or p and the requirements that the new names set against each other.
func (r Relabeling) Apply(p Placement) (Placement, *Contradiction) {
	edited := p.Clone()
	rules := edited.NodeRules()
	rules.remove(r.drops)
	wasPossible := rules.Conflict() == nil
	if clash := r.renameSelector(&rules); clash != nil {
		return p, &Contradiction{TheRename, clash}
	}
	for i := range rules.Terms {
		r.editTerm(&rules.Terms[i])
	}
	if conflict := rules.Conflict(); wasPossible && conflict != nil {
		return p, &Contradiction{TheRename, conflict}
	}
	var preferences []corev1.PreferredSchedulingTerm
	for _, preference := range rules.Preferences {
		if emptied := r.editTerm(&preference.Preference); !emptied {
			preferences = append(preferences, preference)
		}
	}
	rules.Preferences = preferences
	edited.setNodeRules(rules)
	r.editSpread(&edited)
	r.editPodRules(&edited)
	return edited, nil
}

func (r Relabeling) drops(e Expression) bool {
	return slices.Contains(r.Drop, e.Key)
}

// Renamed returns a label's new name, which is its old name if it is not renamed.
func (r Relabeling) Renamed(key string) string {
	return cmp.Or(r.Rename[key], key)
}

// renameSelector returns the two requirements that would share a key and differ in value, if there are such.
func (r Relabeling) renameSelector(rules *NodeRules) []Expression {
	old := maps.Clone(rules.Selector)
	clear(rules.Selector)
	for _, key := range slices.Sorted(maps.Keys(old)) {
		name := r.Renamed(key)
		if other, taken := rules.Selector[name]; taken && other != old[key] {
			return []Expression{labelexpr.In(name, other), labelexpr.In(name, old[key])}
		}
		rules.Selector[name] = old[key]
	}
	return nil
}

func (r Relabeling) editTerm(term *corev1.NodeSelectorTerm) (emptied bool) {
	if !slices.ContainsFunc(term.MatchExpressions, func(e Expression) bool { return r.drops(e) || r.Renamed(e.Key) != e.Key }) {
		return false
	}
	list := slices.DeleteFunc(term.MatchExpressions, r.drops)
	for i, e := range list {
		list[i].Key = r.Renamed(e.Key)
	}
	term.MatchExpressions = distinct(list)
	return isEmpty(*term)
}

// editSpread drops a renamed constraint that would repeat another's key and hardness, which the API server refuses.
func (r Relabeling) editSpread(p *Placement) {
	var kept []corev1.TopologySpreadConstraint
	for _, c := range p.Spread {
		name := r.Renamed(c.TopologyKey)
		repeats := func(other corev1.TopologySpreadConstraint) bool {
			return other.TopologyKey == name && other.WhenUnsatisfiable == c.WhenUnsatisfiable
		}
		stays := r.Renamed(name) == name && !slices.Contains(r.Drop, name) // a constraint that has the new name already
		repeated := name != c.TopologyKey && (slices.ContainsFunc(kept, repeats) || stays && slices.ContainsFunc(p.Spread, repeats))
		if !repeated && !slices.Contains(r.Drop, c.TopologyKey) {
			c.TopologyKey = name
			kept = append(kept, c)
		}
	}
	p.Spread = kept
}

func (r Relabeling) editPodRules(p *Placement) {
	if p.Affinity == nil {
		return
	}
	emptied := false
	if a := p.Affinity.PodAffinity; a != nil &&
		r.editPodTerms(&a.RequiredDuringSchedulingIgnoredDuringExecution, &a.PreferredDuringSchedulingIgnoredDuringExecution) {
		p.Affinity.PodAffinity = nil
		emptied = true
	}
	if a := p.Affinity.PodAntiAffinity; a != nil &&
		r.editPodTerms(&a.RequiredDuringSchedulingIgnoredDuringExecution, &a.PreferredDuringSchedulingIgnoredDuringExecution) {
		p.Affinity.PodAntiAffinity = nil
		emptied = true
	}
	if emptied && *p.Affinity == (corev1.Affinity{}) {
		p.Affinity = nil
	}
}

func (r Relabeling) editPodTerms(required *[]corev1.PodAffinityTerm, preferred *[]corev1.WeightedPodAffinityTerm) (emptied bool) {
	before := len(*required) + len(*preferred)
	*required = slices.DeleteFunc(*required, func(t corev1.PodAffinityTerm) bool { return slices.Contains(r.Drop, t.TopologyKey) })
	*preferred = slices.DeleteFunc(*preferred, func(t corev1.WeightedPodAffinityTerm) bool {
		return slices.Contains(r.Drop, t.PodAffinityTerm.TopologyKey)
	})
	for i, t := range *required {
		(*required)[i].TopologyKey = r.Renamed(t.TopologyKey)
	}
	for i, t := range *preferred {
		(*preferred)[i].PodAffinityTerm.TopologyKey = r.Renamed(t.PodAffinityTerm.TopologyKey)
	}
	return before > 0 && len(*required)+len(*preferred) == 0
}
