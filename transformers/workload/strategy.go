package workload

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// readStrategy reads how the controller with this spec replaces its pods.
func readStrategy(controller cluster.Controller, spec *yaml.Node) cluster.Strategy {
	strategy := cmp.Or(yamltree.Get(spec, "strategy"), yamltree.Get(spec, "updateStrategy"))
	limits := yamltree.Get(strategy, "rollingUpdate")
	strategyType := yamltree.Text(strategy, "type")
	rolling := func(surge, unavailable string) cluster.Strategy {
		return cluster.Strategy{
			Rolling:        strategyType != "Recreate",
			MaxSurge:       intstr.Parse(cmp.Or(yamltree.Text(limits, "maxSurge"), surge)),
			MaxUnavailable: intstr.Parse(cmp.Or(yamltree.Text(limits, "maxUnavailable"), unavailable)),
			KeepsOld:       strategyType == "OnDelete" || yamltree.IsTrue(spec, "paused") || cmp.Or(yamltree.Text(limits, "partition"), "0") != "0",
		}
	}
	switch controller {
	case cluster.Deployment:
		return rolling("25%", "25%")
	case cluster.DaemonSet, cluster.StatefulSet:
		return rolling("0", "1")
	case cluster.Rollout:
		// With two full sets of pods, for a switch or for a traffic router, no old pod stops before the new pods run.
		limits = yamltree.Get(strategy, "canary")
		if yamltree.Get(strategy, "blueGreen") != nil || yamltree.Get(limits, "trafficRouting") != nil {
			return cluster.Strategy{Rolling: true, MaxSurge: intstr.FromString("100%")}
		}
		return rolling("25%", "25%")
	default:
		return cluster.Strategy{}
	}
}
