package fix

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
)

// commandGuesses returns the commands that change nodes which have only one thing in the workload's way.
func (w stuckWorkload) commandGuesses() []*guess {
	if w.dependsOnPlugins() {
		return nil
	}
	var guesses []*guess
	for _, rejection := range w.rejections {
		nodes := lists.Keep(rejection.Nodes, func(node *cluster.NodeInfo) bool {
			return !node.IsTemplate && node.Entry == "" && w.Match.HasOneReason(node)
		})
		switch reason := rejection.Reason.(type) {
		case scheduler.Cordoned:
			guesses = append(guesses, w.commandsOn(nodes, "uncordon", nil, simulation.NodeEdit{RemoveTaints: []corev1.Taint{cluster.Cordon()}})...)
		case scheduler.MissingLabels:
			if len(guesses) == 0 && !w.selectsAny(w.Match) {
				guesses = w.labelCommands(nodes, reason)
			}
		}
	}
	return guesses
}

// labelCommands only add labels: a node that has the key keeps its value, and no role or label with an owner is set.
func (w stuckWorkload) labelCommands(nodes []*cluster.NodeInfo, missing scheduler.MissingLabels) []*guess {
	if len(missing.Labels) == 0 || len(missing.Fields) > 0 {
		return nil
	}
	change := simulation.NodeEdit{SetLabels: map[string]string{}}
	var words []string
	for _, e := range missing.Labels {
		value := labelexpr.FirstValue(e)
		isValid := len(content.IsLabelKey(e.Key))+len(content.IsLabelValue(value)) == 0
		hasOwner := placement.IsRole(e) || cluster.IsOwnedLabel(e.Key) || isHardwareLabel(e.Key)
		if !labelexpr.IsLabelRequest(e) || !isValid || hasOwner {
			return nil
		}
		change.SetLabels[e.Key] = value
		words = append(words, e.Key+"="+value)
		nodes = slices.DeleteFunc(nodes, func(node *cluster.NodeInfo) bool { return labelexpr.Matches(node.Labels, labelexpr.Exists(e.Key)) })
	}
	return w.commandsOn(nodes, "label", words, change)
}

// isHardwareLabel reports whether an agent sets the label from what it finds in the machine.
func isHardwareLabel(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return slices.ContainsFunc([]string{"feature.node.kubernetes.io", "nvidia.com", "amd.com", "intel.com"}, func(known string) bool {
		return domain == known || strings.HasSuffix(domain, "."+known)
	})
}

// commandsOn returns a command for the node with the most free cpu, and a command for a node for each Pending pod.
func (w stuckWorkload) commandsOn(nodes []*cluster.NodeInfo, verb string, arguments []string, change simulation.NodeEdit) []*guess {
	nodes = lists.Keep(nodes, func(node *cluster.NodeInfo) bool { return len(content.IsDNS1123Subdomain(node.Name)) == 0 })
	if len(nodes) == 0 {
		return nil
	}
	free := func(node *cluster.NodeInfo) int64 {
		allocatable, requested, _ := node.Room(corev1.ResourceCPU)
		return allocatable - requested
	}
	slices.SortStableFunc(nodes, func(a, b *cluster.NodeInfo) int { return cmp.Compare(free(b), free(a)) })
	start := []string{"kubectl", verb}
	if verb == "label" {
		start = append(start, "node")
	}
	return lists.Map(lists.Unique([]int{1, min(max(w.Replicas-w.Fit, 1), len(nodes))}), func(count int) *guess {
		names := lists.Map(nodes[:count], func(node *cluster.NodeInfo) string { return node.Name })
		return &guess{Fix: finding.Fix{Command: slices.Concat(start, names, arguments)}, change: change, nodes: names}
	})
}
