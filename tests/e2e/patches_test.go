//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"placement.fn/set-placement/tests/internal/example"
	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

var builders = [][]string{{"kustomize", "build"}, {"kubectl", "kustomize"}}

// kustomization returns a shell in a new kustomization, with the manifests as its resource and as stdin.
func kustomization(t *testing.T, manifests, more string) shell {
	t.Helper()
	sh := shell{TB: t, dir: t.TempDir(), stdin: manifests}
	writeFile(t, sh.dir, "input.yaml", manifests)
	writeFile(t, sh.dir, "kustomization.yaml", "resources: [input.yaml]\n"+more)
	return sh
}

// namesakes returns workloads whose names are regular expressions for each other, in several namespaces.
func namesakes() string {
	var text string
	for i := range 60 {
		w := rapid.Custom(func(t *rapid.T) manifest.Workload {
			return manifest.NewWorkload(generate.OneOf(t, "Deployment", "DaemonSet"), "app", 1, generate.Placement(t, "app"))
		}).Example(i)
		w.Name, w.Namespace = fmt.Sprint("app", []string{".", "-"}[i%2], i/6), []string{"", "a", "b"}[i/2%3]
		text += "---\n" + manifest.JSON(w)
	}
	return text
}

func TestPatchesGiveWhatARewriteDoes(t *testing.T) {
	files, err := filepath.Glob("../testdata/operators/*.yaml")
	must(t, err)
	var resources string
	for _, file := range files {
		resources += "---\n" + readFile(t, file)
	}
	for name, c := range map[string]struct{ manifests, settings string }{
		"softened":       {namesakes(), "--profile kind"},
		"moved":          {namesakes(), "--profile dedicated-controller-pool"},
		"operators'":     {resources, "--profile dedicated-controller-pool --operators"},
		"left unchanged": {namesakes(), "--profile none"},
	} {
		t.Run(name, func(t *testing.T) {
			settings := strings.Fields(c.settings)
			asComponent, asOwn := kustomization(t, c.manifests, "components: [placement]\n"), kustomization(t, c.manifests, "")
			writeFile(t, asComponent.dir, "placement/kustomization.yaml", asComponent.run(append([]string{"set-placement", "patches"}, settings...)...))
			asOwn.run(append([]string{"set-placement", "patches", "--into", "kustomization.yaml"}, settings...)...)
			rewritten := kustomization(t, asOwn.run(append([]string{"set-placement"}, settings...)...), "")
			for _, build := range builders {
				want := rewritten.run(build...)
				manifest.AssertSameObjects(t, asComponent.run(build...), want)
				manifest.AssertSameObjects(t, asOwn.run(build...), want)
			}
		})
	}
}

func TestPatchesFailTheBuildOnlyIfThePlacementChanges(t *testing.T) {
	input := underKustomize.Read(t, "input.yaml")
	for edit, builds := range map[[2]string]bool{
		{"image: ", "image: mirror/"}:                                                 true,
		{"node-role.kubernetes.io/", "node-role.example.com/"}:                        false,
		{"      containers:", "      affinity: {podAffinity: {}}\n      containers:"}: false,
	} {
		sh := kustomization(t, input, "")
		sh.run("set-placement", "patches", "--profile", "dedicated-controller-pool", "--into", "kustomization.yaml")
		example.Example(sh.dir).Replace(t, "input.yaml", edit[0], edit[1])
		for _, build := range builders {
			if _, stderr, ok := sh.try(build...); ok != builds || !ok && !strings.Contains(stderr, "test") {
				t.Errorf("after %q, %s gave %t and %q", edit, build[0], ok, stderr)
			}
		}
	}
}

// Argo CD adds an Application's patches to the kustomization of its source, and runs kustomize.
func TestAnApplicationsPatchesPlaceItsSource(t *testing.T) {
	for _, renaming := range []string{"", "namePrefix: prod-eu-\nnamespace: shop\n"} {
		e := example.Example(root + "/examples/argo-cd-application").Copy(t)
		e.Write(t, "base/kustomization.yaml", e.Read(t, "base/kustomization.yaml")+renaming)
		assertApplicationPlaces(t, e)
	}
}

func assertApplicationPlaces(t *testing.T, e example.Example) {
	t.Helper()
	sh := shell{TB: t, dir: string(e)}
	sh.stdin = sh.run("kustomize", "build", "base")
	sh.run("set-placement", "patches", "--profile", "dedicated-controller-pool", "--into", "application.yaml")
	type patch struct {
		Target map[string]string `json:"target"`
		Patch  string            `json:"patch"`
	}
	type application struct {
		Spec struct {
			Source struct{ Kustomize struct{ Patches []patch } }
		}
	}
	patches := manifest.Read[application](t, e.Read(t, "application.yaml"))[0].Spec.Source.Kustomize.Patches
	e.Write(t, "base/kustomization.yaml", e.Read(t, "base/kustomization.yaml")+"patches: "+manifest.JSON(patches))
	manifest.AssertSamePods(t, sh.run("kustomize", "build", "base"), sh.run("set-placement", "--profile", "dedicated-controller-pool"))
}

func TestPatchesComeBeforeWhatTheirKustomizationDoesLater(t *testing.T) {
	const apart = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
`
	for _, later := range []string{
		"commonLabels: {env: live}", "labels: [{pairs: {env: live}, includeSelectors: true}]", "namePrefix: live-\nnameSuffix: -eu",
		"transformers: ['{apiVersion: builtin, kind: NamespaceTransformer, metadata: {name: move, namespace: live}}']",
		"transformers: ['{apiVersion: builtin, kind: PrefixTransformer, metadata: {name: mark}, prefix: live-, fieldSpecs: [{path: metadata/name}]}']",
	} {
		sh := kustomization(t, apart, later+"\n")
		sh.stdin = sh.run(builders[0]...)
		want := sh.run("set-placement", "--profile", "kind")
		sh.run("set-placement", "patches", "--profile", "kind", "--into", "kustomization.yaml")
		sh.stdin = sh.run(builders[0]...)
		manifest.AssertSameObjects(t, sh.stdin, want)
		sh.run("set-placement", "patches", "--profile", "kind", "--into", "kustomization.yaml", "--diff", "--exit-code")
	}
}

func TestAPatchDoesNotMoveASkippedCopyInSilence(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {}}\n"
	sh := shell{TB: t, dir: t.TempDir()}
	writeFile(t, sh.dir, "base/pod.yaml", pod)
	writeFile(t, sh.dir, "base/kustomization.yaml", "resources: [pod.yaml]\n")
	writeFile(t, sh.dir, "canary/kustomization.yaml", "resources: [../base]\nnamePrefix: canary-\ncommonAnnotations: {placement.fn/skip: \"true\"}\n")
	writeFile(t, sh.dir, "kustomization.yaml", "resources: [base, canary]\n")
	sh.stdin = sh.run(builders[0]...)
	_, stderr, ok := sh.try("set-placement", "patches", "--profile", "dedicated-controller-pool", "--into", "kustomization.yaml")
	if ok || !strings.Contains(stderr, "/metadata/name") || readFile(t, sh.dir+"/kustomization.yaml") != "resources: [base, canary]\n" {
		t.Errorf("it says %q", stderr)
	}
}

func TestAChartsTargetsHaveTheReleaseNameThatFluxUses(t *testing.T) {
	const release = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop}
spec:
  targetNamespace: apps
  chart:
    spec:
      chart: ./chart
      sourceRef: {kind: GitRepository, name: flux-system}
`
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: %q}\nspec: {containers: [{name: c}]}\n"
	useHelm(t, "helm4")
	sh := shell{TB: t, dir: t.TempDir()}
	file := writeFile(t, sh.dir, "release.yaml", release)
	writeFile(t, sh.dir, "chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}\n")
	writeFile(t, sh.dir, "chart/templates/web.yaml", fmt.Sprintf(pod, "{{ .Release.Name }}-web"))
	writeFile(t, sh.dir, "rendered.yaml", fmt.Sprintf(pod, "shop-web"))
	writeFile(t, sh.dir, "other.yaml", fmt.Sprintf(pod, "api"))
	command := strings.Fields("set-placement patches --profile none --tolerate gpu --into release.yaml")

	sh.run(append(command, "rendered.yaml")...)
	if written := readFile(t, file); !strings.Contains(written, " name: apps-shop-web\n") {
		t.Errorf("got\n%s", written)
	}
	_, stderr, ok := sh.try(append(command, "other.yaml")...)
	if ok || !strings.Contains(stderr, "Pod/api takes no effect") || !strings.Contains(stderr, "Flux names the release apps-shop") {
		t.Errorf("a patch for an object that the chart lacks gave %t and %q", ok, stderr)
	}
}
