//go:build peers

package e2e

import (
	"fmt"
	"testing"
)

func BenchmarkAClusterThatRuns(b *testing.B) {
	for _, nodes := range []int{100, 1000} {
		dump := jsonDump(b, nodes)
		ask := func(name string, args ...string) {
			// All is accepted, so that the run ends with status 0.
			args = append(args, "--nodes", "-", "--accept", "no-node,too-few-nodes,crowded,stranded")
			measure(b, fmt.Sprintf("%d-nodes/%s", nodes, name), dump, append([]string{"set-placement"}, args...)...)
		}
		ask("audit", "audit")
		ask("drain-each-node", "what-if", "--drain", "--each", "kubernetes.io/hostname")
		ask("lose-each-zone", "what-if", "--lose", "--each", "topology.kubernetes.io/zone")
	}
}
