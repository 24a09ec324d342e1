package simulation

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
)

// A startCheck finds the workloads of an outcome whose pods wait for a plugin, and gives each cause to the plugin that has it.
type startCheck struct {
	tracer
	results    []Result
	byID       map[string]*Result
	lacking    map[cluster.Need][]*cluster.NodeInfo // the nodes where a need is not met
	isNeedless bool                                 // nothing in sight could make a pod wait
}

func newStartCheck(m *controller.Manager, results []Result) startCheck {
	if len(m.Providers())+len(m.Webhooks)+len(m.RegisteredDrivers) == 0 && !slices.ContainsFunc(m.Nodes(), isNotReadyForNetwork) {
		return startCheck{isNeedless: true}
	}
	s := startCheck{results: results, byID: make(map[string]*Result, len(results))}
	for i := range results {
		s.byID[results[i].Workload.ID] = &results[i]
	}
	return s.on(m)
}

// on returns a check that looks at another snapshot, and writes to the same results.
func (s startCheck) on(m *controller.Manager) startCheck {
	s.tracer = tracer{m, m.Plugins()}
	s.lacking = map[cluster.Need][]*cluster.NodeInfo{}
	return s
}

// judgeNodes looks at the nodes that isAsked picks. A node that never becomes ready is a fault of its plugin, even if no pod waits for it.
func (s startCheck) judgeNodes(isAsked func(*cluster.NodeInfo) bool) {
	if s.isNeedless {
		return
	}
	for _, wait := range s.waitsOfNodes(isAsked) {
		s.tell(s.follow(wait))
	}
}

func anyNode(*cluster.NodeInfo) bool {
	return true
}

// judgeLostPlugins finds the agents that a change has taken off nodes which need them.
func (s startCheck) judgeLostPlugins(before *controller.Manager) {
	if s.isNeedless {
		return
	}
	var waits []Wait
	for _, lost := range s.m.LostPlugins(before) {
		plugin := s.m.ProviderOf(lost.Need, lost.Node)
		if plugin == nil {
			continue
		}
		i := slices.IndexFunc(waits, func(w Wait) bool { return w.Need == lost.Need && w.Plugin == plugin })
		if i < 0 {
			i = len(waits)
			waits = append(waits, Wait{Need: lost.Need, Plugin: plugin, IsLost: true})
		}
		waits[i].Nodes = append(waits[i].Nodes, lost.Node)
		waits[i].Users = append(waits[i].Users, lost.Users...)
	}
	for _, wait := range waits {
		s.tell(s.follow(wait))
	}
}

// judgePods looks at the pods that podsOf returns for the index of each result.
func (s startCheck) judgePods(podsOf func(result int) []*cluster.Pod) {
	for i := range s.results {
		s.judge(&s.results[i], podsOf(i))
	}
}

func isNotReadyForNetwork(node *cluster.NodeInfo) bool {
	return node != nil && node.NotReady == cluster.NotReadyForNetwork
}

// waitsOfNodes returns a wait for each plugin that has yet to remove the start-up taints of some nodes.
func (s startCheck) waitsOfNodes(isAsked func(*cluster.NodeInfo) bool) (waits []Wait) {
	for node := range s.m.ExistingNodes() {
		for _, taint := range node.Taints {
			need, hasRemover := s.m.RemoverOf(taint, node)
			if !hasRemover || !isAsked(node) {
				continue
			}
			plugin := s.m.ProviderOf(need, node)
			i := slices.IndexFunc(waits, func(w Wait) bool { return w.Need == need && w.Plugin == plugin })
			switch {
			case s.byID[plugin.ID] == nil:
			case i < 0:
				waits = append(waits, Wait{Need: need, Plugin: plugin, Nodes: []*cluster.NodeInfo{node}, Taint: &taint})
			case waits[i].Nodes[len(waits[i].Nodes)-1] != node:
				waits[i].Nodes = append(waits[i].Nodes, node)
			}
		}
	}
	return waits
}

// judge finds what the workload waits for, with some of its bound pods or with a pod that it lacks. New pods come last.
func (s startCheck) judge(r *Result, pods []*cluster.Pod) {
	pods = lists.Keep(pods, s.m.HasPod)
	held := lists.Keep(pods, func(pod *cluster.Pod) bool {
		_, isHeldBack := s.plugins.Unmet(pod)
		return isHeldBack
	})
	waits := s.waitsOfPods(r.Workload, held)
	if failure := s.failureOf(r); failure != nil {
		waits = append(waits, s.waitsOfFailure(r.Workload, failure)...)
	}
	if len(pods) > 0 && pods[len(pods)-1].MadeBy != nil && !r.Workload.Daemon {
		waits = append(waits, s.risksOf(r.Workload, pods[len(pods)-1])...)
	}
	for _, wait := range waits {
		if b := s.follow(wait); b != nil {
			s.tell(b)
			break
		}
	}
	r.Unchecked = slices.DeleteFunc(slices.Clone(r.Unchecked), s.hasProvisionerInSight)
	r.Fit = max(r.Fit-len(held), 0)
	if r.Crowded != nil {
		r.Crowded.Fit = max(r.Crowded.Fit-len(held), 0)
	}
}

// hasProvisionerInSight reports whether something that was noted as unchecked is a class whose provisioner is judged here.
func (s startCheck) hasProvisionerInSight(u Unchecked) bool {
	class := s.m.StorageClasses[u.Name]
	return u.Kind == UncheckedProvisioner && class != nil && s.m.ProviderOf(cluster.Need{Kind: cluster.NeedProvisioner, Name: class.Provisioner}, nil) != nil
}

// failureOf returns why the workload's next pod is not made or bound, or nil.
func (s startCheck) failureOf(r *Result) *controller.PodFailure {
	switch {
	case r.PodFailure != nil:
		return r.PodFailure
	case r.Crowded != nil && r.Crowded.IsRefused():
		return r.Crowded.PodFailure
	}
	return nil
}

// risksOf returns the waits of a new pod on the other nodes that it might have got. The scheduler never asks whether a driver runs.
func (s startCheck) risksOf(w *cluster.Workload, pod *cluster.Pod) (waits []Wait) {
	for _, need := range s.m.NeedsOf(pod) {
		if need.Kind != cluster.NeedVolumes || len(s.nodesLacking(need)) == 0 {
			continue
		}
		match := s.m.Match(pod.PodSpec)
		nodes := lists.Keep(s.nodesLacking(need), func(node *cluster.NodeInfo) bool { return match.Admits(node) && s.mayHaveVolumes(pod, node) })
		if len(nodes) > 0 {
			waits = append(waits, Wait{Waiter: w, Need: need, Plugin: s.m.ProviderOf(need, nodes[0]), Nodes: nodes, IsRisk: true})
		}
	}
	return waits
}

func (s startCheck) nodesLacking(need cluster.Need) []*cluster.NodeInfo {
	nodes, isKnown := s.lacking[need]
	if !isKnown {
		for node := range s.m.ExistingNodes() {
			if !s.plugins.IsMet(need, node) {
				nodes = append(nodes, node)
			}
		}
		s.lacking[need] = nodes
	}
	return nodes
}

// mayHaveVolumes reports whether a node is within reach of each volume that the pod had, and of each class that makes a volume for it.
func (s startCheck) mayHaveVolumes(pod *cluster.Pod, node *cluster.NodeInfo) bool {
	for _, name := range pod.Claims {
		volume := s.m.VolumeOf(pod.ClaimName(name))
		if volume == nil {
			continue
		}
		terms := volume.Reach()
		if class := s.m.StorageClasses[volume.Class]; volume.IsProvisioned && class != nil {
			if s.m.PublishesCapacity(class) { // a node without the driver publishes none
				return false
			}
			terms = class.AllowedTopologies
		}
		matches := func(term corev1.NodeSelectorTerm) bool {
			return labelexpr.Matches(node.Labels, term.MatchExpressions...)
		}
		if len(terms) > 0 && !slices.ContainsFunc(terms, matches) {
			return false
		}
	}
	return true
}

// tell gives each waiter of a chain its part of the chain, and the last plugin its cause. The chain may be nil.
func (s startCheck) tell(b *Blockage) {
	if b == nil {
		return
	}
	cycle, teller := b.cycleStart(), s.tellerOf(b)
	if teller != nil && b.Absence != nil {
		teller.noteAbsence(b.Absence)
	}
	for i, wait := range b.Waits {
		if wait.Waiter == nil {
			continue
		}
		r := s.byID[wait.Waiter.ID]
		if r == nil || r.Blockage != nil {
			continue
		}
		r.Blockage = &Blockage{Waits: b.Waits[i:], Absence: b.Absence, IsToldElsewhere: teller != nil && teller != r}
		if cycle >= 0 && i > cycle {
			r.Blockage.Waits = slices.Concat(b.Waits[i:], b.Waits[cycle:i])
		}
		if r.Blockage.IsToldElsewhere && (cycle < 0 || i < cycle) {
			teller.Waiting++
		}
	}
}

// tellerOf returns the result that tells the cause of a chain, or nil. That is the last plugin's result. In a deadlock it is always
// the same member's, and a cloud controller's if there is one, since the safe fix is there.
func (s startCheck) tellerOf(b *Blockage) *Result {
	if b.Absence != nil {
		return s.byID[b.Absence.Plugin.ID]
	}
	cycle := b.cycleStart()
	if cycle < 0 {
		return nil
	}
	members := lists.Map(b.Waits[cycle:], func(w Wait) *cluster.Workload { return w.Waiter })
	slices.SortFunc(members, func(a, b *cluster.Workload) int { return strings.Compare(a.ID, b.ID) })
	isCloud := func(w *cluster.Workload) bool { return w.Spec.Plugin.Meets(cluster.Need{Kind: cluster.NeedCloud}) }
	for _, w := range slices.Concat(lists.Keep(members, isCloud), members) {
		if r := s.byID[w.ID]; r != nil {
			return r
		}
	}
	return nil
}

// noteAbsence keeps the reasons for all the nodes where the plugin is needed.
func (r *Result) noteAbsence(absence *Absence) {
	if r.Absence == nil {
		r.Absence = new(*absence)
		return
	}
	known := r.Absence.Nodes
	if len(absence.Rejections) == 0 || !r.Absence.IsOfAgent() {
		return
	}
	names := sets.New(lists.Map(known, func(node *cluster.NodeInfo) string { return node.Name })...)
	more := lists.Keep(absence.Nodes, func(node *cluster.NodeInfo) bool { return !names.Has(node.Name) && !absence.Plugin.Nodes.Admits(node) })
	r.Absence.Nodes = slices.Concat(known, more)
	r.Absence.Rejections = scheduler.Merge(slices.Concat(r.Absence.Rejections, absence.Plugin.Nodes.Explain(more))...)
}
