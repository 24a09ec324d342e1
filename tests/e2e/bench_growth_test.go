//go:build peers

package e2e

import (
	"fmt"
	"testing"
)

// BenchmarkGrowth rewrites Deployments that must sit beside each other. Ten times as many should cost at most fifteen
// times as much.
func BenchmarkGrowth(b *testing.B) {
	for _, count := range []int{100, 1000} {
		run := func(name string, deployment func(int) string) {
			measure(b, fmt.Sprint(name, "/", count), repeat(count, "---\n", deployment), place...)
		}
		run("no-affinity", func(n int) string { return follower(n, "web", "") })
		run("one-group", func(n int) string { return follower(n, "web", "web") })
		run("one-leader", func(n int) string {
			if n == count-1 {
				return follower(n, "cache", "")
			}
			return follower(n, "web", "cache")
		})
		run("chain", func(n int) string { return follower(n, fmt.Sprint("link", n), fmt.Sprint("link", max(n-1, 0))) })
		run("chain-backwards", func(n int) string { return follower(n, fmt.Sprint("link", n), fmt.Sprint("link", min(n+1, count-1))) })
	}
}

// follower is a Deployment of one group whose pods must share a node with a pod of another, unless that is "".
func follower(n int, group, beside string) string {
	text := fmt.Sprintf(`apiVersion: apps/v1
kind: Deployment
metadata:
  name: app%[1]d
spec:
  replicas: 2
  template:
    metadata:
      labels: {app: app%[1]d, group: %[2]s}
    spec:
      containers:
      - {name: main, image: main}
`, n, group)
	if beside == "" {
		return text
	}
	return text + `      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels: {group: ` + beside + "}\n"
}
