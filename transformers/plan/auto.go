package plan

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/profile"
)

// AutoSite works a profile out from the real cluster, whose pool has this selector, or nil.
func AutoSite(c *cluster.Cluster, selector *placement.Expression) Site {
	site := Site{Selector: selector, Samples: []*cluster.Cluster{c}, Soften: len(c.Nodes) == 1 && !c.Nodes[0].IsTemplate}
	if selector == nil {
		managed, _ := profile.Find(profile.Managed)
		site.Stances = managed.Stances
		return site
	}

	roomOutside := false
	for _, m := range c.Nodes {
		lasting := cluster.Lasting(m.Taints)
		if !labelexpr.Matches(m.Labels, *selector) {
			roomOutside = roomOutside || len(lasting) == 0
			continue
		}
		for _, taint := range lasting {
			if !slices.Contains(site.Taints, placement.Taint{Taint: taint}) {
				site.Taints = append(site.Taints, placement.Taint{Taint: taint})
			}
		}
	}
	// The order of the nodes must not show in the output.
	slices.SortFunc(site.Taints, func(a, b placement.Taint) int { return cluster.CompareTaints(a.Taint, b.Taint) })
	if !roomOutside {
		site.Stances = map[placement.Class]placement.Stance{
			placement.Others: placement.Allow, placement.Agents: placement.Allow, placement.WorkerOnly: placement.Allow,
		}
	}
	return site
}
