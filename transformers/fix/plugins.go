package fix

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/finding"
)

// dependsOnPlugins reports whether the workload's fault is a wait for a plugin, or is such a plugin's own. The fix is the plugin's.
func (w stuckWorkload) dependsOnPlugins() bool {
	return w.Blockage != nil || w.Absence != nil && w.Workload.Daemon && len(w.Absence.UntoleratedTaints()) > 0
}

// pluginGuesses lets a plugin past the taints that keep it from the nodes that need it.
func (w stuckWorkload) pluginGuesses() []*guess {
	var taints []corev1.Taint
	if w.Absence != nil {
		taints = w.Absence.UntoleratedTaints()
	}
	if w.Blockage != nil && w.Blockage.IsDeadlock() {
		taints = append(taints, w.Blockage.Waits[0].Taints...)
	}
	if len(taints) == 0 || w.Workload.Spec.Plugin == nil {
		return nil
	}
	guesses := []*guess{w.guessPast(cluster.TaintsToPassFirst(w.Workload, taints))}
	if all := w.guessPast(taints); !all.equals(guesses[0]) {
		guesses = append(guesses, all)
	}
	return guesses
}

func (w stuckWorkload) guessPast(taints []corev1.Taint) *guess {
	tolerate := slices.Compact(slices.Sorted(slices.Values(cluster.FormatTaints(taints))))
	g := w.ruleGuess(w.isSafePast(taints), finding.AddedRule{Tolerate: tolerate})
	g.isForPlugin = true
	return g
}

// isSafePast allows an agent to reach any node that needs it, and a cloud controller on the host's network to pass the start-up
// taints. A network agent that starts before its node has an address may fail for good.
func (w stuckWorkload) isSafePast(taints []corev1.Taint) bool {
	switch plugin := w.Workload.Spec.Plugin; {
	case plugin.Meets(cluster.Need{Kind: cluster.NeedCloud}) && !w.Absence.IsOfAgent():
		return w.Workload.Spec.HostNetwork && len(cluster.Lasting(taints)) == 0
	case plugin.Meets(cluster.Need{Kind: cluster.NeedNetwork}):
		return !slices.ContainsFunc(taints, func(taint corev1.Taint) bool { return taint.Key == cluster.TaintUninitialized })
	}
	return w.Workload.Daemon
}

// pluginGuessOf returns the first of a workload's guesses if it is for a plugin, or nil.
func pluginGuessOf(guesses []*guess) *guess {
	if len(guesses) > 0 && guesses[0].isForPlugin {
		return guesses[0]
	}
	return nil
}

// mendPluginsTogether is for plugins that each need a fix of their own, while no fix serves alone or one fault hides the next.
// It gives the joint fix to the plugins that have a fault now. A safe fix is tried first, and is never replaced by an unsafe fix.
func (s *search) mendPluginsTogether(guesses [][]*guess, found []*guess) {
	first := lists.Map(guesses, pluginGuessOf)
	isSafe := func(g *guess) bool { return g != nil && g.Safe }
	isAny := func(g *guess) bool { return g != nil }
	for _, isAllowed := range []func(*guess) bool{isSafe, isAny} {
		all, after := s.followPlugins(first, isAllowed)
		if len(all) == 0 || s.harms(after) {
			continue
		}
		joint := withSettings(!slices.ContainsFunc(all, func(g *guess) bool { return !g.Safe }), settingsOf(all))
		hasFoundMore := len(all) > lists.Count(first, isAllowed)
		for i, g := range first {
			switch {
			case g == nil || after[i].fails:
			case !isAllowed(g): // the safe fixes of other plugins mend this plugin too
				found[i] = nil
				first[i] = nil
			case found[i] == nil || joint.Safe && (hasFoundMore || !found[i].Safe):
				found[i] = joint
			}
		}
		if !slices.ContainsFunc(after, func(result score) bool { return result.pluginGuess != nil }) {
			return
		}
	}
}

// followPlugins repeats the run with the allowed guesses, and adds the guesses of the plugins that fail then, until there is no
// new guess. It returns all those guesses with the scores of the last run, or no guess if there is no end.
func (s *search) followPlugins(next []*guess, isAllowed func(*guess) bool) (all []*guess, after []score) {
	const longestChain = 5
	for range longestChain {
		more := lists.Keep(next, func(g *guess) bool { return isAllowed(g) && !slices.ContainsFunc(all, g.equals) })
		if len(more) == 0 {
			return all, after
		}
		all = append(all, more...)
		var err error
		if after, err = s.repeat(all); err != nil {
			break
		}
		next = lists.Map(after, func(result score) *guess { return result.pluginGuess })
	}
	return nil, nil
}
