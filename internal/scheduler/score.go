package scheduler

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
)

const maxScore = 100

// best returns the node with the highest score, by the weights of the default profile. Which images a node has is not
// known. Of equal nodes it takes the first with the fewest pods.
func (s *Scheduler) best(pod PodInfo, nodes []*cluster.NodeInfo) *cluster.NodeInfo {
	if len(nodes) == 1 {
		return nodes[0]
	}
	totals := resourceScores(pod, nodes)
	add := func(weight float64, scores []float64) {
		for i, score := range scores {
			totals[i] += weight * float64(int(score))
		}
	}
	add(3, taintScores(pod, nodes))
	add(2, nodeAffinityScores(pod, nodes))
	add(2, s.spreadScores(pod, nodes))
	add(2, s.interPodAffinityScores(pod, nodes))

	best := 0
	for i, total := range totals {
		if total > totals[best] || total == totals[best] && len(nodes[i].Pods) < len(nodes[best].Pods) {
			best = i
		}
	}
	return nodes[best]
}

func scoreEach(nodes []*cluster.NodeInfo, score func(*cluster.NodeInfo) float64) []float64 {
	scores := make([]float64, len(nodes))
	for i, node := range nodes {
		scores[i] = score(node)
	}
	return scores
}

// scaleToMax gives the highest of the scores maxScore.
func scaleToMax(scores []float64) []float64 {
	if highest := slices.Max(scores); highest > 0 {
		for i := range scores {
			scores[i] *= maxScore / highest
		}
	}
	return scores
}
