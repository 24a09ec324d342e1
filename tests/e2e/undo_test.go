//go:build e2e

package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"placement.fn/set-placement/tests/internal/generate"
)

// A fleet is the files of a repository with one chart, one base and two overlays.
type fleet map[string]string

func drawValues(t *rapid.T) string {
	var values string
	for _, part := range []string{"web", "agent"} {
		lines := generate.OneOf(t, "", "  replicas: 2  # one for each zone\n", "  password: 'hunter2'\n") +
			generate.OneOf(t, "", "", "  nodeSelector: {}\n", "  nodeSelector: "+masterPin+"\n",
				"  nodeSelector:\n    # why\n    node-role.kubernetes.io/master: '' # pinned\n") +
			generate.OneOf(t, "", "", "  tolerations: []\n", "  tolerations:\n", "  tolerations:\n    - {key: spot, operator: Exists}\n")
		if lines != "" {
			values += part + ":\n" + lines
		}
	}
	return values + generate.OneOf(t, "", "job: yes\n")
}

func under(key, text string, depth int) string {
	if text == "" {
		return ""
	}
	indent := strings.Repeat("  ", depth)
	return indent + key + "\n" + indent + "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+indent+"  ") + "\n"
}

func drawFleet(t *rapid.T) fleet {
	job := strings.Replace(workloadTemplate("Job", "migrate"), "apps/v1", "batch/v1", 1)
	f := fleet{
		"charts/app/Chart.yaml":  chartHeader + "app\n",
		"charts/app/values.yaml": "{web: {}, agent: {}}\n",
		"charts/app/templates/all.yaml": workloadTemplate("Deployment", "web", fromValues(".web", "nodeSelector", "tolerations", "affinity")) +
			workloadTemplate("DaemonSet", "agent", fromValues(".agent", "nodeSelector", "tolerations")) + "{{ if .Values.job }}\n" + job + "{{ end }}\n",
		"base/kustomization.yaml": "resources: [release.yaml]\n",
	}
	isFlux := generate.OneOf(t, true, true, false)
	f["base/release.yaml"] = application("    path: charts/app\n" + under("helm:", under(generate.OneOf(t, "values: |", "valuesObject:"), drawValues(t), 0), 2))
	if isFlux {
		f["base/release.yaml"] = helmRelease(under("values:", drawValues(t), 1))
	}
	for _, overlay := range []string{"production", "staging"} {
		kustomization := generate.OneOf(t, "resources: [../base]\n", "# An overlay.\nresources:\n  - ../base\n")
		patch := "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app, namespace: flux-system}\nspec:\n  interval: 1m\n" +
			under("values:", drawValues(t), 1)
		switch form := generate.OneOf(t, "none", "file", "inline"); {
		case isFlux && form == "file":
			f[overlay+"/values.yaml"] = patch
			kustomization += "patches:\n- path: values.yaml\n"
		case isFlux && form == "inline":
			kustomization += "patches:\n- target: {kind: HelmRelease}\n" + under("patch: |", patch, 1)
		}
		f[overlay+"/kustomization.yaml"] = kustomization
	}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if !strings.HasPrefix(name, "charts/") {
			text := f[name]
			f[name] = generate.OneOf(t, text, text, text, strings.ReplaceAll(text, "\n", "\r\n"), "\ufeff"+text, "---\n"+text, strings.TrimSuffix(text, "\n"))
		}
	}
	return f
}

func (f fleet) checkOut(t *testing.T) shell {
	t.Helper()
	sh := shell{TB: t, dir: t.TempDir()}
	for name, text := range f {
		writeFile(t, sh.dir, name, text)
	}
	return sh
}

func (s shell) files() fleet {
	s.Helper()
	f := fleet{}
	must(s, fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			f[name] = readFile(s, s.dir+"/"+name)
		}
		return err
	}))
	return f
}

func (f fleet) mustEqual(t *testing.T, want fleet, when string) {
	t.Helper()
	for name := range want {
		if f[name] != want[name] {
			t.Fatalf("%s, %s is\n%q\nand not\n%q", when, name, f[name], want[name])
		}
	}
}

func TestOtherSettingsStartFromTheAuthorsValuesAndOriginalGivesThemBack(t *testing.T) {
	useHelm(t, "helm4")
	settings := [][]string{
		{dedicated}, {dedicated, "--pool-selector=pool=infra",
			"--pool-taints=pool=infra:NoSchedule"}, {"--profile=k0s"}, {"--profile=kubeadm"}, {"--profile=eks"},
	}
	for seed := *firstSeed; seed < *firstSeed+24; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			var a, b []string
			var given string
			authors := rapid.Custom(func(t *rapid.T) fleet {
				a, b = generate.OneOf(t, settings...), generate.OneOf(t, settings...)
				given = generate.OneOf(t, ".", ".", ".", "production", "production", "base")
				return drawFleet(t)
			}).Example(seed)
			place := func(sh shell, flags ...string) (stderr string) {
				_, stderr, ok := sh.try(append([]string{"set-placement", "values", "--in-place", given}, flags...)...)
				if !ok {
					t.Fatalf("%v %s fails on %q:\n%s", flags, given, sh.files(), stderr)
				}
				return stderr
			}
			twice, once := authors.checkOut(t), authors.checkOut(t)
			staging := twice.run("kustomize", "build", "staging")

			place(twice, a...)
			afterA := twice.files()
			if given != "." && twice.run("kustomize", "build", "staging") != staging {
				t.Fatalf("%v %s changes staging: %q", a, given, afterA)
			}
			place(twice, b...)
			if said := place(once, b...); !strings.Contains(said, "Not placed") { // a release that is refused stays as it was
				twice.files().mustEqual(t, once.files(), fmt.Sprint("after ", a, b, given))
			}
			twice.run(append([]string{"set-placement", "values", "--diff", "--exit-code", "--accept=left-alone,out-of-reach,no-node", given}, b...)...)
			place(twice, "--profile=original")
			twice.files().mustEqual(t, authors, fmt.Sprint("after ", a, b, given, " and original"))
		})
	}
}

func TestValuesCarryOverAnEditByHand(t *testing.T) {
	useHelm(t, "helm4")
	sh := repositoryWithAChart(t, "")
	path := writeFile(t, sh.dir, "release.yaml", helmRelease(""))
	values := []string{"set-placement", "values", "."}
	sh.run(append(values, dedicated, "--in-place")...)
	writeFile(t, sh.dir, "release.yaml", strings.Replace(readFile(t, path), "NoSchedule\n",
		"NoSchedule\n    - {key: gpu, operator: Exists}\n    replicas: 2\n", 1))

	sh.run(append(values, dedicated, "--diff", "--exit-code")...)
	sh.run(append(values, "--profile=original", "--in-place")...)
	if got, want := readFile(t, path), helmRelease("  values:\n    tolerations:\n    - {key: gpu, operator: Exists}\n    replicas: 2\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAMarkSurvivesTheToolsThatEditItsFile(t *testing.T) {
	useHelm(t, "helm4")
	sh := repositoryWithAChart(t, "")
	writeFile(t, sh.dir, "base/release.yaml", helmRelease(""))
	writeFile(t, sh.dir, "base/kustomization.yaml", "resources: [release.yaml]\n")
	path := writeFile(t, sh.dir, "lab/kustomization.yaml", "resources: [../base]\n")
	sh.run("set-placement", "values", dedicated, "--in-place", "lab")
	sh.run("sh", "-c", "cd lab && kustomize edit set image i=i:2")
	sh.run("set-placement", "values", "--profile=original", "--in-place", "lab")
	if got := readFile(t, path); strings.Contains(got, "patches") || !strings.Contains(got, "newTag") {
		t.Errorf("got\n%s", got)
	}
}

func TestAReleaseThatIsNotReachedKeepsItsValuesAndFailsTheGuard(t *testing.T) {
	useHelm(t, "helm4")
	sh := repositoryWithAChart(t, "")
	path := writeFile(t, sh.dir, "release.yaml", application("    {repoURL: 'https://charts.example.invalid', chart: app}\n"))
	sh.run("set-placement", "values", dedicated, "--charts=charts", "--in-place", ".")
	placed := readFile(t, path)

	sh.run("set-placement", "values", "--profile=eks", "--in-place", ".")
	guard := []string{"set-placement", "values", dedicated, "--diff", "--exit-code", "."}
	if _, stderr, ok := sh.try(guard...); ok || !strings.Contains(stderr, "1 not reached") || readFile(t, path) != placed {
		t.Errorf("it said\n%s\nof\n%s", stderr, readFile(t, path))
	}
	sh.run(append(guard, "--accept=out-of-reach")...)
}

func TestWhoElseUsesAFileIsNamed(t *testing.T) {
	useHelm(t, "helm4")
	const deploysBase = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps}, spec: {path: ./base}}\n"
	for name, c := range map[string]struct {
		others fleet
		says   string
	}{
		"an overlay":                   {fleet{"lab/kustomization.yaml": "resources: [../base]\n"}, "would also change lab,"},
		"an overlay that is not built": {fleet{"lab/kustomization.yaml": "resources: [../base, missing.yaml]\n"}, "used by lab, which cannot be built"},
		"a hidden overlay":             {fleet{".lab/kustomization.yaml": "resources: [../base]\n"}, "would also change .lab,"},
		"two clusters":                 {fleet{"east/apps.yaml": deploysBase, "west/apps.yaml": deploysBase}, "would also change east and west,"},
		"only its own cluster":         {fleet{"east/apps.yaml": deploysBase}, "1 placed"},
	} {
		sh := repositoryWithAChart(t, "")
		path := writeFile(t, sh.dir, "base/release.yaml", helmRelease(""))
		writeFile(t, sh.dir, "base/kustomization.yaml", "resources: [release.yaml]\n")
		for name, text := range c.others {
			writeFile(t, sh.dir, name, text)
		}
		_, stderr, _ := sh.try("set-placement", "values", dedicated, "--in-place", "base")
		if isEdited := readFile(t, path) != helmRelease(""); !strings.Contains(stderr, c.says) || isEdited != (c.says == "1 placed") {
			t.Errorf("%s: it said\n%s", name, stderr)
		}
	}
}

func TestAFileThatAGeneratorReadsIsPatchedAndNotEdited(t *testing.T) {
	useHelm(t, "helm4")
	sh := repositoryWithAChart(t, "")
	writeFile(t, sh.dir, "base/release.yaml", helmRelease(""))
	writeFile(t, sh.dir, "base/kustomization.yaml", "resources: [release.yaml]\n")
	writeFile(t, sh.dir, "lab/kustomization.yaml", "configMapGenerator: [{name: copy, files: [../base/release.yaml]}]\n")
	sh.run("set-placement", "values", dedicated, "--in-place", "base")
	if after := sh.files(); after["base/release.yaml"] != helmRelease("") || !strings.Contains(after["base/kustomization.yaml"], "tolerations") {
		t.Errorf("got %q", after)
	}
}

// The files of testdata/released/values were written by earlier releases, and by the first that wrote a mark.
func TestStoredValuesStillOpen(t *testing.T) {
	useHelm(t, "helm4")
	stored := abs(t, root+"/tests/testdata/released/values")
	sh := shell{TB: t, dir: stored}
	for _, name := range []string{"final.yaml", "final.json", "mark-version-1.yaml", "mark-version-1.json"} {
		if got := sh.run("set-placement", "values", dedicated, "--pinned=prefer", "--chart=chart", "-f", name); got != readFile(t, stored+"/"+name) {
			t.Errorf("%s becomes\n%s", name, got)
		}
	}
	for _, format := range []string{".yaml", ".json"} {
		if got := sh.run("set-placement", "values", "--profile=original", "-f", "mark-version-1"+format); got != readFile(t, stored+"/author"+format) {
			t.Errorf("the original is\n%s", got)
		}
	}
}
