//go:build peers

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// With five plugins on each node, check and audit may take 1.3 times the CPU time that they take with five plain DaemonSets.
func BenchmarkPlugins(b *testing.B) {
	for _, agents := range []struct {
		name  string
		paths []string // of the node, by which the plugins are recognised
	}{
		{"plain", []string{"/a", "/b", "/c", "/d", "/e"}},
		{"plugins", []string{"/etc/cni/net.d", "/kubelet/device-plugins", "/a/plugins_registry", "/b/plugins_registry", "/c/plugins_registry"}},
	} {
		const nodes = 1000
		agent := func(n int) benchWorkload {
			spec := fmt.Sprintf(`"hostNetwork":true,"tolerations":[{"operator":"Exists"}],"volumes":[{"name":"host","hostPath":{"path":%q}}],`, agents.paths[n])
			return benchWorkload{name: fmt.Sprint("plugin", n), namespace: "kube-system", rules: spec}
		}
		withDriver := func(n int, objects string) string {
			fields := fmt.Sprintf(`"name":"main","args":["--drivername=driver%d.example.com"],"volumeMounts":[{"name":"host","mountPath":"/host"}],`, n)
			return strings.ReplaceAll(objects, `"name":"main",`, fields)
		}
		running := repeat(len(agents.paths), "\n", func(n int) string {
			return withDriver(n, agent(n).controller("DaemonSet", 0)+repeat(nodes, "\n", func(node int) string { return agent(n).pod("DaemonSet", agent(n).name, node) }))
		})
		dump := dumpWithControllers(nodes, "16") + running
		user := strings.NewReplacer("      containers:\n", "      volumes: [{name: data, csi: {driver: driver2.example.com}}]\n      containers:\n")
		users := writeFile(b, b.TempDir(), "users.yaml", user.Replace(repeat(100, "---\n", component)))
		updates := writeFile(b, b.TempDir(), "agents.yaml", repeat(len(agents.paths), "\n---\n", func(n int) string {
			return strings.ReplaceAll(withDriver(n, agent(n).controller("DaemonSet", 0)), "100m", "200m")
		}))
		measure(b, "audit/"+agents.name, dump, "set-placement", "audit", "--nodes", "-")
		measure(b, "check-users/"+agents.name, dump, "set-placement", "check", "--nodes", "-", users)
		measure(b, "check-agents/"+agents.name, dump, "set-placement", "check", "--nodes", "-", updates)
	}
}
