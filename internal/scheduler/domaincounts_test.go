package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func TestCountsThatAreKeptUpAgreeWithANewCount(t *testing.T) {
	spread := func(key string) string {
		return "topologySpreadConstraints: [{topologyKey: " + key + ", maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]"
	}
	var objects []string
	for i := range 24 {
		objects = append(objects, Node(fmt.Sprintf("n%d, labels: {%s: n%[1]d, %[3]s: z%d}", i, host, zone, i%3), ""))
	}
	for i, spec := range []string{spread(host), spread(zone), PodAffinity("podAntiAffinity", "web", host), PodAffinity("podAffinity", "web", host)} {
		objects = append(objects, Pod(fmt.Sprintf("p%d, labels: {app: web}", i), spec))
	}
	c := Cluster(t, objects...)

	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := scheduler.New(cluster.NewSnapshot(&cluster.Cluster{Nodes: c.Nodes})).Fork()
		for step := range 150 {
			s = changeAtRandom(s, c.Pods, random)
			recounted := scheduler.New(cluster.NewSnapshot(clusterOf(s)))
			if pod := c.Pods[random.IntN(len(c.Pods))]; !slices.Equal(feasibleNames(s, pod), feasibleNames(recounted, pod)) {
				t.Fatalf("seed %d, step %d: %s fits %v, want %v", seed, step, pod.Name, feasibleNames(s, pod), feasibleNames(recounted, pod))
			}
		}
	}
}

// changeAtRandom mostly adds a pod that is like one of some pods.
func changeAtRandom(s *scheduler.Scheduler, pods []*cluster.Pod, random *rand.Rand) *scheduler.Scheduler {
	nodes := slices.Collect(s.ExistingNodes())
	node := nodes[random.IntN(len(nodes))]
	switch choice := random.IntN(50); {
	case choice == 0:
		s.RemoveNode(node.Name)
	case choice < 4:
		return s.Fork()
	case choice < 14 && len(node.Pods) > 0:
		s.RemovePod(node.Pods[0])
	default:
		pod := *pods[random.IntN(len(pods))]
		pod.Node = node.Name
		s.AddPod(&pod)
	}
	return s
}

func clusterOf(s *scheduler.Scheduler) *cluster.Cluster {
	c := &cluster.Cluster{}
	for node := range s.ExistingNodes() {
		c.Nodes = append(c.Nodes, *node.Node)
		c.Pods = append(c.Pods, node.Pods...)
	}
	return c
}

func feasibleNames(s *scheduler.Scheduler, pod *cluster.Pod) []string {
	nodes := s.Feasible(scheduler.PodInfo{Pod: pod, Match: s.Match(pod.PodSpec)})
	return lists.Map(nodes, func(node *cluster.NodeInfo) string { return node.Name })
}
