package check

import (
	"slices"

	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
)

// judgeRunning finds the faults of a workload that the cluster has. After a change, pods that were missing before do not count.
func (p *Pods) judgeRunning() {
	on := p.On[0]
	if !p.judgePlugins() {
		p.judgeRefusal()
		p.judgeCrowding()
		p.judgePendingPods()
		p.judgeObservation()
	}
	p.warnIf(len(on.Stuck) > 0, StuckTerminating, finding.TooFewNodes)
	p.warnIf(on.Stranded != nil, Stranded, finding.Stranded)
	p.warnIf(on.Doubts.IsFault(), Doubted, finding.Stranded)
	p.warnIf(len(on.WouldPreempt) > 0 && on.Stranded == nil && len(on.Victims) == 0, WouldPreempt, finding.Preempts)
	p.judgeDisruption()
	p.judgeRisks()
}

// shortageCode returns the code for pods that do not run, by whether some others do.
func shortageCode(running int) finding.Code {
	if running <= 0 {
		return finding.NoNode
	}
	return finding.TooFewNodes
}

func (p *Pods) judgePendingPods() {
	on := p.On[0]
	switch {
	case len(on.Outdated) > 0:
		p.add(Outdated, shortageCode(on.Running), finding.Warning, on)
	case on.OldPods > 0 && on.Blocked:
		p.add(RolloutHangs, finding.RolloutBlocked, finding.Warning, on)
	case on.OldPods > 0:
		p.add(RolloutHangs, finding.TooFewNodes, finding.Warning, on)
	case on.PodFailure != nil:
		p.judgeNoNode(false)
		p.judgeTooFewNodes(false)
	case on.HasNoNode && placement.Placement(on.Workload.Spec.PodPlacement).Class(true).IsPinned():
		p.judgeNoNode(false)
	}
	p.warnIf(len(on.Unqueued) > 0, Unqueued, shortageCode(on.Running))
}

func (p *Pods) judgeObservation() {
	on := p.On[0]
	switch o := on.Observed; {
	case o.CreateFailure != nil:
		p.add(Observed, finding.Refused, finding.Error, on)
	case o.IsFault():
		p.add(Observed, shortageCode(on.Running-len(o.NotStarted)), finding.Warning, on)
	}
}

func (p *Pods) judgeDisruption() {
	on := p.On[0]
	isEvicted := func(node simulation.LeftNode) bool { return node.Evicted }
	staysForNow := func(node simulation.LeftNode) bool { return !node.Evicted }
	p.warnIf(on.DrainBlock != nil, DrainBlocked, finding.DrainBlocked)
	p.warnIf(on.DrainBlock == nil && len(on.Terminating) > 0, DrainWaits, finding.DrainBlocked)
	p.warnIf(len(on.Returned) > 0, Returns, finding.DrainBlocked)
	p.warnIf(on.Lost, Lost, finding.Lost)
	p.warnIf(on.FailedJob != nil, JobFails, finding.Lost)
	p.warnIf(len(on.LeftHostPath) > 0, LeavesHostPath, finding.HostBound)
	p.warnIf(on.Outage, Outage, finding.Outage)
	p.warnIf(slices.ContainsFunc(on.Narrowed, isEvicted), LeavesNodes, finding.Narrowed)
	p.warnIf(slices.ContainsFunc(on.Narrowed, staysForNow), WillNotComeBack, finding.Narrowed)
}

// StopsPodsInModel is StopsPods without the faults that only the cluster's status shows. No simulated fix can mend such a fault.
func (p Pods) StopsPodsInModel() bool {
	return slices.ContainsFunc(p.Faults, func(f Fault) bool { return f.WillNotSchedule() && f.Kind != Observed && f.Kind != Doubted })
}

// LosesControlPlane reports whether a trial takes away every node that the cluster has in its control plane.
func (q Question) LosesControlPlane(nodes []string) bool {
	if q.Change.Action != Lose && q.Change.Action != Down {
		return false
	}
	isLost := false
	for _, node := range q.Real().Nodes {
		if placement.IsControlPlane(node.Labels) && !node.IsTemplate && !node.IsDown() {
			if isLost = slices.Contains(nodes, node.Name); !isLost {
				return false
			}
		}
	}
	return isLost
}
