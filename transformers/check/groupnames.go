package check

import (
	"maps"
	"slices"
	"strconv"

	"placement.fn/set-placement/internal/cluster"
)

// GroupNames returns the name that a table would give to each group of nodes. It repeats no name, and gives away no machine's name.
func GroupNames(groups [][]cluster.Node) []string {
	var nodes []*cluster.NodeInfo
	for i, group := range groups {
		for _, node := range group {
			nodes = append(nodes, &cluster.NodeInfo{Node: &node, Index: i})
		}
	}
	columns := splitIntoColumns(nodes, func(node *cluster.NodeInfo) string { return strconv.Itoa(node.Index) })
	for i, c := range columns {
		if isNamedAfterMachine(c) {
			columns[i].name = describeTaints(c.nodes)
		}
	}
	numberNamesakes(columns)
	names := make([]string, len(groups))
	for _, c := range slices.Backward(columns) {
		names[c.nodes[0].Index] = c.name
	}
	return names
}

// isNamedAfterMachine reports whether a column has the name of its node, and no label of that node shows the name anyway.
func isNamedAfterMachine(c column) bool {
	node := c.nodes[0]
	return node.Name == c.name && !node.IsTemplate && !slices.Contains(slices.Collect(maps.Values(node.Labels)), c.name)
}
