//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

var fleets = flag.Int("fleets", 16, "how many fleets to place")

// A fleetScene is a repository, and two sets of settings that are placed in turn.
type fleetScene struct {
	generate.Fleet
	first, second map[string]string // by cluster
	only          string            // the cluster whose folder is given; empty for all
}

func drawFleetScene(t *rapid.T) fleetScene {
	settings := []string{
		"profile: dedicated-controller-pool",
		"profile: dedicated-controller-pool, poolSelector: pool=infra, poolTaints: ['pool=infra:NoSchedule']",
		"profile: k0s", "profile: kubeadm", "profile: none",
	}
	s := fleetScene{Fleet: generate.DrawFleet(t), first: map[string]string{}, second: map[string]string{}}
	for _, byCluster := range []map[string]string{s.first, s.second} {
		usual := generate.OneOf(t, settings...)
		for _, cluster := range s.Clusters {
			byCluster[cluster] = generate.OneOf(t, usual, generate.OneOf(t, settings...))
		}
	}
	s.only = generate.OneOf(t, "", "", s.Clusters[0])
	return s
}

func setPlacement(cluster, settings string) string {
	return fmt.Sprintf("{apiVersion: placement.fn/v1, kind: SetPlacement, metadata: {name: %s}, accept: [no-node], %s}\n", cluster, settings)
}

// place runs place with the settings of each cluster, which it keeps outside the repository.
func (s fleetScene) place(sh shell, settings map[string]string, flags ...string) {
	sh.Helper()
	var config string
	for _, cluster := range s.Clusters {
		config += "---\n" + setPlacement(cluster, fmt.Sprintf("%s, destination: {match: [%s, clusters/%[2]s]}", settings[cluster], cluster))
	}
	given := "."
	if s.only != "" {
		given = filepath.Dir(generate.DeployersOf(s.only))
	}
	command := append([]string{"set-placement", "place", "--config", writeFile(sh, sh.TempDir(), "settings.yaml", config), given}, flags...)
	if stdout, stderr, ok := sh.try(command...); !ok || strings.Contains(stderr, "Not placed") {
		sh.Fatalf("%v %s with\n%sprints\n%s%s", flags, given, config, stdout, stderr)
	}
}

func TestEachClusterDeploysItsRewriteAndOriginalGivesEveryByteBack(t *testing.T) {
	useHelm(t, "helm4")
	for seed := *firstSeed; seed < *firstSeed+*fleets; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := rapid.Custom(drawFleetScene).Example(seed)
			authors := fleet(s.Files)
			twice, once := authors.checkOut(t), authors.checkOut(t)
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("first %v, then %v, for %q in\n%s", s.first, s.second, s.only, twice.files())
				}
			})
			before := map[string]string{}
			for _, cluster := range s.Clusters {
				before[cluster] = deployedTo(twice, cluster)
			}

			s.place(twice, s.first, "--in-place")
			for _, cluster := range s.Clusters {
				want := before[cluster]
				if s.only == "" || s.only == cluster {
					config := writeFile(t, t.TempDir(), "settings.yaml", setPlacement(cluster, s.first[cluster]))
					want = shell{TB: t, stdin: want}.run("set-placement", "--config", config)
				}
				assertSameDeployment(t, deployedTo(twice, cluster), want)
			}
			s.place(twice, s.first, "--diff", "--exit-code")

			s.place(twice, s.second, "--in-place")
			s.place(once, s.second, "--in-place")
			for _, cluster := range s.Clusters {
				assertSameDeployment(t, deployedTo(twice, cluster), deployedTo(once, cluster))
			}
			twice.run("set-placement", "place", "--profile=original", "--in-place", ".")
			twice.files().mustEqual(t, authors, "after original")
		})
	}
}

func (f fleet) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f)) {
		fmt.Fprintf(&text, "-- %s --\n%s\n", name, f[name])
	}
	return text.String()
}

// deployedTo returns what kustomize and helm make of a cluster's Flux Kustomizations or Applications.
func deployedTo(sh shell, cluster string) string {
	sh.Helper()
	type deployer struct {
		Spec struct {
			Path    string
			Patches json.RawMessage
			Source  struct {
				Path      string
				Kustomize struct{ Patches json.RawMessage }
			}
		}
	}
	files := filesys.MakeFsInMemory()
	for name, text := range sh.files() {
		must(sh, files.WriteFile("/"+name, []byte(text)))
	}
	var deployed string
	for _, d := range manifest.Read[deployer](sh, readFile(sh, filepath.Join(sh.dir, generate.DeployersOf(cluster)))) {
		patches := cmp.Or(string(d.Spec.Patches), string(d.Spec.Source.Kustomize.Patches), "[]")
		kustomization := fmt.Sprintf("{resources: [../%s], patches: %s}", cmp.Or(d.Spec.Path, d.Spec.Source.Path), patches)
		must(sh, files.WriteFile("/deployer/kustomization.yaml", []byte(kustomization)))
		resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, "/deployer")
		must(sh, err)
		for _, resource := range resources.Resources() {
			text := resource.MustYaml()
			if resource.GetKind() == "HelmRelease" {
				values := manifest.Read[struct {
					Spec struct{ Values json.RawMessage }
				}](sh, text)[0].Spec.Values
				text = shell{sh.TB, sh.dir, string(values)}.run("helm", "template", resource.GetName(), generate.FleetChart, "--values=-")
			}
			deployed += "---\n" + strings.TrimPrefix(text, "---\n")
		}
	}
	return deployed
}

// assertSameDeployment fails unless two texts have the same objects, but for empty placement fields and the order of tolerations.
func assertSameDeployment(t *testing.T, got, want string) {
	t.Helper()
	normalized := func(text string) []string {
		var all []string
		workloads := manifest.Workloads(t, text)
		for i, o := range manifest.Read[unstructured.Unstructured](t, text) {
			spec := workloads[i].Spec.Template.Spec
			slices.SortFunc(spec.Tolerations, func(a, b corev1.Toleration) int { return cmp.Compare(a.String(), b.String()) })
			unstructured.RemoveNestedField(o.Object, "spec", "template", "spec")
			all = append(all, manifest.JSON(o.Object)+manifest.JSON(spec))
		}
		return all
	}
	if got, want := normalized(got), normalized(want); !slices.Equal(got, want) || len(want) == 0 {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
}

const twoPools = `{apiVersion: placement.fn/v1, kind: SetPlacement, metadata: {name: east}, profile: dedicated-controller-pool,
 destination: {match: [east]}}
---
{apiVersion: placement.fn/v1, kind: SetPlacement, metadata: {name: west}, profile: dedicated-controller-pool,
 destination: {match: [west]}, poolSelector: pool=infra, poolTaints: ["pool=infra:NoSchedule"]}
`

// addOns returns a repository whose ApplicationSet installs a chart in two clusters, with a file of values for each if it is there.
func addOns() fleet {
	return fleet{
		".set-placement.yaml":             twoPools,
		".charts/dns/Chart.yaml":          chartHeader + "dns\n",
		".charts/dns/templates/all.yaml":  workloadTemplate("Deployment", "dns", fromValues("", "nodeSelector", "tolerations")),
		"values/all/dns.yaml":             "replicas: 2\n",
		"values/clusters/east/other.yaml": "replicas: 3\n",
		"set.yaml": `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: dns}
spec:
  generators: [{list: {elements: [{cluster: east}, {cluster: west}]}}]
  template:
    metadata: {name: "dns-{{cluster}}"}
    spec:
      destination: {name: "{{cluster}}", namespace: dns}
      sources:
      - {repoURL: "https://git.example.invalid/config.git", ref: own}
      - repoURL: https://charts.example.invalid
        chart: dns
        helm:
          ignoreMissingValueFiles: true
          valueFiles: [$own/values/all/dns.yaml, "$own/values/clusters/{{cluster}}/dns.yaml"]
`,
	}
}

func placeIn(sh shell, flags ...string) (stderr string, ok bool) {
	sh.Helper()
	_, stderr, ok = sh.try(append([]string{"set-placement", "place", "--charts=.charts", "."}, flags...)...)
	return stderr, ok
}

func mustPlace(sh shell, flags ...string) {
	sh.Helper()
	if stderr, ok := placeIn(sh, flags...); !ok {
		sh.Fatalf("%v says\n%s", flags, stderr)
	}
}

func TestAClustersMissingFileOfValuesIsCreatedAndRemovedAgain(t *testing.T) {
	useHelm(t, "helm4")
	authors := addOns()
	sh := authors.checkOut(t)
	mustPlace(sh, "--in-place")
	sh.files().mustEqual(t, authors, "after place")
	for cluster, want := range map[string]string{"east": `{"dedicated":"controllers"}`, "west": `{"pool":"infra"}`} {
		if got := sh.run("helm", "template", ".charts/dns", "-f", "values/clusters/"+cluster+"/dns.yaml"); !strings.Contains(got, want) {
			t.Errorf("%s gets\n%s", cluster, got)
		}
	}
	mustPlace(sh, "--diff", "--exit-code")

	const east = "values/clusters/east/dns.yaml"
	writeFile(t, sh.dir, east, sh.files()[east]+"replicas: 5\n")
	mustPlace(sh, "--in-place", "--profile=original")
	authors[east] = "replicas: 5\n"
	if got := sh.files(); !maps.Equal(got, authors) {
		t.Errorf("original leaves\n%s", got)
	}
}

func TestClustersThatNeedTheSameValuesGetNoNewFile(t *testing.T) {
	useHelm(t, "helm4")
	authors := addOns()
	delete(authors, ".set-placement.yaml")
	sh := authors.checkOut(t)
	mustPlace(sh, "--in-place", dedicated)
	if got := sh.files(); len(got) != len(authors) || !strings.Contains(got["values/all/dns.yaml"], "controllers") {
		t.Errorf("got\n%s", got)
	}
}

func TestNoFileIsCreatedWhoseFolderAGeneratorWouldList(t *testing.T) {
	useHelm(t, "helm4")
	authors := addOns()
	authors["folders.yaml"] = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: folders}
spec:
  generators: [{git: {directories: [{path: values/clusters/*}]}}]
  template: {metadata: {name: "{{path.basename}}"}, spec: {destination: {name: east}, source: {path: "{{path}}"}}}
`
	sh := authors.checkOut(t)
	if stderr, _ := placeIn(sh, "--in-place"); !strings.Contains(stderr, "would change what else") || sh.files()["values/clusters/west/dns.yaml"] != "" {
		t.Errorf("it says\n%s", stderr)
	}
}

func TestAnUmbrellaChartIsPlacedOnceSomethingInstallsIt(t *testing.T) {
	useHelm(t, "helm4")
	authors := fleet{
		".charts/dns/Chart.yaml":         chartHeader + "dns\n",
		".charts/dns/values.yaml":        "{nodeSelector: {}, tolerations: []}\n",
		".charts/dns/templates/all.yaml": workloadTemplate("Deployment", "dns", fromValues("", "nodeSelector", "tolerations")),
		".charts/apps/Chart.yaml":        chartHeader + "apps\n",
		".charts/apps/templates/all.yaml": "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: system}\n" +
			"spec: {destination: {namespace: dns}, source: {path: system}}\n",
		"system/Chart.yaml": chartHeader + "system\ndependencies: [{name: dns, version: '*', repository: 'https://charts.example.invalid'}]\n",
		"web.yaml":          workloadTemplate("Deployment", "web"),
	}
	sh := authors.checkOut(t)
	mustPlace(sh, "--in-place", dedicated)
	if stderr, ok := placeIn(sh, "--diff", "--exit-code", dedicated); ok || !strings.Contains(stderr, "the umbrella chart system") {
		t.Fatalf("the guard says\n%s", stderr)
	}

	writeFile(t, sh.dir, "root.yaml", application("    repoURL: https://charts.example.invalid\n    chart: apps\n"))
	mustPlace(sh, "--in-place", dedicated)
	if got := sh.files()["system/values.yaml"]; !strings.Contains(got, "dns:\n  nodeSelector:\n") {
		t.Errorf("got the values %q", got)
	}
	mustPlace(sh, "--diff", "--exit-code", dedicated)
}
