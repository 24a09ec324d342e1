package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/finding"
)

// A Fault is one way in which the pods of a workload do not run, or run at a risk.
type Fault struct {
	Kind       FaultKind
	Code       finding.Code
	Severity   finding.Severity      // Info if the user has accepted the code
	On         []OnCluster           // the clusters where it holds
	Rejections []scheduler.Rejection // of all those clusters, for a workload that fits nowhere
	IsFromCold bool                  // it holds only while a new cluster starts
}

// A FaultKind says what is wrong. Several kinds may have one code. Package explain has words for each.
type FaultKind int

// The kinds.
const (
	Refused             FaultKind = iota // by the API server
	RefusedWithReplicas                  // it has no replicas, and their pods would be refused
	RefusedWithNodes                     // it is a DaemonSet with no node, and its pods would be refused
	RefusedIfMadeAgain                   // it is applied, and needs no new pod
	NoNodeLeft                           // the cluster has none
	FitsNowhere
	FitsNoMadeUpName // it asks for a node by name, and the settings give only a count of nodes
	TooFewFit
	RolloutBlocked
	NextRolloutBlocked
	AwaitsOldPods // a StatefulSet in order does not replace them
	Crowded
	Tight
	Preempts

	Unqueued // its pods wait for a scheduling gate or another scheduler
	Observed // by the cluster, where the model finds nothing
	Doubted  // the cluster does not run such pods now
	Outdated
	PluginAbsent
	WaitsForPlugin
	Deadlocked
	RolloutHangs
	JobFails
	Returns // to a drained node
	LeavesHostPath
	StuckTerminating
	Stranded
	WouldPreempt
	DrainBlocked
	DrainWaits // for a pod on a node that is unreachable
	Lost
	Outage
	LeavesNodes
	WillNotComeBack // to some nodes
)

// WillNotSchedule reports whether the fault stops pods, and the user has not accepted it.
func (f Fault) WillNotSchedule() bool {
	stopsPods := f.Kind == RolloutBlocked || f.Kind == RolloutHangs || f.Kind == AwaitsOldPods || f.IsOfPlugins() && !f.IsFromCold
	return finding.Finding{Code: f.Code, Severity: f.Severity, StopsPods: stopsPods}.WillNotSchedule()
}

// IsOfPlugins reports whether the fault is a wait for a plugin, or that plugin's own.
func (f Fault) IsOfPlugins() bool {
	return f.Kind == PluginAbsent || f.Kind == WaitsForPlugin || f.Kind == Deadlocked
}

func (p *Pods) add(kind FaultKind, code finding.Code, usual finding.Severity, on ...OnCluster) *Fault {
	p.Faults = append(p.Faults, Fault{Kind: kind, Code: code, Severity: code.SeverityAfterAccept(usual, p.Accept), On: on})
	return &p.Faults[len(p.Faults)-1]
}

// warnIf adds a fault that holds on the first cluster.
func (p *Pods) warnIf(holds bool, kind FaultKind, code finding.Code) {
	if holds {
		p.add(kind, code, finding.Warning, p.On[0])
	}
}

// judgeApplied finds the faults of a bundle's workload. isConfined says that the number of its nodes counts even in a sample.
func (p *Pods) judgeApplied(isAgent, isConfined bool) {
	if len(p.On) == 0 {
		return
	}
	first := p.On[0]
	if p.judgePlugins() {
		return
	}
	p.judgeRefusal()
	p.judgeNoNode(isAgent)
	p.judgeTooFewNodes(isConfined)
	p.warnIf(first.Blocked, RolloutBlocked, finding.RolloutBlocked)
	p.warnIf(!first.Blocked && first.NextUpdate != nil, NextRolloutBlocked, finding.RolloutBlocked)
	p.warnIf(len(first.Awaited) > 0 && !first.IsShort(), AwaitsOldPods, finding.RolloutBlocked)
	p.warnIf(first.Stranded != nil, RefusedIfMadeAgain, finding.Stranded)
	p.judgeCrowding()
	p.judgeRisks()
}

// errorIfReal returns the severity of a fault that is certain on the real cluster, and only likely on samples.
func (p *Pods) errorIfReal() finding.Severity {
	if p.On[0].Cluster.IsSample {
		return finding.Warning
	}
	return finding.Error
}

// judgeRefusal is also for a workload that fits its quota alone, and not with the others.
func (p *Pods) judgeRefusal() {
	for _, on := range p.On {
		count := on.AmongOthers()
		if !count.IsRefused() || on.Blocked {
			continue
		}
		switch isOfPods := admission.IsOfPodsOnly(count.Refusal); {
		case isOfPods && !on.Workload.Daemon && count.Replicas == 0:
			p.add(RefusedWithReplicas, finding.Refused, finding.Info, on)
		case isOfPods && on.Workload.Daemon && !on.AdmitsAny(on.Match):
			p.add(RefusedWithNodes, finding.Refused, finding.Info, on)
		default:
			p.add(Refused, finding.Refused, p.errorIfReal(), on)
		}
		return
	}
}

// judgeNoNode gives one fault for all the clusters where the workload has nowhere to run.
func (p *Pods) judgeNoNode(isAgent bool) {
	var (
		failing    []OnCluster
		rejections []scheduler.Rejection
	)
	for _, on := range p.On {
		if on.FitsNowhere() {
			failing = append(failing, on)
			rejections = append(rejections, on.AllRejections()...)
		}
	}
	if len(failing) == 1 && len(failing[0].Nodes) == 0 {
		p.add(NoNodeLeft, finding.NoNode, finding.Error, failing...)
		return
	}
	if len(rejections) == 0 {
		return
	}
	rejections = scheduler.Merge(rejections...)
	last := failing[len(failing)-1]
	kind, severity := FitsNowhere, p.errorIfReal()
	if !last.Cluster.IsSample && hasMadeUpNames(last.Cluster) && slices.ContainsFunc(rejections, isOnlyByName) {
		kind = FitsNoMadeUpName
		severity = finding.Warning
	}
	if isAgent || !last.Workload.Daemon && last.Replicas == 0 {
		severity = finding.Info
	}
	p.add(kind, finding.NoNode, severity, failing...).Rejections = rejections
}

func hasMadeUpNames(c *cluster.Cluster) bool {
	return slices.ContainsFunc(c.Nodes, func(node cluster.Node) bool { return node.Entry != "" && !node.IsTemplate })
}

func isOnlyByName(r scheduler.Rejection) bool {
	missing, isByLabels := r.Reason.(scheduler.MissingLabels)
	isOtherLabel := func(e labelexpr.Expression) bool { return e.Key != corev1.LabelHostname }
	return r.Reason.Cause() == scheduler.CauseNodeName ||
		isByLabels && len(missing.Labels)+len(missing.Fields) > 0 && !slices.ContainsFunc(missing.Labels, isOtherLabel)
}

// judgeTooFewNodes passes over the samples' workers, whose number is a guess. The size of their pool is typical.
func (p *Pods) judgeTooFewNodes(isConfined bool) {
	var short []OnCluster
	for _, on := range p.On {
		if on.IsShort() && !on.IsRefused() && !on.Blocked && !on.FitsNowhere() && (!on.Cluster.IsSample || isConfined) {
			short = append(short, on)
		}
	}
	if len(short) > 0 {
		p.add(TooFewFit, finding.TooFewNodes, finding.Warning, short...)
	}
}

// judgeCrowding takes the first cluster where the workload is left over.
func (p *Pods) judgeCrowding() {
	if i := slices.IndexFunc(p.On, func(on OnCluster) bool { return on.Crowded != nil && !on.Crowded.IsRefused() }); i >= 0 {
		p.add(Crowded, finding.Crowded, finding.Warning, p.On[i])
	}
}

func (p *Pods) judgeRisks() {
	first := p.On[0]
	p.warnIf(first.Tight != nil, Tight, finding.Tight)
	p.warnIf(len(first.Victims) > 0 && !first.IsShort(), Preempts, finding.Preempts)
}
