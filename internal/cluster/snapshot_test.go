package cluster

import (
	"fmt"
	"slices"
	"testing"
)

func TestBranchesMakeNoChain(t *testing.T) {
	s := NewSnapshot(&Cluster{})
	for i := range 1000 {
		name := fmt.Sprint("node", i)
		s = s.Branch()
		s.AddNode(&Node{Name: name})
		s = s.Fork()
		s.AddPod(&Pod{PodSpec: &PodSpec{}, Node: name})
	}
	if layers := len(slices.Collect(s.layers())); layers != 3 {
		t.Errorf("a lookup walks %d snapshots, want the fork, the branch and the cluster as read", layers)
	}
	if pods := s.SumOverChanges("", func(*Pod) int64 { return 1 }); pods != 1000 || len(s.Node("node0").Pods) != 1 {
		t.Errorf("the last fork has %d pods, and %d on the first node", pods, len(s.Node("node0").Pods))
	}
}
