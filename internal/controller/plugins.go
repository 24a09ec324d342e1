package controller

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// Plugins says which pods of one snapshot have started, and what the plugins among them do to their nodes. A pod starts if it
// has a node, and all its needs are met. The snapshot must not change while this is in use. It is not safe for concurrent use.
type Plugins struct {
	m        *Manager
	started  map[*cluster.Pod]bool
	visiting []*cluster.Pod // the chain of pods whose needs are being looked at; a pod in it counts as not started
	newPods  map[cluster.Need][]*cluster.Pod
	asRead   *Plugins
}

// Plugins returns the state of the plugins in the manager's snapshot, as it is now.
func (m *Manager) Plugins() *Plugins {
	return &Plugins{m: m}
}

// HasStarted reports whether a pod of the snapshot is ready. A pod that was not ready when the cluster was read starts only if it
// is still young, or if a need has held it back that is met now.
func (p *Plugins) HasStarted(pod *cluster.Pod) bool {
	switch node := p.m.Node(pod.Node); {
	case pod.Terminating || pod.Nominated || node == nil || node.KeepsDeletedPods() || pod.MadeBy != nil && pod.Unready:
		return false
	case pod.MadeBy == nil && !pod.Unready:
		return true
	}
	if hasStarted, isKnown := p.started[pod]; isKnown || slices.Contains(p.visiting, pod) {
		return hasStarted
	}
	p.visiting = append(p.visiting, pod)
	_, isHeldBack := p.Unmet(pod)
	hasStarted := !isHeldBack && (pod.MadeBy != nil || p.m.cluster.MayYetStart(pod) || p.wasHeldBack(pod))
	p.visiting = p.visiting[:len(p.visiting)-1]
	if hasStarted || len(p.visiting) == 0 { // deeper in the chain, the pod may only wait for a pod that is being visited
		if p.started == nil {
			p.started = map[*cluster.Pod]bool{}
		}
		p.started[pod] = hasStarted
	}
	return hasStarted
}

// wasHeldBack reports whether a need of the pod was unmet when the cluster was read.
func (p *Plugins) wasHeldBack(pod *cluster.Pod) bool {
	if p.m.Snapshot == p.m.read {
		return false
	}
	if p.asRead == nil {
		p.asRead = p.m.asReadManager().Plugins()
	}
	_, isHeldBack := p.asRead.Unmet(pod)
	return isHeldBack
}

// Unmet returns the first need of a bound pod that is not met on its node.
func (p *Plugins) Unmet(pod *cluster.Pod) (unmet cluster.Need, found bool) {
	node := p.m.Node(pod.Node)
	for _, need := range p.m.NeedsOf(pod) {
		if !p.IsMet(need, node) {
			return need, true
		}
	}
	return unmet, false
}

// NeedsOf returns what a pod needs to start on its node. A pod whose containers run has its network and its volumes.
func (m *Manager) NeedsOf(pod *cluster.Pod) (needs []cluster.Need) {
	if pod.MadeBy != nil || pod.Starting {
		needs = m.sandboxNeeds(pod)
	}
	if pod.Plugin != nil {
		needs = append(needs, pod.Plugin.Needs...)
	}
	return needs
}

// sandboxNeeds returns what a kubelet must have before it starts the containers of a pod.
func (m *Manager) sandboxNeeds(pod *cluster.Pod) (needs []cluster.Need) {
	if !pod.HostNetwork {
		needs = append(needs, cluster.Need{Kind: cluster.NeedNetwork})
	}
	return slices.Concat(needs, m.storageNeeds(pod), m.deviceNeeds(pod))
}

func (m *Manager) storageNeeds(pod *cluster.Pod) []cluster.Need {
	var needs []cluster.Need
	for _, name := range pod.Claims {
		volume := m.VolumeOf(pod.ClaimName(name))
		if volume == nil || volume.Driver == "" {
			continue
		}
		if volume.IsProvisioned {
			needs = append(needs, cluster.Need{Kind: cluster.NeedProvisioner, Name: volume.Driver})
		}
		if driver := m.CSIDrivers[volume.Driver]; (driver == nil || !driver.SkipsAttach) && !m.wasUsedOn(pod.Node, pod, name) {
			needs = append(needs, cluster.Need{Kind: cluster.NeedAttacher, Name: volume.Driver})
		}
		needs = append(needs, cluster.Need{Kind: cluster.NeedVolumes, Name: volume.Driver})
	}
	for _, driver := range pod.InlineDrivers {
		needs = append(needs, cluster.Need{Kind: cluster.NeedVolumes, Name: driver})
	}
	return needs
}

// wasUsedOn reports whether a pod had a claim mounted on a node when the cluster was read.
func (m *Manager) wasUsedOn(node string, pod *cluster.Pod, claim string) bool {
	for user := range m.read.Users(pod.ClaimName(claim)) {
		if user.Node == node && !user.Starting {
			return true
		}
	}
	return false
}

// deviceNeeds goes by the resources of the nodes where a device plugin ran, since a manifest does not name the resource.
func (m *Manager) deviceNeeds(pod *cluster.Pod) []cluster.Need {
	need := cluster.Need{Kind: cluster.NeedDevices}
	for name := range pod.Requests {
		isOffered := func(plugin *cluster.Pod) bool {
			node := m.read.Node(plugin.Node)
			return node != nil && node.Allocatable[name] > 0
		}
		if cluster.IsExtended(name) && slices.ContainsFunc(m.readPodsProviding(need), isOffered) {
			return []cluster.Need{need}
		}
	}
	return nil
}

// IsMet reports whether a node has what a need asks for. To see no plugin proves nothing, since clouds hide theirs: a need is
// unmet only if the cluster says so, or if its plugin is in sight and does not start where it must.
func (p *Plugins) IsMet(need cluster.Need, node *cluster.NodeInfo) bool {
	m := p.m
	switch need.Kind {
	case cluster.NeedCloud:
		return !node.HasTaint(cluster.TaintUninitialized)
	case cluster.NeedNetwork:
		return !m.LacksNetwork(node) && (!m.hadPlugin(need, node) || p.IsServed(need, node))
	case cluster.NeedDevices:
		return p.IsServed(need, node) || !m.hadPlugin(need, node) && (!m.isNew(node) || m.ProviderOf(need, node) == nil)
	case cluster.NeedVolumes:
		return p.IsServed(need, node) || m.hasUnseenDriver(need, node)
	default:
		return m.ProviderOf(need, node) == nil || p.IsServed(need, node)
	}
}

// LacksNetwork reports whether a node is not ready for want of a network agent.
func (m *Manager) LacksNetwork(node *cluster.NodeInfo) bool {
	if !node.HasTaint(corev1.TaintNodeNotReady) || node.IsBroken() {
		return false
	}
	need := cluster.Need{Kind: cluster.NeedNetwork}
	return node.NotReady == cluster.NotReadyForNetwork || m.ProviderOf(need, node) != nil && !m.hadPlugin(need, node)
}

// hadPlugin reports whether the node had a pod for a need when the cluster was read.
func (m *Manager) hadPlugin(need cluster.Need, node *cluster.NodeInfo) bool {
	if len(m.readPodsProviding(need)) == 0 {
		return false
	}
	read := m.read.Node(node.Name)
	return read != nil && slices.ContainsFunc(read.Pods, func(pod *cluster.Pod) bool { return m.provides(pod, need) })
}

// hasUnseenDriver is for a node on which no pod in sight serves a driver's volumes. A CSINode that lacks the driver is proof. A
// CSINode that lists it may be stale, and counts only if no pod in sight had registered the driver.
func (m *Manager) hasUnseenDriver(need cluster.Need, node *cluster.NodeInfo) bool {
	csiNode := m.CSINodes[node.Name]
	if csiNode.HasDriver(need.Name) {
		return !m.hadPlugin(need, node)
	}
	return m.ProviderOf(need, node) == nil && (csiNode == nil || !m.RegisteredDrivers.Has(need.Name))
}

// IsServed reports whether a pod that has started meets a need on a node. The node is nil for a need that no node has.
func (p *Plugins) IsServed(need cluster.Need, node *cluster.NodeInfo) bool {
	return p.anyServing(need, node, p.HasStarted)
}

// anyServing reports whether a pod that counts provides a need, either on the node itself or for all the nodes.
func (p *Plugins) anyServing(need cluster.Need, node *cluster.NodeInfo, counts func(*cluster.Pod) bool) bool {
	if node != nil && slices.ContainsFunc(node.Pods, func(pod *cluster.Pod) bool { return p.m.provides(pod, need) && counts(pod) }) {
		return true
	}
	if need.Kind == cluster.NeedNetwork || need.Kind == cluster.NeedVolumes || need.Kind == cluster.NeedDevices {
		return false
	}
	for pod := range p.PodsProviding(need) {
		if provision, _ := pod.Plugin.ProvisionOf(need); !provision.OwnNodeOnly && counts(pod) {
			return true
		}
	}
	return false
}

// PodsProviding yields the bound pods that meet a need once they have started.
func (p *Plugins) PodsProviding(need cluster.Need) iter.Seq[*cluster.Pod] {
	return func(yield func(*cluster.Pod) bool) {
		for _, pod := range p.m.readPodsProviding(need) {
			if p.m.HasPod(pod) && !yield(pod) {
				return
			}
		}
		slices.Values(p.newPodsProviding(need))(yield)
	}
}

func (p *Plugins) newPodsProviding(need cluster.Need) []*cluster.Pod {
	pods, isKnown := p.newPods[need]
	if isKnown {
		return pods
	}
	for node := range p.m.ExistingNodes() {
		for i := 0; node.NewPods > 0 && i < len(node.Pods); i++ {
			if pod := node.Pods[i]; pod.MadeBy != nil && p.m.provides(pod, need) {
				pods = append(pods, pod)
			}
		}
	}
	if p.newPods == nil {
		p.newPods = map[cluster.Need][]*cluster.Pod{}
	}
	p.newPods[need] = pods
	return pods
}
