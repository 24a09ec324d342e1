package controller

import (
	"slices"
	"sync"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/scheduler"
)

// A Provider is a workload in sight that other pods depend on.
type Provider struct {
	*cluster.Workload
	Pod        scheduler.PodInfo    // that its new pods are like
	Nodes      *scheduler.NodeMatch // that admit its pods, or that a DaemonSet makes pods for
	Refusal    admission.Refusal
	IsInferred bool // it is known by its pods alone, so nothing is known of the nodes that it would go to
}

func providerOf(r *Revision) *Provider {
	return &Provider{Workload: r.Workload, Pod: r.Pod, Nodes: r.Nodes, Refusal: r.Refusal}
}

func providerOfRunning(s *scheduler.Scheduler, w *cluster.RunningWorkload) *Provider {
	if !w.Inferred {
		return providerOf(NewRevision(s, w.Workload, nil, nil))
	}
	pod := copyForScheduling(s, w.Pods[0])
	return &Provider{Workload: w.Workload, Pod: pod, Nodes: pod.Match, IsInferred: true}
}

// ServesOwnNodeOnly reports whether each node needs a pod of the provider for a need.
func (p *Provider) ServesOwnNodeOnly(need cluster.Need) bool {
	provision, _ := p.Spec.Plugin.ProvisionOf(need)
	return provision.OwnNodeOnly
}

// pluginIndex has the plugins of a cluster as it was read.
type pluginIndex struct {
	providers func() []*Provider
	pods      sync.Map // each []*cluster.Pod, by the need that the pods provide
}

func newPluginIndex(s *scheduler.Scheduler, c *cluster.Cluster, running func() []*cluster.RunningWorkload) *pluginIndex {
	return &pluginIndex{providers: sync.OnceValue(func() (providers []*Provider) {
		hasPlugin := slices.ContainsFunc(c.Pods, func(pod *cluster.Pod) bool { return pod.Plugin != nil }) ||
			slices.ContainsFunc(cluster.ObjectsOf[*cluster.Workload](c.Objects), func(w *cluster.Workload) bool { return w.Spec.Plugin != nil })
		if !hasPlugin || !c.Given.Has(cluster.KindPod) { // without their pods, it is not known whether the plugins run
			return nil
		}
		for _, w := range running() {
			if w.Spec.Plugin != nil && w.Kind != "Job" && w.Kind != "CronJob" {
				providers = append(providers, providerOfRunning(s, w))
			}
		}
		return providers
	})}
}

// Expecting returns a manager for the same snapshot that has some revisions in sight, in the place of the cluster's own.
func (m *Manager) Expecting(revisions []*Revision) *Manager {
	next := m.on(m.Scheduler)
	next.expected = revisions
	next.providers = sync.OnceValue(func() []*Provider {
		providers := slices.DeleteFunc(slices.Clone(m.providers()), func(p *Provider) bool { return next.IsExpected(p.Key()) })
		for _, r := range revisions {
			if r.Spec.Plugin != nil {
				providers = append(providers, providerOf(r))
			}
		}
		return providers
	})
	for _, r := range revisions {
		if r.Daemon && r.Spec.Plugin != nil {
			next.replaceDaemon(r)
		}
	}
	return next
}

// IsExpected reports whether a revision is about to replace the cluster's workload with this key.
func (m *Manager) IsExpected(key cluster.WorkloadKey) bool {
	return slices.ContainsFunc(m.expected, func(r *Revision) bool { return r.Key() == key })
}

// Providers returns the plugins in sight.
func (m *Manager) Providers() []*Provider {
	return m.providers()
}

// ProviderOf returns the workload in sight that is meant to meet a need on a node, or nil. If no agent selects the node, that is
// the first agent, unless the node hides its plugins. The node may be nil.
func (m *Manager) ProviderOf(need cluster.Need, node *cluster.NodeInfo) *Provider {
	if need.Kind == cluster.NeedWebhook {
		return m.serverOf(need)
	}
	var first *Provider
	for _, p := range m.providers() {
		provision, isProvided := p.Spec.Plugin.ProvisionOf(need)
		switch {
		case !isProvided:
		case provision.OwnNodeOnly && p.IsInferred && node != nil && m.isNew(node): // whether it would go there is not known
		case !provision.OwnNodeOnly || node == nil || p.Nodes.Selects(node):
			return p
		case first == nil && !node.HasHiddenPlugins():
			first = p
		}
	}
	return first
}

// isNew reports whether the node joins in this run.
func (m *Manager) isNew(node *cluster.NodeInfo) bool {
	return node.IsPlanned || node.IsTemplate || m.read.Node(node.Name) == nil
}

// serverOf returns the workload whose pods a webhook's Service selects, or nil.
func (m *Manager) serverOf(need cluster.Need) *Provider {
	for _, r := range m.expected {
		if m.provides(r.Pod.Pod, need) {
			return providerOf(r)
		}
	}
	for _, w := range m.Workloads() {
		if m.provides(&cluster.Pod{Namespace: w.Namespace, Labels: w.PodLabels}, need) {
			return providerOfRunning(m.Scheduler, m.workloads().byKey[w.Key()].RunningWorkload)
		}
	}
	return nil
}

// provides reports whether a pod meets a need once it has started.
func (m *Manager) provides(pod *cluster.Pod, need cluster.Need) bool {
	if need.Kind == cluster.NeedWebhook {
		service := m.Services[need.Name]
		return service != nil && service.Namespace == pod.Namespace && labelexpr.Matches(pod.Labels, labelexpr.OfSelector(service.Selector)...)
	}
	return pod.Plugin.Meets(need)
}

// readPodsProviding returns the pods that provided a need when the cluster was read.
func (m *Manager) readPodsProviding(need cluster.Need) []*cluster.Pod {
	if known, found := m.plugins.pods.Load(need); found {
		return known.([]*cluster.Pod)
	}
	var pods []*cluster.Pod
	for _, pod := range m.cluster.Pods {
		if pod.Node != "" && m.provides(pod, need) {
			pods = append(pods, pod)
		}
	}
	m.plugins.pods.Store(need, pods)
	return pods
}
