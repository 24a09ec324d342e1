package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// labelRemedy says how to make a machine match what it misses.
func (p patient) labelRemedy(missing []placement.Expression, m *cluster.Machine) string {
	args, isPool := []string{"label", "node", p.nodeName(m)}, slices.ContainsFunc(missing, p.Decision.Pool.IsSelectedBy)
	for _, e := range missing {
		if remedy := p.insteadOfLabelling(e); remedy != "" {
			return remedy
		}
		switch {
		case e.Operator == corev1.NodeSelectorOpNotIn || e.Operator == corev1.NodeSelectorOpDoesNotExist:
			args = append(args, e.Key+"-")
			continue
		case labelexpr.IsLabelRequest(e):
			args = append(args, e.Key+"="+labelexpr.FirstValue(e))
		default:
			args = append(args, e.Key+"=NUMBER")
		}
		if _, overwrite := m.Labels[e.Key]; overwrite && !slices.Contains(args, "--overwrite") {
			args = slices.Insert(args, 1, "--overwrite")
		}
	}
	switch {
	case m.Grows:
		return fmt.Sprintf("Have the group %s offer %s, or add a group that does.", m.Name, labelexpr.Format(missing...))
	case isPool && p.Decision.RulePool:
		return fmt.Sprintf("Run `%s` for each node of the pool, or correct the poolSelector of its rule.", kubectl(args...))
	case isPool:
		return fmt.Sprintf("Run `%s` for each node of the pool, or correct poolSelector.", kubectl(args...))
	}
	return fmt.Sprintf("Run `%s`.", kubectl(args...))
}

// insteadOfLabelling returns the remedy for a label that cannot or should not be put on a node, or "".
func (p patient) insteadOfLabelling(e placement.Expression) string {
	isOwn := !p.Decision.Pool.IsSelectedBy(e) && p.From.NodeRules().Mentions(e.Key)
	switch stable := cluster.StableLabel(e.Key); {
	case labelexpr.IsPlaceholder(labelexpr.Format(e)):
		return "Run set-placement after the substitution, or add no-node to accept."
	case len(content.IsLabelKey(e.Key)) > 0:
		return "Correct the label's key, which is not valid."
	case len(content.IsLabelValue(labelexpr.FirstValue(e))) > 0:
		return "Correct the label's value, which is not valid."
	case isOwn && stable != e.Key && (!cluster.IsPlatformLabel(e.Key) || !p.hasLabel(e.Key)):
		return renameRemedy(e.Key)
	case isOwn && cluster.IsGroupLabel(e.Key):
		return fmt.Sprintf("That label names a cloud's node group: give it a rule with dropLabels: [%s], or add such a group.", e.Key)
	case cluster.IsPlatformLabel(e.Key) || namesNode(e):
		return "Add such a node, or add no-node to accept."
	}
	return ""
}

func (p patient) hasLabel(key string) bool {
	return p.Plan.Clusters()[0].Has(placement.Expression{Key: key, Operator: corev1.NodeSelectorOpExists})
}

func renameRemedy(key string) string {
	return fmt.Sprintf("That label is deprecated: give it a rule with renameLabels: {%s: %s}.", key, cluster.StableLabel(key))
}

// absentKeyRemedy is for a pod affinity by a label that no node has.
func absentKeyRemedy(key string) string {
	if cluster.StableLabel(key) != key {
		return renameRemedy(key)
	}
	return fmt.Sprintf("No node has that label: give it a rule with dropLabels: [%s], or with renameLabels.", key)
}

func (p patient) topologyRemedy(key string, m *cluster.Machine) string {
	switch {
	case cluster.StableLabel(key) != key:
		return renameRemedy(key)
	case cluster.IsGroupLabel(key):
		return fmt.Sprintf("Set spread to soften, or give it a rule with dropLabels: [%s].", key)
	case m.Grows || len(content.IsLabelKey(key)) > 0:
		return "Set spread to soften."
	}
	return fmt.Sprintf("Set spread to soften, or run `%s`.", kubectl("label", "node", p.nodeName(m), key+"=VALUE"))
}

// nodeName returns a stand-in for a name that is made up, or that no node can have.
func (p patient) nodeName(m *cluster.Machine) string {
	if !p.isReal() || m.Entry != "" || len(content.IsDNS1123Subdomain(m.Name)) > 0 {
		return "NODE"
	}
	return m.Name
}

// kubectl needs no quotes: its callers pass only valid names, keys and values.
func kubectl(args ...string) string {
	return "kubectl " + strings.Join(args, " ")
}
