package fit

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// runtimeGate is the nodeSelector that a RuntimeClass adds to a pod.
func runtimeGate(runtime cluster.Runtime) gate {
	term := placement.NodeRules{Selector: runtime.NodeSelector}.Alternatives()[0]
	return func(m *cluster.Machine) *Obstacle {
		missing := misses(term, m).MatchExpressions
		if len(missing) == 0 {
			return nil
		}
		o := say(ByRuntime, "lacks", "lack", labelexpr.Format(missing...)+", which its RuntimeClass "+runtime.Name+" selects")
		o.Key, o.Missing = runtime.Name, missing
		return &o
	}
}

// runtimeRules are for a DaemonSet. Its controller doesn't read the RuntimeClass, so it makes pods for nodes that the
// class then keeps them off.
func (s *Scene) runtimeRules(a *applicant, _ *pod, _ *occupancy) []rule {
	runtime := s.runtimes[a.Runtime]
	if !a.Daemon || len(runtime.NodeSelector) == 0 {
		return nil
	}
	gate, selector := runtimeGate(runtime), placement.NodeRules{Selector: runtime.NodeSelector}.Alternatives()[0].MatchExpressions
	o := say(ByRuntime, "lacks", "lack", labelexpr.Format(selector...)+", which its RuntimeClass "+runtime.Name+" selects")
	o.Key, o.Missing = runtime.Name, selector
	o.Because = "its RuntimeClass " + runtime.Name + " selects only nodes with " + labelexpr.Format(selector...)
	return []rule{&wall{func(node int) bool { return gate(&s.machines[node]) != nil }, o}}
}
