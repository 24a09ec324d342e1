package check

import (
	"slices"

	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/finding"
)

// judgePlugins finds the faults of a workload that waits for a plugin, or that is such a plugin. It reports whether they also
// explain why the workload's pods have no node.
func (p *Pods) judgePlugins() (isExplained bool) {
	for _, on := range p.On {
		if p.addPluginFaults(on) {
			return on.Blockage != nil && !on.Blockage.Waits[0].IsRisk || on.Absence != nil && on.Workload.Daemon
		}
	}
	return false
}

// addPluginFaults leaves it to no-node or refused to tell why a plugin that is no DaemonSet has no pod.
func (p *Pods) addPluginFaults(on OnCluster) (hasFault bool) {
	before := len(p.Faults)
	if on.Absence != nil && (on.Workload.Daemon || on.PodFailure == nil) {
		p.add(PluginAbsent, finding.NoPlugin, finding.Warning, on)
	}
	switch b := on.Blockage; {
	case b != nil && b.IsDeadlock():
		p.add(Deadlocked, finding.Deadlock, finding.Warning, on)
	case b != nil:
		p.add(WaitsForPlugin, finding.NoPlugin, finding.Warning, on)
	}
	return len(p.Faults) > before
}

// judgeFromCold finds what would keep a new cluster from starting with the bundle. A fault of the cluster as it is comes first.
func (r *Result) judgeFromCold(applied *simulation.Apply) {
	hasFault := func(m Move) bool { return m.Workload.Spec.Plugin != nil && m.Pods.StopsPods() }
	if slices.ContainsFunc(r.Moves, hasFault) {
		return
	}
	for _, c := range r.Clusters {
		if cold := simulation.FromCold(c, applied); cold != nil && r.addColdFaults(cold) {
			return
		}
	}
}

func (r *Result) addColdFaults(cold *simulation.Outcome) (hasFault bool) {
	for i := range cold.Results {
		on := OnCluster{cold, &cold.Results[i]}
		j := slices.IndexFunc(r.Moves, func(m Move) bool { return len(m.Pods.On) > 0 && m.Pods.On[0].Workload.ID == on.Workload.ID })
		if j < 0 || on.Absence == nil && (on.Blockage == nil || on.Blockage.IsToldElsewhere) {
			continue
		}
		pods := &r.Moves[j].Pods
		before := len(pods.Faults)
		hasFault = pods.addPluginFaults(on) || hasFault
		for k := before; k < len(pods.Faults); k++ {
			pods.Faults[k].IsFromCold = true
		}
	}
	return hasFault
}
