//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/tests/internal/example"
	"placement.fn/set-placement/tests/internal/manifest"
)

// render runs the command in an example's README, and returns the manifests that it makes.
func render(t *testing.T, e example.Example) string {
	t.Helper()
	command := regexp.MustCompile("```sh\n(.*)\n").FindStringSubmatch(e.Read(t, "README.md"))[1]
	stdout := shell{TB: t, dir: string(e)}.run(strings.Fields(command)...)
	if e.Host() == example.Kpt {
		return e.Read(t, "input.yaml")
	}
	return stdout
}

func TestKptRendersTwiceSwitchesAndRestores(t *testing.T) {
	e := underKpt.Copy(t)
	original, once := e.Read(t, "input.yaml"), render(t, e)
	if twice := render(t, e); twice != once || once == original {
		t.Errorf("the first render gave\n%s\nand the second\n%s", once, twice)
	}
	e.Replace(t, "placement.yaml", "dedicated-controller-pool", "k0s")
	manifest.AssertSamePods(t, render(t, e), underKustomize.Read(t, "expected.yaml"))
	e.Replace(t, "placement.yaml", "k0s", "original")
	// kpt puts a field that comes back after the others, so the lines are compared in any order.
	restored := render(t, e)
	manifest.AssertSamePods(t, restored, original)
	if !slices.Equal(slices.Sorted(strings.Lines(restored)), slices.Sorted(strings.Lines(original))) {
		t.Errorf("restored:\n%s", restored)
	}
}

func TestExecHostsWarnOnceAndFail(t *testing.T) {
	assertWarnsOnceAndFails(t, underKustomize.Copy(t), "kustomize", "build", "--enable-alpha-plugins", "--enable-exec")
	e := underKpt.Copy(t)
	e.Replace(t, "placement.yaml", "dedicated-controller-pool", "k0s")
	assertWarnsOnceAndFails(t, e, "kpt", "fn", "render", "--allow-exec")
}

func TestCheckCatchesAFunctionThatKustomizeSkipped(t *testing.T) {
	sh := shell{TB: t, dir: string(underKustomize)}
	sh.stdin = sh.run("kustomize", "build", "--enable-alpha-plugins")
	if stdout, _, ok := sh.try("set-placement", "check", "--nodes", "nodes.yaml"); ok || !strings.Contains(stdout, "error no-node") {
		t.Errorf("got %t and\n%s", ok, stdout)
	}
}

const hook = `---
apiVersion: batch/v1
kind: Job
metadata:
  generateName: prepare-
  annotations: {helm.sh/hook: pre-install}
spec:
  template:
    spec:
      nodeSelector: {node-role.kubernetes.io/master: ""}
      containers: [{name: prepare, image: prepare}]
`

func TestHelm(t *testing.T) {
	installHelmPlugin(t)
	input, expected := underKustomize.Read(t, "input.yaml"), underKustomize.Read(t, "expected.yaml")
	placedHook := shell{TB: t, stdin: hook}.run("set-placement", "--profile", "k0s")
	// Helm 3 does not pass hooks to a post-renderer.
	for helm, want := range map[string]string{"helm4": expected + placedHook, "helm3": expected + hook} {
		sh, report := shell{TB: t, dir: newChart(t, input+hook)}, filepath.Join(t.TempDir(), "report")
		command := []string{
			helm, "template", ".", "--post-renderer", "set-placement", "--post-renderer-args=--profile=k0s", "--post-renderer-args=--report=" + report,
		}
		manifest.AssertSamePods(t, sh.run(command...), want)
		if got := readFile(t, report); strings.Count(got, "warning released: Deployment/") != 1 {
			t.Errorf("%s: the report is\n%s", helm, got)
		}
		if stdout, _, ok := sh.try(append(command, "--post-renderer-args=--strict")...); ok || strings.Contains(stdout, "kind:") {
			t.Errorf("%s: strict gave %t and\n%s", helm, ok, stdout)
		}
	}
}

func TestAnArchiveWorksElsewhere(t *testing.T) {
	t.Parallel()
	dist := t.TempDir()
	sh := shell{TB: t, dir: dist}
	// Each platform compiles every package again, so this list has each system and each processor, and not each pair.
	// The low priority leaves time for the control planes of other tests.
	local := runtime.GOOS + "/" + runtime.GOARCH
	platforms := slices.Compact(slices.Sorted(slices.Values([]string{local, "linux/amd64", "darwin/arm64", "windows/amd64"})))
	sh.run("nice", "make", "-C", abs(t, root), "dist", "DIST="+dist, "VERSION="+version, "PLATFORMS="+strings.Join(platforms, " "))
	verified := sh.run("shasum", "--check", "checksums.txt")
	for _, archive := range []string{"linux_amd64.tar.gz", "darwin_arm64.tar.gz", "windows_amd64.zip"} {
		if !strings.Contains(verified, archive+": OK") {
			t.Errorf("no checksum for %s in\n%s", archive, verified)
		}
	}

	name := "set-placement_" + version + "_" + runtime.GOOS + "_" + runtime.GOARCH
	sh.run("tar", "-xzf", name+".tar.gz")
	sh.dir = filepath.Join(dist, name, "examples", underKustomize.Name())
	program := filepath.Join(dist, name, "set-placement")
	if got := sh.run(program, "--config", "placement.yaml", "input.yaml"); got != underKustomize.Read(t, "expected.yaml") {
		t.Errorf("got\n%s", got)
	}
	if got := sh.run(program, "--version"); !strings.Contains(got, version) {
		t.Errorf("got %q", got)
	}
}
