//go:build peers

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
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

// BenchmarkSince checks a hundred releases, of which one has changed since the last commit. --since should take at most 1.3
// times as long as the plain check. A second cluster with the same releases should add as little.
func BenchmarkSince(b *testing.B) {
	useHelm(b, "helm4")
	sh := shell{TB: b, dir: b.TempDir()}
	must(b, os.CopyFS(filepath.Join(sh.dir, "chart"), os.DirFS(root+"/examples/flux-helmrelease/charts/disks")))
	writeRelease := func(n int, values string) {
		writeFile(b, sh.dir, fmt.Sprintf("apps/%d/kustomization.yaml", n), "resources: [release.yaml]")
		writeFile(b, sh.dir, fmt.Sprintf("apps/%d/release.yaml", n), fmt.Sprintf(`apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: app%d, namespace: team%[1]d}
spec:
  chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}}
  values: %s`, n, values))
	}
	for n := range 100 {
		writeRelease(n, "{}")
	}
	for _, cluster := range []string{"east", "west"} {
		writeFile(b, sh.dir, "clusters/"+cluster+"/apps.yaml", repeat(100, "\n---\n", func(n int) string {
			return fmt.Sprintf(`apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app%d, namespace: flux-system}
spec: {path: apps/%[1]d, sourceRef: {kind: GitRepository, name: flux-system}}`, n)
		}))
	}
	nodes := writeFile(b, b.TempDir(), "nodes.yaml", "apiVersion: v1\nitems:\n"+repeat(10, "", node)+"kind: List\n")
	sh.run("git", "init", "--quiet")
	sh.run("git", "add", ".")
	sh.run("git", "-c", "user.name=a", "-c", "user.email=a@example.invalid", "commit", "--quiet", "--message=base")
	writeRelease(0, "{tolerations: ["+toleration+"]}")

	check := []string{"set-placement", "check", "--accept", "no-node", "--nodes", nodes}
	east := filepath.Join(sh.dir, "clusters/east")
	measure(b, "check", "", append(check, east)...)
	measure(b, "since", "", append(check, east, "--since", "HEAD")...)
	measure(b, "two-clusters", "", append(check, sh.dir)...)
}
