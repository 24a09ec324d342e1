package fix

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
)

// A shortage is what a workload lacks that more nodes could give it.
type shortage struct {
	pods     int
	models   []cluster.Node // one of each type of node that admits its pods, and is full
	isOfRoom bool           // and not only of neighbours or ports
	isDrain  bool           // it blocks a drain
}

// shortageOf returns no pods for a workload that more nodes cannot help.
func shortageOf(pods check.Pods) (s shortage) {
	if !pods.StopsPodsInModel() {
		return s
	}
	on := pods.On[0]
	if on.Cluster.IsSample || on.Workload.Daemon || on.Blockage != nil {
		return s
	}
	count := on.AmongOthers()
	seen := map[string]bool{}
	for _, rejection := range count.Rejected() {
		if rejection.IsMismatch() {
			continue
		}
		s.isOfRoom = s.isOfRoom || rejection.Reason.Cause() == scheduler.CauseRoom
		for _, node := range rejection.Nodes {
			if !node.IsTemplate && len(s.models) < mostNodeTypes && !seen[node.Type()] {
				seen[node.Type()] = true
				s.models = append(s.models, *node.Node)
			}
		}
	}
	s.isDrain = on.DrainBlock != nil
	if len(s.models) > 0 && count.Replicas <= mostPods {
		s.pods = max(count.Replicas-count.Fit, 1)
	}
	if s.isDrain {
		s.pods += on.DrainBlock.Pods
	}
	return s
}

const (
	mostNodeTypes = 6

	// Kubernetes supports no larger cluster.
	mostNewNodes = 5000
	mostPods     = 150_000
)

// findNodes gives the workloads that lack room the fewest nodes of one type that serve them all. A fix that is safe, or that
// uses a node which is there, stays.
func (s *search) findNodes(found []*guess, shortages []shortage) {
	var (
		short   []int
		missing int
		models  []cluster.Node
	)
	for i, lack := range shortages {
		if g := found[i]; lack.pods > 0 && (g == nil || lack.isOfRoom && !g.Safe && g.Settings != nil) {
			short = append(short, i)
			missing += lack.pods
			models = append(models, lack.models...)
		}
	}
	seen := map[string]bool{}
	models = slices.DeleteFunc(models, func(node cluster.Node) bool {
		isSeen := seen[node.Type()]
		seen[node.Type()] = true
		return isSeen
	})
	best := map[int]*guess{}
	for _, model := range models[:min(len(models), max(1, min(mostNodeTypes, s.runsLeft/10)))] {
		g, served := s.fewest(short, missing, 1, min(missing, mostNewNodes), func(count int) *guess { return moreNodes(model, count) })
		for _, i := range served {
			if best[i] == nil || g.Nodes.Count < best[i].Nodes.Count {
				best[i] = g
				found[i] = g
			}
		}
	}
}

func moreNodes(model cluster.Node, count int) *guess {
	const firstNumber = 100_001 // apart from the nodes that the question itself adds
	return &guess{
		Fix:   finding.Fix{Nodes: &finding.AddedNodes{Like: model.Name, Count: count}},
		added: cluster.NewNodesLike([]cluster.Node{model}, firstNumber, count),
	}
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
