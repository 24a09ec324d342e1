package fix

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// A stuckWorkload has pods that stay Pending. This file guesses at fixes for it, and only a run tells which serves.
type stuckWorkload struct {
	rewrite.Subject
	check.OnCluster
	class      placement.Class
	rejections []scheduler.Rejection
	isOnPool   bool // a stance confines it to a pool
	isSoftened bool
	namesakes  []*rewrite.Move // the other workloads of its kind and name, in any bundle, and the other parts of its object
}

func (w stuckWorkload) placement() placement.Placement {
	return placement.Placement(w.Workload.Spec.PodPlacement)
}

// guesses returns the narrowest first: the safe rules, then the commands, and then the rules that loosen something.
func (w stuckWorkload) guesses(commands []*guess) []*guess {
	if w.dependsOnPlugins() {
		return w.pluginGuesses()
	}
	if w.Cluster.IsSample { // whose labels and taints are a guess, but for the roles
		if !w.class.IsPinned() || w.selectsAny(w.Match) {
			return nil
		}
		return []*guess{w.ruleGuess(false, finding.AddedRule{Place: string(placement.Allow)})}
	}
	var safe, loose []*guess
	for _, g := range w.rulesAfter(placement.Relabeling{Rename: w.renames()}) {
		if g.Safe {
			safe = append(safe, g)
		} else {
			loose = append(loose, g)
		}
	}
	var dropping []*guess
	if keys := w.droppableLabels(); len(keys) > 0 {
		dropping = w.rulesAfter(placement.Relabeling{Drop: keys})
	}
	return slices.Concat(safe, commands, w.softened(append([]*guess{withSettings(false, finding.Addition{})}, safe...)), loose, dropping, w.softened(loose))
}

func (w stuckWorkload) ruleGuess(safe bool, rule finding.AddedRule) *guess {
	rule.Target = targetOf(w.Source)
	hasNamespace := func(m *rewrite.Move) bool { return m.Namespace != "" }
	if w.Namespace == "" && slices.ContainsFunc(w.namesakes, hasNamespace) { // a target with none is for every namespace
		rule.Target.Namespace = metav1.NamespaceDefault
	}
	if w.Part != "" || w.class == placement.PinnedDaemons && rule.Place+rule.PoolSelector != "" {
		rule.Classes = []string{string(w.class)}
	}
	safe = safe && len(rule.DropLabels) == 0 && !w.opensNodesToOthers(rule)
	return withSettings(safe, finding.Addition{Rules: []finding.AddedRule{rule}})
}

// opensNodesToOthers reports whether the rule's tolerations also reach a workload that does not pick its nodes.
// No target tells the parts of one object apart.
func (w stuckWorkload) opensNodesToOthers(rule finding.AddedRule) bool {
	return len(rule.Tolerate) > 0 && slices.ContainsFunc(w.namesakes, func(m *rewrite.Move) bool {
		isInNamespace := cmp.Or(m.Namespace, metav1.NamespaceDefault) == cmp.Or(w.Namespace, metav1.NamespaceDefault)
		isInClass := len(rule.Classes) == 0 || m.Class == w.class
		return isInNamespace && isInClass && !m.IsLeft() && !picksItsNodes(m.To)
	})
}

func targetOf(s rewrite.Source) finding.AddedTarget {
	return finding.AddedTarget{Kind: regexp.QuoteMeta(s.Kind), Namespace: regexp.QuoteMeta(s.Namespace), Name: regexp.QuoteMeta(s.Name)}
}

// rulesAfter returns the rules that edit its labels so, and open the nodes that it then selects or gives it their role.
func (w stuckWorkload) rulesAfter(relabeling placement.Relabeling) []*guess {
	p, contradiction := relabeling.Apply(w.placement())
	if contradiction != nil {
		return nil
	}
	base := finding.AddedRule{DropLabels: relabeling.Drop, RenameLabels: relabeling.Rename}
	match := w.MatchOf(w.Workload, cluster.PodPlacement(p))
	var guesses []*guess
	if len(base.DropLabels)+len(base.RenameLabels) > 0 && w.AdmitsAny(match) {
		guesses = append(guesses, w.ruleGuess(true, base))
	}
	for _, taints := range w.taintSets(match) {
		rule := base
		rule.Tolerate = taints
		guesses = append(guesses, w.ruleGuess(picksItsNodes(p), rule))
	}
	return append(guesses, w.roleRules(base, w.selectsAny(match))...)
}

func (w stuckWorkload) selectsAny(match *scheduler.NodeMatch) bool {
	return slices.ContainsFunc(w.Nodes, match.Selects)
}

// picksItsNodes reports whether each term asks for some nodes by what they are for, and not by their machine or place.
func picksItsNodes(p placement.Placement) bool {
	isPurpose := func(e labelexpr.Expression) bool {
		isRequest := labelexpr.IsLabelRequest(e) && (!placement.IsRole(e) || placement.SelectsControlPlane(e))
		return isRequest && !cluster.IsPlatformLabel(e.Key) && !cluster.IsCloudLabel(e.Key) && e.Key != cluster.CapacityTypeLabel
	}
	terms := cluster.PodPlacement(p).NodeTerms()
	lacksPurpose := func(term corev1.NodeSelectorTerm) bool { return !slices.ContainsFunc(term.MatchExpressions, isPurpose) }
	return len(terms) > 0 && !slices.ContainsFunc(terms, lacksPurpose)
}

// taintSets returns all the taints of one kind of node that it selects, for the likeliest kinds, and then those of all
// the kinds together. The control plane comes last. A daemon is meant for them all.
func (w stuckWorkload) taintSets(match *scheduler.NodeMatch) [][]string {
	const mostKinds, mostSets = 2, 32
	namesOS := w.placement().NodeRules().Mentions(corev1.LabelOSStable, "beta."+corev1.LabelOSStable)
	var sets [][]string
	for _, node := range w.Nodes {
		if len(sets) == mostSets && !w.Workload.Daemon {
			break
		}
		if !match.Selects(node) || match.Admits(node) || check.IsWindows(node.Node) && !namesOS {
			continue
		}
		untolerated, _ := match.Reasons(node)[0].(scheduler.UntoleratedTaints)
		if taints := untolerated.Taints; len(taints) > 0 && len(cluster.Lasting(taints)) == len(taints) {
			set := slices.Sorted(slices.Values(cluster.FormatTaints(taints)))
			if !slices.ContainsFunc(sets, func(known []string) bool { return slices.Equal(known, set) }) {
				sets = append(sets, set)
			}
		}
	}
	rank := func(set []string) int {
		const afterAllOthers = 100
		if slices.ContainsFunc(set, placement.MentionsRole) {
			return len(set) + afterAllOthers
		}
		return len(set)
	}
	slices.SortFunc(sets, func(a, b []string) int { return cmp.Or(rank(a)-rank(b), slices.Compare(a, b)) })
	if len(sets) < 2 {
		return sets
	}
	all := lists.Unique(slices.Concat(sets...))
	if w.Workload.Daemon {
		return [][]string{all}
	}
	return append(slices.Clip(sets[:min(len(sets), mostKinds)]), all)
}

// roleRules returns the rules that give the workload its role in this cluster's spelling, or release it from that role.
func (w stuckWorkload) roleRules(base finding.AddedRule, selectsAny bool) []*guess {
	if !w.isOnPool && !w.class.IsPinned() && w.class != placement.WorkerOnly {
		return nil
	}
	onControlPlane, hasControlPlane := w.controlPlaneRule(base)
	placed := func(safe bool, rule finding.AddedRule, stance placement.Stance) *guess {
		rule.Place = string(stance)
		return w.ruleGuess(safe, rule)
	}
	var guesses []*guess
	switch {
	case w.isOnPool && selectsAny && !w.Workload.Daemon:
		guesses = append(guesses, placed(false, base, placement.Prefer))
	case w.class.IsPinned() && !hasControlPlane:
		guesses = append(guesses, placed(false, base, placement.Allow))
	case w.class.IsPinned():
		if !selectsAny {
			guesses = append(guesses, w.ruleGuess(true, onControlPlane))
		}
		if !w.Workload.Daemon {
			guesses = append(guesses, placed(false, onControlPlane, placement.Prefer))
		}
	case w.class == placement.WorkerOnly:
		if !selectsAny {
			forbidden := onControlPlane
			forbidden.PoolTaints = nil
			guesses = append(guesses, placed(true, forbidden, placement.Forbid))
		}
		if hasControlPlane {
			guesses = append(guesses, placed(false, onControlPlane, placement.Allow))
		}
	}
	return guesses
}

// controlPlaneRule gives a rule the control plane as its pool, if the cluster has nodes of one.
func (w stuckWorkload) controlPlaneRule(rule finding.AddedRule) (finding.AddedRule, bool) {
	selector, found := placement.ControlPlaneSelector(w.Cluster.Labels())
	if !found {
		return rule, false
	}
	rule.PoolSelector = labelexpr.Format(selector)
	for _, node := range w.Nodes {
		if labelexpr.Matches(node.Labels, selector) {
			rule.PoolTaints = append(rule.PoolTaints, cluster.FormatTaints(cluster.Lasting(node.Taints))...)
		}
	}
	rule.PoolTaints = slices.Compact(slices.Sorted(slices.Values(rule.PoolTaints)))
	return rule, true
}

// renames returns the successor of each beta label that it names and no node has.
func (w stuckWorkload) renames() map[string]string {
	spec := w.Workload.Spec
	var keys []string
	for _, term := range spec.NodeTerms() {
		keys = append(keys, lists.Map(term.MatchExpressions, func(e labelexpr.Expression) string { return e.Key })...)
	}
	keys = append(keys, lists.Map(spec.Spread, func(c corev1.TopologySpreadConstraint) string { return c.TopologyKey })...)
	keys = append(keys, lists.Map(cluster.TermsOf(spec.Affinity, "", nil), func(t cluster.Term) string { return t.TopologyKey })...)
	renames := map[string]string{}
	for _, key := range keys {
		isThere := func(node *cluster.NodeInfo) bool { return labelexpr.Matches(node.Labels, labelexpr.Exists(key)) }
		if stable := cluster.StableLabel(key); stable != key && !slices.ContainsFunc(w.Nodes, isThere) {
			renames[key] = stable
		}
	}
	return renames
}

// droppableLabels returns the keys that the nearest nodes lack, if no node admits the workload. An image runs on only
// one operating system and processor, a device does not come with a rule, and a role is for a stance to change.
func (w stuckWorkload) droppableLabels() []string {
	if w.AdmitsAny(w.Match) {
		return nil
	}
	var nearest []string
	for _, rejection := range w.rejections {
		missing, _ := rejection.Reason.(scheduler.MissingLabels)
		own := slices.DeleteFunc(slices.Clone(missing.Labels), placement.IsRole)
		keys := lists.Unique(lists.Map(own, func(e labelexpr.Expression) string { return e.Key }))
		isFixed := func(key string) bool {
			return cluster.IsPlatformLabel(key) || isHardwareLabel(key) || labelexpr.IsPlaceholder(key) || strings.TrimSpace(key) == ""
		}
		if len(keys) > 0 && missing.AddedBy.Kind == "" && !slices.ContainsFunc(keys, isFixed) && (nearest == nil || len(keys) < len(nearest)) {
			nearest = keys
		}
	}
	return nearest
}

// softened returns the fixes with spread set to soften, if the workload has a rule that this would loosen.
func (w stuckWorkload) softened(guesses []*guess) []*guess {
	spec := w.Workload.Spec
	isHard := func(c corev1.TopologySpreadConstraint) bool { return c.WhenUnsatisfiable == corev1.DoNotSchedule }
	if w.isSoftened || len(w.placement().AntiAffinity()) == 0 && !slices.ContainsFunc(spec.Spread, isHard) {
		return nil
	}
	return lists.Map(guesses, func(g *guess) *guess {
		return withSettings(false, finding.Addition{Spread: plan.SpreadSoften, Rules: g.Settings.Rules})
	})
}
