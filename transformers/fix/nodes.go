package fix

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
)

// A shortage is what a workload lacks that more nodes could give it.
type shortage struct {
	pods     int
	nodes    []*cluster.Node // they admit its pods, and are full
	isOfRoom bool            // and not only of neighbours or ports
	isDrain  bool            // it blocks a drain
}

// shortageOf returns no pods for a workload that more nodes cannot help.
func shortageOf(pods check.Pods, isRetired func(node string) bool) (s shortage) {
	if !pods.StopsPodsInModel() {
		return s
	}
	on := pods.On[0]
	if on.Cluster.IsSample || on.Workload.Daemon || on.Blockage != nil {
		return s
	}
	count := on.AmongOthers()
	for _, rejection := range count.Rejected() {
		if rejection.IsMismatch() {
			continue
		}
		s.isOfRoom = s.isOfRoom || rejection.Reason.Cause() == scheduler.CauseRoom
		for _, node := range rejection.Nodes {
			if node.Group == nil && !isRetired(node.Name) {
				s.nodes = append(s.nodes, node.Node)
			}
		}
	}
	s.isDrain = on.DrainBlock != nil
	if len(s.nodes) > 0 && count.Replicas <= cluster.MostPods {
		s.pods = max(count.Replicas-count.Fit, 1)
	}
	if s.isDrain { // any of its pods may yet be evicted
		s.pods += count.Fit
	}
	return s
}

// oneOfEachType returns the first node of each of the first few types.
func oneOfEachType(nodes []*cluster.Node) (models []cluster.Node) {
	const mostTypes = 6
	seen := map[cluster.NodeType]bool{}
	for _, node := range lists.Unique(nodes) {
		if len(models) < mostTypes && !seen[node.Type()] {
			seen[node.Type()] = true
			models = append(models, *node)
		}
	}
	return models
}

// findNodes gives the workloads that lack room the fewest nodes of one group that serve them all. A fix that is safe, or that
// uses a node which is there, stays.
func (s *search) findNodes(found []*guess, shortages []shortage) {
	var (
		short   []int
		missing int
		full    []*cluster.Node
	)
	for i, lack := range shortages {
		if g := found[i]; lack.pods > 0 && (g == nil || lack.isOfRoom && !g.Safe && g.Settings != nil) {
			short = append(short, i)
			missing += lack.pods
			full = append(full, lack.nodes...)
		}
	}
	best := map[int]*guess{}
	try := func(models []cluster.Node) {
		g, served := s.fewest(short, missing, 1, min(missing, cluster.MostNodes), func(count int) *guess { return moreNodes(models, count) })
		for _, i := range served {
			if best[i] == nil || g.Nodes.Count < best[i].Nodes.Count {
				best[i] = g
			}
		}
		if g != nil && len(served) == len(short) && g.Nodes.Count <= nodesOf(best) { // one purchase is no larger than several
			for _, i := range served {
				best[i] = g
			}
		}
	}
	const runsPerType = 10
	models := oneOfEachType(full)
	for i := range min(len(models), max(1, s.runsLeft/runsPerType)) {
		try(models[i : i+1])
	}
	if zonal := inEachZone(models); len(best) < len(short) && len(zonal) > 1 {
		try(zonal)
	}
	for i, g := range best {
		found[i] = g
	}
}

// nodesOf counts the nodes that some workloads' fixes add together.
func nodesOf(fixes map[int]*guess) (count int) {
	for g := range sets.New(slices.Collect(maps.Values(fixes))...) {
		count += g.Nodes.Count
	}
	return count
}

// inEachZone returns the models that differ from the first model only in their zone.
func inEachZone(models []cluster.Node) []cluster.Node {
	return lists.Keep(models, func(node cluster.Node) bool { return node.Type().InAnyZone() == models[0].Type().InAnyZone() })
}

// moreNodes adds nodes that are like each of the models in turn.
func moreNodes(models []cluster.Node, count int) *guess {
	added := &finding.AddedNodes{Like: models[0].Name, Count: count}
	if len(models) > 1 {
		added.Zones = lists.Map(models[:min(count, len(models))], func(node cluster.Node) string { return node.Type().Zone })
	}
	return &guess{Fix: finding.Fix{Nodes: added}, added: cluster.NewNodesLike(models, "added node", count)}
}

// findSurge gives the workloads that stop a rolling upgrade the smallest surge that gets it through.
func (s *search) findSurge(found []*guess, shortages []shortage, q check.Question) {
	var stopping []int
	for i, lack := range shortages {
		if lack.isDrain && found[i] == nil {
			stopping = append(stopping, i)
		}
	}
	withSurge := func(surge int) *guess { return &guess{Fix: finding.Fix{Surge: surge}} }
	g, served := s.fewest(stopping, len(stopping), q.Change.Surge+1, len(q.NodeSets[0]), withSurge)
	for _, i := range served {
		found[i] = g
	}
}
