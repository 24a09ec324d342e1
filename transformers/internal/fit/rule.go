// Package fit says where pods can run and how many of them fit, as kube-scheduler would.
//
// Each scheduling rule is a file. A gate keeps a pod off a node whatever else runs there: see access.go. A rule proper
// depends on the other pods: see here.
package fit

import (
	"math"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/transformers/placement"
)

// unlimited is the vacancy of a node that a rule doesn't restrict.
const unlimited = math.MaxInt32

// A rule says how many pods of one kind each node will take.
type rule interface {
	// vacancy returns how many more may go to the node now.
	vacancy(node int) int
	// take notes that some have.
	take(node, count int)
	// obstacle says why these nodes have no vacancy.
	obstacle(nodes []int) Obstacle
}

// rules returns all that bind a pod, given those that have their places already. A pod with a nodeName passes the
// scheduler by, and meets only the kubelet.
func (s *Scene) rules(a *applicant, p *pod, others *occupancy) []rule {
	var rules []rule
	if a.NodeName == "" || a.Daemon {
		for _, more := range []func(*applicant, *pod, *occupancy) []rule{
			s.runtimeRules, s.volumeRules, s.spreadRules, s.affinityRules, s.antiAffinityRules,
		} {
			rules = append(rules, more(a, p, others)...)
		}
	}
	return append(append(rules, s.portRules(p, others)...), s.roomRules(p, others)...)
}

// A Cause is a kind of obstacle.
type Cause string

// The causes. The first three are what the table of check shows.
const (
	ByName         Cause = "nodeName"
	ByLabel        Cause = "label"
	ByTaint        Cause = "taint"
	ByRuntime      Cause = "runtime"
	ByVolume       Cause = "volume"
	ByClaim        Cause = "claim"
	ByTopology     Cause = "topology" // the nodes lack the label that the pods are to be spread by
	BySpread       Cause = "spread"
	ByAffinity     Cause = "affinity"
	ByAntiAffinity Cause = "anti-affinity"
	ByRepulsion    Cause = "repulsion" // the anti-affinity of other pods
	ByPort         Cause = "port"
	ByRoom         Cause = "room"
)

// An Obstacle is what keeps a pod off some nodes.
type Obstacle struct {
	Cause     Cause
	Nodes     int
	One, Many string // what follows the number of nodes, as in "3 lack the label x"
	Because   string // the same as a clause, as in "its host port 80 allows one pod on a node"

	Key     string                 // the label, resource, port, claim or RuntimeClass
	Missing []placement.Expression // what the nearest of its terms misses
	ByField bool                   // one of them is on the node's name
	Taint   *corev1.Taint
	Rivals  []string // the workloads of the bundle that are in the way, or that it must sit beside
}

// say returns an obstacle whose nodes are, have or do something.
func say(cause Cause, one, many, rest string) Obstacle {
	return Obstacle{Cause: cause, One: one + " " + rest, Many: many + " " + rest}
}

// A wall is a rule that no pod changes.
type wall struct {
	blocks func(node int) bool
	Obstacle
}

func (w *wall) vacancy(node int) int {
	if w.blocks(node) {
		return 0
	}
	return unlimited
}

func (*wall) take(int, int) {}

func (w *wall) obstacle([]int) Obstacle {
	return w.Obstacle
}
