package simulation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
)

// A Wait is a workload's wait for a need on some nodes.
type Wait struct {
	Waiter   *cluster.Workload // nil if the nodes themselves wait
	Need     cluster.Need
	Plugin   *controller.Provider // nil if none is in sight
	Nodes    []*cluster.NodeInfo  // none for a webhook
	Taint    *corev1.Taint        // that the plugin would remove, if that is what keeps the waiter off the nodes
	Taints   []corev1.Taint       // all that keep it off
	Resource corev1.ResourceName  // that a device plugin would offer, if that is known
	IsRisk   bool                 // the scheduler may as well pick a node where the need is met
	IsLost   bool                 // the nodes had the plugin, and a change has taken it off them
	Users    []*cluster.Pod       // of a plugin that is lost: they run on the nodes, and would not start again
}

// A Blockage is why a workload's pods do not start: a chain of waits. The waiter of each is the plugin of the wait before.
type Blockage struct {
	Waits   []Wait
	Absence *Absence // why the last plugin does not start; nil if no plugin is in sight, or if the chain is a cycle
	// IsToldElsewhere says that the result of another workload has the cause.
	IsToldElsewhere bool
}

// IsDeadlock reports whether the chain leads back to the workload that it starts from.
func (b *Blockage) IsDeadlock() bool {
	return b.cycleStart() == 0
}

// cycleStart returns the index of the wait that the last plugin is the waiter of, or -1.
func (b *Blockage) cycleStart() int {
	last := b.Waits[len(b.Waits)-1].Plugin
	return slices.IndexFunc(b.Waits, func(w Wait) bool { return last != nil && w.Waiter != nil && w.Waiter.ID == last.ID })
}

// An Absence is why a plugin does not start where it is needed, for a cause of its own.
type Absence struct {
	Wait                  // for the plugin
	controller.PodFailure // empty if it has the pod below, or if nothing that is played out keeps its pod away
	Unready               *cluster.Pod
}

// UntoleratedTaints returns the taints that keep the plugin off the nodes where it is needed.
func (a *Absence) UntoleratedTaints() (taints []corev1.Taint) {
	for _, rejection := range a.Rejections {
		if reason, isOfTaints := rejection.Reason.(scheduler.UntoleratedTaints); isOfTaints {
			taints = append(taints, reason.Taints...)
		}
	}
	return lists.Unique(taints)
}

// IsOfAgent reports whether each node needs a pod of the plugin. The absence may be nil.
func (a *Absence) IsOfAgent() bool {
	return a != nil && a.Plugin.ServesOwnNodeOnly(a.Need)
}

// A tracer follows waits to their causes, in one snapshot.
type tracer struct {
	m       *controller.Manager
	plugins *controller.Plugins
}

// follow returns the chain that goes on from some waits. Of several ways, it takes the first that has a cause.
func (t tracer) follow(waits ...Wait) *Blockage {
	b, last := &Blockage{Waits: waits}, waits[len(waits)-1]
	if last.Plugin == nil || b.cycleStart() >= 0 {
		return b
	}
	next, absence := t.whyNotStarted(last)
	if absence != nil {
		b.Absence = absence
		return b
	}
	for _, wait := range next {
		if longer := t.follow(append(slices.Clip(waits), wait)...); longer != nil {
			return longer
		}
	}
	return nil
}

// whyNotStarted returns what the plugin of a wait waits for in its turn, or else its own cause. It returns neither if it has started.
func (t tracer) whyNotStarted(wait Wait) ([]Wait, *Absence) {
	plugin, absence := wait.Plugin, &Absence{Wait: wait}
	isLocal := plugin.ServesOwnNodeOnly(wait.Need)
	pods, bare := t.podsFor(wait, isLocal)
	switch {
	case isLocal && len(bare) > 0:
		absence.Nodes = bare
		absence.PodFailure = t.failureOn(plugin, bare)
	case len(pods) == 0:
		absence.PodFailure = t.failureOn(plugin, nil)
	default:
		return t.waitsOfPluginPods(plugin, pods, absence)
	}
	waits := t.waitsOfFailure(plugin.Workload, &absence.PodFailure)
	hasOwnCause := isLocal && slices.ContainsFunc(absence.Rejections, func(r scheduler.Rejection) bool { return t.waitsOfRejection(plugin.Workload, r) == nil })
	if len(waits) == 0 || hasOwnCause {
		return nil, absence
	}
	return waits, nil
}

// podsFor returns the pods that are to meet a wait. For a plugin that serves its own node only, it also returns the nodes without a pod.
func (t tracer) podsFor(wait Wait, isLocal bool) (pods []*cluster.Pod, bare []*cluster.NodeInfo) {
	if !isLocal {
		return slices.Collect(t.plugins.PodsProviding(wait.Need)), nil
	}
	for _, node := range wait.Nodes {
		i := slices.IndexFunc(node.Pods, func(pod *cluster.Pod) bool { return pod.Plugin.Meets(wait.Need) && !pod.Terminating })
		switch {
		case i >= 0:
			pods = append(pods, node.Pods[i])
		case !node.IsTemplate || !wait.Plugin.Nodes.Admits(node) || len(wait.Taints) == 0:
			bare = append(bare, node)
		case slices.ContainsFunc(wait.Taints, wait.Plugin.Nodes.IsKeptOffBy): // the new node had taints that its template lacks
			tainted := *node.Node
			tainted.Taints = wait.Taints
			bare = append(bare, &cluster.NodeInfo{Node: &tainted, Index: node.Index})
		}
	}
	return pods, bare
}

func (t tracer) waitsOfPluginPods(plugin *controller.Provider, pods []*cluster.Pod, absence *Absence) ([]Wait, *Absence) {
	if slices.ContainsFunc(pods, t.plugins.HasStarted) {
		return nil, nil
	}
	if waits := t.waitsOfPods(plugin.Workload, pods); len(waits) > 0 {
		return waits, nil
	}
	absence.Unready = pods[0]
	return nil, absence
}

// failureOn says why a plugin has no pod on some nodes, or on any node if none is given.
func (t tracer) failureOn(plugin *controller.Provider, nodes []*cluster.NodeInfo) controller.PodFailure {
	closed := lists.Keep(nodes, func(node *cluster.NodeInfo) bool { return !plugin.Nodes.Admits(node) })
	switch pod := plugin.Pod; {
	case len(closed) > 0:
		return controller.PodFailure{Rejections: plugin.Nodes.Explain(closed)}
	case plugin.Refusal != nil:
		return controller.PodFailure{Refusal: plugin.Refusal}
	case len(nodes) > 0 && nodes[0].IsTemplate:
		return controller.PodFailure{}
	case len(nodes) > 0:
		pod.OnlyNode = nodes[0].Name
		return *t.m.Explain(pod)
	}
	return *t.m.Explain(plugin.Pod)
}

// waitsOfPods returns a wait for each need that holds some bound pods back.
func (t tracer) waitsOfPods(w *cluster.Workload, pods []*cluster.Pod) (waits []Wait) {
	for _, pod := range pods {
		need, isHeldBack := t.plugins.Unmet(pod)
		if !isHeldBack {
			continue
		}
		node := t.m.Node(pod.Node)
		if i := slices.IndexFunc(waits, func(wait Wait) bool { return wait.Need == need }); i < 0 {
			waits = append(waits, Wait{Waiter: w, Need: need, Plugin: t.m.ProviderOf(need, node), Nodes: []*cluster.NodeInfo{node}})
		} else {
			waits[i].Nodes = append(waits[i].Nodes, node)
		}
	}
	for i := range waits {
		waits[i].Nodes = lists.Unique(waits[i].Nodes)
	}
	return waits
}

// waitsOfFailure returns the waits that would let a pod be made or bound, if they ended.
func (t tracer) waitsOfFailure(w *cluster.Workload, failure *controller.PodFailure) (waits []Wait) {
	if down, isDown := failure.Refusal.(admission.WebhookDown); isDown && !down.IsServiceMissing {
		if server := t.m.ProviderOf(down.Need(), nil); server != nil {
			return []Wait{{Waiter: w, Need: down.Need(), Plugin: server}}
		}
	}
	for _, rejection := range failure.Rejections {
		waits = append(waits, t.waitsOfRejection(w, rejection)...)
	}
	return waits
}

func (t tracer) waitsOfRejection(w *cluster.Workload, rejection scheduler.Rejection) (waits []Wait) {
	node := rejection.Nodes[0]
	switch reason := rejection.Reason.(type) {
	case scheduler.UntoleratedTaints:
		if !slices.ContainsFunc(rejection.Nodes, func(node *cluster.NodeInfo) bool { return isLargeEnough(node, w) }) {
			return nil
		}
		for _, taint := range reason.Taints {
			need, hasRemover := t.m.RemoverOf(taint, node)
			if !hasRemover {
				return nil
			}
			waits = append(waits, Wait{Waiter: w, Need: need, Plugin: t.m.ProviderOf(need, node), Nodes: rejection.Nodes, Taint: &taint, Taints: reason.Taints})
		}
	case scheduler.InsufficientResource:
		need := cluster.Need{Kind: cluster.NeedDevices}
		nodes := lists.Keep(rejection.Nodes, func(node *cluster.NodeInfo) bool {
			return cluster.IsExtended(reason.Resource) && node.Allocatable[reason.Resource] == 0 && t.isMeantFor(need, node, w)
		})
		if len(nodes) > 0 {
			waits = append(waits, Wait{Waiter: w, Need: need, Plugin: t.m.ProviderOf(need, nodes[0]), Nodes: nodes, Resource: reason.Resource})
		}
	default:
	}
	return waits
}

// isLargeEnough reports whether a pod of the workload would fit on the node if that were empty. If not, no plugin would help.
func isLargeEnough(node *cluster.NodeInfo, w *cluster.Workload) bool {
	requests := w.Spec.Resources.Totals().Requests
	return !slices.ContainsFunc([]corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}, func(name corev1.ResourceName) bool {
		amount, isKnown := node.Allocatable[name]
		return isKnown && requests[name] > amount
	})
}

// isMeantFor reports whether a device plugin selects a node that the workload has picked, and has not started there. A node that
// any pod may go to need not have a device.
func (t tracer) isMeantFor(need cluster.Need, node *cluster.NodeInfo, w *cluster.Workload) bool {
	plugin := t.m.ProviderOf(need, node)
	isPicked := len(cluster.Lasting(node.Taints)) > 0 || len(w.Spec.NodeSelector)+len(w.Spec.RequiredTerms()) > 0
	return plugin != nil && isPicked && plugin.Nodes.Selects(node) && !t.plugins.IsServed(need, node)
}
