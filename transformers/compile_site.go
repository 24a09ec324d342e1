package transformers

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/profile"
)

const noSuchNode = "it matches no node; compare with `kubectl get nodes --show-labels`"

// site returns the profile, with the user's pool in place of its own.
func (v *validator) site(base profile.Profile, settings Settings, p *plan.Plan) plan.Site {
	selector := v.poolSelector(field.NewPath("poolSelector"), settings.PoolSelector)
	taints := v.taints(field.NewPath("poolTaints"), settings.PoolTaints)

	site := v.profileSite(base)
	if base.Name == profile.Auto {
		site = v.autoSite(selector, v.real)
	}
	if p.DropMaster {
		site.DropMaster()
		taints = plan.WithoutMaster(taints)
	}
	if settings.PoolTaints != nil {
		site.Taints = taints
	}
	if base.Name != profile.Auto {
		site.MovePool(selector, settings.PoolTaints != nil)
	}
	if p.DropMaster && site.Selector != nil && site.Selector.Key == placement.MasterKey {
		v.add(field.Invalid(field.NewPath("dropMaster"), true, "the pool is selected by "+placement.MasterKey))
	}
	return site
}

func (v *validator) profileSite(p profile.Profile) plan.Site {
	path := field.NewPath("profile")
	site := plan.Site{Selector: v.poolSelector(path, p.PoolSelector), Taints: v.taints(path, p.PoolTaints), Stances: p.Stances,
		Soften: p.Spread == plan.SpreadSoften}
	for _, text := range p.PoolAlternatives {
		site.Alternatives = append(site.Alternatives, *v.poolSelector(path, text))
	}
	valued := map[string]bool{}
	for i, groups := range p.Clusters() {
		var nodes []Node
		for _, group := range groups {
			labels := map[string]string{
				corev1.LabelOSStable: "linux", "beta." + corev1.LabelOSStable: "linux",
				corev1.LabelArchStable: "amd64", "beta." + corev1.LabelArchStable: "amd64",
			}
			maps.Copy(labels, group.Labels)
			nodes = append(nodes, Node{Name: group.Name, Count: group.Count, Labels: labels, Taints: group.Taints})
		}
		sample := &cluster.Cluster{Name: p.Samples[i], IsSample: true, Nodes: v.nodes(nodes)}
		for _, m := range sample.Nodes {
			for _, taint := range m.Taints {
				valued[taint.Key] = valued[taint.Key] || taint.Value != ""
			}
		}
		site.Samples = append(site.Samples, sample)
	}
	for i, taint := range site.Taints {
		site.Taints[i].AnyValue = taint.AnyValue && valued[taint.Key] // else the profile knows that it has no value
	}
	return site
}

// autoSite takes the user's selector, which may be nil.
func (v *validator) autoSite(selector *placement.Expression, actual *cluster.Cluster) plan.Site {
	path := field.NewPath("poolSelector")
	if actual == nil {
		v.add(field.Required(field.NewPath("nodes"),
			"the profile `auto` needs them; give --live or --nodes, or make a config with `set-placement init --live`"))
		return plan.Site{}
	}
	switch shared, found := placement.ControlPlaneSelector(actual.Labels()); {
	case selector != nil && !actual.Has(*selector):
		v.add(field.Invalid(path, labelexpr.Format(*selector), noSuchNode))
	case selector != nil:
	case found:
		selector = &shared
	case slices.ContainsFunc(actual.Labels(), placement.IsControlPlane):
		v.add(field.Required(path, "the control-plane nodes share no role label; give them one, or name the pool"))
	}
	return plan.AutoSite(actual, selector)
}
