package fix

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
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
	tolerate := slices.Compact(slices.Sorted(slices.Values(cluster.FormatTaints(taints))))
	return []*guess{w.ruleGuess(w.isSafePast(taints), finding.AddedRule{Tolerate: tolerate})}
}

// isSafePast allows an agent to reach any node that needs it, and a cloud controller on the host's network to pass the start-up
// taints. A network agent that starts before its node has an address may fail for good.
func (w stuckWorkload) isSafePast(taints []corev1.Taint) bool {
	provides := func(kind cluster.NeedKind) bool {
		_, isProvided := w.Workload.Spec.Plugin.ProvisionOf(cluster.Need{Kind: kind})
		return isProvided
	}
	switch {
	case provides(cluster.NeedCloud) && !w.Absence.IsOfAgent():
		return w.Workload.Spec.HostNetwork && len(cluster.Lasting(taints)) == 0
	case provides(cluster.NeedNetwork):
		return !slices.ContainsFunc(taints, func(taint corev1.Taint) bool { return taint.Key == cluster.TaintUninitialized })
	}
	return w.Workload.Daemon
}
