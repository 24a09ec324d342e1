package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
)

// ReplaceNodes is the step of a rolling upgrade. Some new nodes join first. Then each old node in turn is drained and removed, and
// the next new node joins. It stops at a drain that never ends.
type ReplaceNodes struct {
	Old      []string
	New      []cluster.Node // one for each old node
	Surge    int
	Progress func(done, total int) // may be nil
}

// An Upgrade says how far a ReplaceNodes has come.
type Upgrade struct {
	Done, Total int
	StoppedAt   string // the node whose drain never ends, if there is one
}

func (step ReplaceNodes) play(t turn) *State {
	oldNodes := lists.Map(step.Old, t.from.manager().Node)
	upgrade, surge := &Upgrade{Total: len(step.Old)}, min(step.Surge, len(step.New))
	state := AddNodes{step.New[:surge]}.play(turn{from: t.from, isFirst: t.isFirst})
	for i, name := range step.Old {
		state = Drain{Nodes: []string{name}}.play(turn{from: state})
		if !isDrained(state, name) {
			upgrade.StoppedAt = name
			break
		}
		state = RemoveNodes{[]string{name}}.play(turn{from: state})
		if next := surge + i; next < len(step.New) {
			state = AddNodes{step.New[next : next+1]}.play(turn{from: state})
		}
		if upgrade.Done++; step.Progress != nil {
			step.Progress(upgrade.Done, upgrade.Total)
		}
	}
	return turn{from: state, isLast: t.isLast}.disturb(func(d *disturbance) {
		d.record.upgrade = upgrade
		for i := range upgrade.Done {
			d.noteMissingAgents(oldNodes[i], d.Node(step.New[i].Name))
		}
	})
}

// noteMissingAgents notes each DaemonSet that ran on an old node, and is kept off the node that has taken its place.
func (d *disturbance) noteMissingAgents(old, replacement *cluster.NodeInfo) {
	if old == nil {
		return
	}
	for _, pod := range old.Pods {
		if w := d.WorkloadOf(pod); w != nil && w.Daemon && !w.Match.Admits(replacement) {
			e := d.record.effectOn(w.Key())
			e.narrowed = append(e.narrowed, LeftNode{Name: replacement.Name, Reason: w.Match.Reasons(replacement)[0], Evicted: true, IsNew: true})
		}
	}
}

// isDrained reports whether the drain that has led to a state has ended.
func isDrained(state *State, node string) bool {
	for _, e := range state.history.effects {
		if len(e.Terminating)+len(e.waitedFor) > 0 {
			return false
		}
	}
	isOnNode := func(pod *cluster.Pod) bool { return pod.Node == node }
	for _, w := range state.manager().Unfinished() {
		if slices.ContainsFunc(w.Evicting, isOnNode) {
			return false
		}
	}
	return true
}
