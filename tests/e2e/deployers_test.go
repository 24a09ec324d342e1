//go:build e2e

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"placement.fn/set-placement/tests/internal/generate"
)

var repositories = flag.Int("repositories", 30, "how many seeded repositories to compare with flux, and with kustomize")

func TestAFluxRepositoryIsJudgedAsWhatFluxBuilds(t *testing.T) {
	compareRepositories(t, generate.FluxRepository, generate.FluxRoot,
		"flux", "build", "kustomization", "flux-system", "--dry-run", "--recursive", "--path", generate.FluxRoot,
		"--kustomization-file", generate.FluxSync, "--local-sources", "GitRepository/flux-system/flux-system=.")
}

func TestHelmChartsAreJudgedAsWhatKustomizeBuilds(t *testing.T) {
	useHelm(t, "helm4")
	compareRepositories(t, generate.HelmChartsRepository, generate.Overlay, "kustomize", "build", "--enable-helm", generate.Overlay)
}

// compareRepositories holds the workloads that check finds in one bundle of each repository against the workloads that the
// real program builds. A repository that the program refuses must be bad input.
func compareRepositories(t *testing.T, draw func(*rapid.T) generate.Files, bundle string, build ...string) {
	t.Helper()
	check := []string{"set-placement", "check", "-o", "json", "--nodes", writeFile(t, t.TempDir(), "nodes.yaml", generate.PoolNodes())}
	for seed := range *repositories {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			here := shell{t, t.TempDir(), ""}
			files := rapid.Custom(draw).Example(seed)
			files["other/kustomization.yaml"] = "resources: []" // with a second bundle, the report names the bundles
			var listing strings.Builder
			for _, name := range slices.Sorted(maps.Keys(files)) {
				writeFile(t, here.dir, name, files[name])
				fmt.Fprintf(&listing, "-- %s --\n%s\n", name, files[name])
			}
			report, said, _ := here.try(append(slices.Clip(check), ".")...)
			built, refusal, isBuilt := here.try(build...)
			var want []string
			if workloads := workloadsAmong(t, built); isBuilt && workloads != "" {
				var piped string
				if piped, refusal, _ = (shell{t, t.TempDir(), workloads}).try(check...); hasError(refusal) {
					isBuilt = false // the API server would refuse a workload
				} else {
					want = rowsOf(t, piped, "")
				}
			}
			if isBuilt == hasError(said) {
				t.Fatalf("the build gave %q, and check said %q, of\n%s", refusal, said, &listing)
			}
			if !isBuilt {
				t.Log("both refused it:", refusal)
				return
			}
			if got := rowsOf(t, report, bundle); !slices.Equal(got, want) {
				t.Errorf("got\n%s\nwant\n%s\nof\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"), &listing)
			}
		})
	}
}

func hasError(stderr string) bool {
	return strings.Contains("\n"+stderr, "\nerror: ")
}

// workloadsAmong leaves out the other objects, so that check follows no Kustomization of the built manifests.
func workloadsAmong(t *testing.T, manifests string) string {
	t.Helper()
	objects, err := kio.FromBytes([]byte(manifests))
	must(t, err)
	var text strings.Builder
	for _, object := range objects {
		if object.GetKind() == "Deployment" || object.GetKind() == "Job" {
			text.WriteString("---\n" + object.MustString())
		}
	}
	return text.String()
}

// rowsOf returns the workloads of a report whose bundles are in a folder.
func rowsOf(t *testing.T, text, bundle string) []string {
	t.Helper()
	var report struct {
		Workloads []struct {
			Kind, Namespace, Name, Bundle string
			Nodes                         []string
			Replicas                      int
		}
	}
	must(t, json.Unmarshal([]byte(text), &report))
	var rows []string
	for _, w := range report.Workloads {
		if strings.HasPrefix(w.Bundle, bundle) {
			rows = append(rows, fmt.Sprintf("%s/%s/%s: %d on %s", w.Kind, w.Namespace, w.Name, w.Replicas, w.Nodes))
		}
	}
	slices.Sort(rows)
	return rows
}
