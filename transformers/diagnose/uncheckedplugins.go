package diagnose

import (
	"fmt"

	"placement.fn/set-placement/internal/cluster"
)

// ofPluginOperators names the operators that make a plugin once they run, unless the cluster has them already.
func (r *review) ofPluginOperators() []Unchecked {
	var all []Unchecked
	for _, result := range r.results {
		for _, m := range result.Bundle.Workloads {
			p, c := m.Workload.Spec.Plugin, result.Real()
			if p == nil || p.Makes == "" || c != nil && c.LiveObject(m.Workload.Key()) != nil {
				continue
			}
			what := fmt.Sprintf("the %s plugin", p.Makes)
			if p.Makes == cluster.NeedVolumes {
				what = "the CSI driver"
			}
			all = append(all, Unchecked{
				What: what, Count: 1, Why: "an operator makes it later", Workloads: []string{m.String()},
				remedy: "Once the operator runs, run `set-placement audit --live`.",
				phrase: fmt.Sprintf("%s that %s makes", what, m),
			})
		}
	}
	return all
}
