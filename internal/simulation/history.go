package simulation

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

// A record is what one step did, and the state after the step no longer shows. It holds no snapshot.
type record struct {
	previous      *record
	effects       map[cluster.WorkloadKey]*effect // only for the workloads that the step has concerned
	changedLabels []string                        // the keys that the step has set or removed on nodes
	drained       []string
	upgrade       *Upgrade
	addsNodes     bool
	hasApply      bool
}

// An effect is what happened to one workload.
type effect struct {
	controller.Events
	hasActed  bool           // its controller had something to do
	exposed   []*cluster.Pod // they were on a node that was changed
	narrowed  []LeftNode
	waitedFor []*cluster.Pod // they were Terminating already on an unreachable node that is drained
}

func newRecord(previous *record) *record {
	return &record{previous: previous, effects: map[cluster.WorkloadKey]*effect{}}
}

func (r *record) effectOn(key cluster.WorkloadKey) *effect {
	if r.effects[key] == nil {
		r.effects[key] = &effect{}
	}
	return r.effects[key]
}

// since sums up the steps after an earlier record.
func (r *record) since(earlier *record) *record {
	var steps []*record
	for step := r; step != earlier; step = step.previous {
		steps = append(steps, step)
	}
	if len(steps) == 1 {
		return r
	}
	sum := newRecord(earlier)
	for _, step := range slices.Backward(steps) {
		sum.hasApply = sum.hasApply || step.hasApply
		sum.drained = append(sum.drained, step.drained...)
		sum.upgrade = cmp.Or(step.upgrade, sum.upgrade)
		sum.addsNodes = sum.addsNodes || step.addsNodes
		sum.changedLabels = append(sum.changedLabels, step.changedLabels...)
		for key, e := range step.effects {
			sum.effectOn(key).add(e)
		}
	}
	slices.Sort(sum.changedLabels)
	sum.changedLabels = slices.Compact(sum.changedLabels)
	return sum
}

func (e *effect) add(later *effect) {
	e.Created = append(e.Created, later.Created...)
	e.Victims = append(e.Victims, later.Victims...)
	e.Terminating = append(e.Terminating, later.Terminating...)
	e.exposed = append(e.exposed, later.exposed...)
	e.narrowed = append(e.narrowed, later.narrowed...)
	e.Stuck = append(e.Stuck, later.Stuck...)
	e.waitedFor = append(e.waitedFor, later.waitedFor...)
	e.FailedJob = cmp.Or(e.FailedJob, later.FailedJob)
	e.Lost = e.Lost || later.Lost
	e.Outage = e.Outage || later.Outage
	e.hasActed = e.hasActed || later.hasActed
}

// lookUp returns the effect on a workload, which is empty if no step has concerned the workload.
func (r *record) lookUp(key cluster.WorkloadKey) effect {
	return *cmp.Or(r.effects[key], &effect{})
}
