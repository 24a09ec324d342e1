package inventory

import (
	"cmp"
	"strconv"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// readScaler returns none if the object refers to no workload. A number that is not given, or is a placeholder, is 1.
func readScaler(o workload.Object, namespace, least string) []cluster.Scaler {
	target := yamltree.Get(o.Node, "spec", "scaleTargetRef")
	if target == nil {
		return nil
	}
	count, err := strconv.ParseUint(yamltree.Text(o.Node, "spec", least), 0, 31)
	if err != nil {
		count = 1
	}
	return []cluster.Scaler{{
		Namespace: namespace, Kind: cmp.Or(yamltree.Text(target, "kind"), "Deployment"), Name: yamltree.Text(target, "name"), Least: int(count),
	}}
}
