//go:build peers

package e2e

import (
	"fmt"
	"testing"
)

// No fix is tried for a finding that is accepted, so the two runs differ by the time that fixes take.
func BenchmarkTryingFixes(b *testing.B) {
	const pool = "--- {apiVersion: v1, kind: Node, metadata: {name: db, labels: {pool: db}}, spec: {taints: [{key: db, effect: NoSchedule}]}}\n"
	workload := func(n int) string {
		selectors := []string{"{pool: db}", "{pool: retired}", "{}"}
		const form = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: w%d}\nspec: {template: {spec: {nodeSelector: %s}}}\n"
		return fmt.Sprintf(form, n, selectors[n%len(selectors)])
	}
	for _, size := range []struct{ nodes, workloads int }{{10, 30}, {10, 1000}, {100, 100}} {
		dump, dir := jsonDump(b, size.nodes), b.TempDir()
		check := "set-placement check --nodes - --nodes " + writeFile(b, dir, "pool.yaml", pool) + " " +
			writeFile(b, dir, "bundle.yaml", repeat(size.workloads, "---\n", workload))
		name := fmt.Sprintf("%d-workloads-on-%d-nodes/", size.workloads, size.nodes)
		measure(b, name+"accepted", dump, "sh", "-c", check+" --accept no-node,crowded")
		measure(b, name+"with-fixes", dump, "sh", "-c", "! "+check)
	}
}
