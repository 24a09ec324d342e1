package plugin

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/yamltree"
)

// ProvidesKey is the annotation that says what a workload provides, in place of what is recognised.
const ProvidesKey = "placement.fn/provides"

// readStated reads the annotation. Its error quotes no value, since it may be a dump's.
func readStated(n *yaml.Node) (*cluster.Plugin, error) {
	p := &cluster.Plugin{IsStated: true}
	words := strings.Fields(strings.ReplaceAll(yamltree.Text(n), ",", " "))
	if len(words) == 1 && words[0] == "none" {
		return p, nil
	}
	isValid := len(words) > 0
	for _, word := range words {
		need := parseNeed(word)
		switch {
		case word == string(cluster.NeedNetwork), word == string(cluster.NeedCloud), word == string(cluster.NeedDevices), word == string(cluster.NeedWebhook):
		case need.Kind != cluster.NeedVolumes && need.Kind != cluster.NeedProvisioner:
			isValid = false
		case labelexpr.IsPlaceholder(need.Name):
			need.Name = ""
		case !isDriverName(need.Name):
			isValid = false
		}
		provide(p, need, false)
		if need.Kind == cluster.NeedProvisioner {
			provide(p, cluster.Need{Kind: cluster.NeedAttacher, Name: need.Name}, false)
		}
	}
	if !isValid {
		return nil, yamltree.Errorf(n, "%s: want none, or any of network, cloud, volumes:DRIVER, provisioner:DRIVER, devices and webhook, "+
			"with commas between them", ProvidesKey)
	}
	return p, nil
}
