//go:build peers

package e2e

import (
	"fmt"
	"testing"
)

// BenchmarkKustomizations checks a repository of overlays. 200 should take at most half the time of a loop of
// `kustomize build`, and ten times as many should cost at most twelve times as much.
func BenchmarkKustomizations(b *testing.B) {
	check := func(dir string) []string { return []string{"set-placement", "check", "--profile", "kubeadm", dir} }
	few := overlays(b, 200)
	measure(b, "kustomize/200", "", "sh", "-ec", `for dir in "$0"/overlays/*; do kustomize build "$dir"; done`, few)
	measure(b, "check/200", "", check(few)...)
	measure(b, "check/2000", "", check(overlays(b, 2000))...)
}

// overlays returns a repository in which each has a base of its own.
func overlays(b *testing.B, count int) string {
	b.Helper()
	dir := b.TempDir()
	for n := range count {
		writeFile(b, dir, fmt.Sprintf("bases/%d/app.yaml", n), follower(n, "web", ""))
		writeFile(b, dir, fmt.Sprintf("bases/%d/kustomization.yaml", n), "resources: [app.yaml]")
		writeFile(b, dir, fmt.Sprintf("overlays/%d/kustomization.yaml", n), fmt.Sprintf(`resources: [../../bases/%d]
namespace: team%[1]d
patches:
- target: {kind: Deployment}
  patch: '[{"op":"add","path":"/spec/template/spec/tolerations","value":[%s]}]'`, n, toleration))
	}
	return dir
}
