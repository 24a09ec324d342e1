package build_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/yamltree"
)

// A tree is the text of each file by its path. "-> TARGET" is a symbolic link.
type tree map[string]string

func pod(name string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: " + name + "}\nspec: {}\n"
}

func flux(name, spec string) string {
	return "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: " + name + ", namespace: flux-system}\n" +
		"spec: {sourceRef: {kind: GitRepository, name: flux-system}, " + spec + "}\n"
}

func application(name, spec string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: " + name + "}\nspec: {" + spec + "}\n"
}

// bundlesOf builds a tree as the current folder. It has a parent that is the test's too.
func bundlesOf(t *testing.T, files tree, exclude ...string) ([]*build.Bundle, error) {
	t.Helper()
	enter(t, files)
	read, err := repository.Read([]string{"."}, exclude, nil)
	if err != nil {
		return nil, err
	}
	var scope process.Scope
	t.Cleanup(scope.Close)
	return build.Repository(read, build.Options{Scope: &scope})
}

func enter(t *testing.T, files tree) {
	t.Helper()
	root := filepath.Join(t.TempDir(), "repo")
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	if files[".git"] == "" {
		check(os.MkdirAll(filepath.Join(root, ".git"), 0o755))
	}
	for name, text := range files {
		path := filepath.Join(root, name)
		text = strings.ReplaceAll(text, "PARENT", filepath.Dir(root))
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			check(os.Symlink(target, path))
		} else {
			check(os.WriteFile(path, []byte(text), 0o755))
		}
	}
	t.Chdir(root)
}

// podsOf describes each Pod that a tree builds.
func podsOf(t *testing.T, files tree, describe func(*build.Bundle, build.Object) string, exclude ...string) string {
	t.Helper()
	bundles, err := bundlesOf(t, files, exclude...)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, b := range bundles {
		for _, o := range b.Objects {
			if yamltree.Text(o.Node, "kind") == "Pod" {
				lines = append(lines, describe(b, o))
			}
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

func bundleAndName(b *build.Bundle, o build.Object) string {
	return cmp.Or(b.Name, "files") + ":" + filepath.Join(yamltree.Text(o.Node, "metadata", "namespace"), yamltree.Text(o.Node, "metadata", "name"))
}

func TestBundles(t *testing.T) {
	const component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [pod.yaml]"
	for name, c := range map[string]struct {
		files   tree
		exclude []string
		want    string
	}{
		"overlays": {want: "prod:prod/web test:test-web", files: tree{
			"prod/kustomization.yaml": "{resources: [../base], namespace: prod}",
			"test/kustomization.yml":  "{bases: [../base], namePrefix: test-}",
		}},
		"components": {want: "base:web prod:cache", files: tree{
			"prod/kustomization.yaml":   "components: [../cache]",
			"cache/kustomization.yaml":  component,
			"cache/pod.yaml":            pod("cache"),
			"unused/kustomization.yaml": component,
			"unused/pod.yaml":           pod("unused"),
		}},
		"a Flux bootstrap whose path holds itself": {want: "cluster/flux-system:shop/web", files: tree{
			"cluster/flux-system/kustomization.yaml": "resources: [sync.yaml]",
			"cluster/flux-system/sync.yaml":          flux("flux-system", "path: ./cluster"),
			"cluster/apps.yaml":                      flux("apps", "path: ./base, targetNamespace: shop"),
		}},
		"two clusters of Flux with the same names": {want: "prod:prod/web test:test/web", files: tree{
			"prod/apps.yaml": flux("apps", "path: ./base, targetNamespace: prod"),
			"test/apps.yaml": flux("apps", "path: ./base, targetNamespace: test"),
		}},
		"Argo CD paths": {want: "files:jobs/top files:shop/a-web", files: tree{
			"shop.yaml":           application("shop", "source: {path: base, kustomize: {namePrefix: a-}}, destination: {namespace: shop}"),
			"jobs.yaml":           application("jobs", "sources: [{path: jobs}], destination: {namespace: jobs}"),
			"jobs/top.yaml":       pod("top"),
			"jobs/below/pod.yaml": pod("below"),
		}},
		"Argo CD's hooks with no name": {want: "base:web files:jobs files:jobs", files: tree{
			"jobs.yaml":       application("jobs", "source: {path: jobs}, destination: {namespace: jobs}"),
			"jobs/hooks.yaml": strings.ReplaceAll(pod("before-")+"---\n"+pod("after-"), "name:", "generateName:"),
		}},
		"Argo CD to two clusters": {want: "files:web files:web", files: tree{
			"east.yaml": application("east", "source: {path: base}, destination: {name: east}"),
			"west.yaml": application("west", "source: {path: base}, destination: {name: west}"),
		}},
		"a worktree, and a path of another repository": {want: "base:web", files: tree{
			".git":                                  "gitdir: ../main/.git/worktrees/repo\n",
			"../main/.git/worktrees/repo/commondir": "../..\n",
			"../main/.git/config":                   "[remote \"origin\"]\n\turl = https://git.invalid/platform.git\n",
			"shop.yaml":                             application("shop", "source: {repoURL: 'https://git.invalid/shop.git', path: base}"),
		}},
		"a Flux Kustomization and an Application of one name": {want: "files:a/web files:b/web", files: tree{
			"flux.yaml": flux("apps", "path: ./base, targetNamespace: a"),
			"argo.yaml": application("apps, namespace: flux-system", "source: {path: base, kustomize: {namespace: b}}"),
		}},
		"one kind in two groups": {want: "files:web files:web files:web", files: tree{
			"apps.yaml":      flux("apps", "path: ./base") + "---\n" + flux("more", "path: ./more"),
			"more/pods.yaml": strings.Replace(pod("web"), "v1", "a.invalid/v1", 1) + "---\n" + strings.Replace(pod("web"), "v1", "b.invalid/v1", 1),
		}},
		"excluded folders that do not build": {want: "prod:web", exclude: []string{"broken"}, files: tree{
			"apps.yaml":                 flux("apps", "path: broken"),
			"prod/kustomization.yaml":   "resources: [../base, ../broken]",
			"broken/kustomization.yaml": "resources: [gone.yaml]",
		}},
		"an excluded file": {want: "prod:web", exclude: []string{"debug.yaml"}, files: tree{
			"prod/kustomization.yaml": "resources: [../base, debug.yaml]",
			"prod/debug.yaml":         pod("debug"),
		}},
		"files with an at sign": {want: "prod:two prod:web", files: tree{
			"prod/kustomization.yaml": "{resources: [../base, pod@2.yaml], configMapGenerator: [{name: icons, files: [icon=icon@2x.png]}]}",
			"prod/pod@2.yaml":         pod("two"),
			"prod/icon@2x.png":        "icon",
		}},
		"a transformer of kustomize's on one line, with an address as text": {want: "prod:web", files: tree{
			"prod/kustomization.yaml": `{resources: [../base], transformers: ["{apiVersion: builtin, kind: AnnotationsTransformer, metadata: {name: a}, annotations: {docs: 'https://docs.invalid'}}"]}`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["base/kustomization.yaml"] = "resources: [pod.yaml]"
			c.files["base/pod.yaml"] = pod("web")
			if got := podsOf(t, c.files, bundleAndName, c.exclude...); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOrigins(t *testing.T) {
	const (
		overlay    = "resources: [../base]\npatches:\n- target: {kind: Pod}\n"
		merge      = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {nodeSelector: {pool: db}}}"
		operations = `[{"op": "add", "path": "/spec/nodeSelector", "value": {"pool": "db"}}]`
	)
	inFile := func(patch string) tree {
		return tree{"prod/kustomization.yaml": overlay + "  path: patch.yaml", "prod/patch.yaml": patch}
	}
	for name, c := range map[string]struct {
		files tree
		want  string
	}{
		"no patch":                   {tree{}, "base/pod.yaml:6"},
		"a patch of something else":  {inFile(strings.Replace(merge, "nodeSelector", "overhead", 1)), "base/pod.yaml:6"},
		"a merge patch":              {inFile(merge), "prod/patch.yaml:1"},
		"one that drops a privilege": {inFile(strings.Replace(merge, "spec: {", "spec: {containers: [{name: a, securityContext: {capabilities: {drop: [ALL]}}}], ", 1)), "prod/patch.yaml:1"},
		"operations":                 {inFile("# On the pool.\n" + operations), "prod/patch.yaml:2"},
		"an inline merge patch":      {tree{"prod/kustomization.yaml": overlay + "  patch: |\n    " + merge}, "prod/kustomization.yaml:5"},
		"inline operations":          {tree{"prod/kustomization.yaml": overlay + "  patch: |\n    " + operations}, "prod/kustomization.yaml:5"},
		"a patch of Flux's":          {tree{"apps.yaml": flux("apps", "path: base, patches: [{target: {kind: Pod}, patch: '"+operations+"'}]")}, "apps.yaml:1"},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["base/kustomization.yaml"] = "resources: [pod.yaml]"
			c.files["base/pod.yaml"] = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {}\n---\n" + pod("web")
			got := podsOf(t, c.files, func(_ *build.Bundle, o build.Object) string { return fmt.Sprint(o.File, ":", o.Line) })
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestSubstitutions(t *testing.T) {
	for _, c := range []struct{ postBuild, value, want string }{
		{"{substitute: {POOL: db}}", "${POOL}", "db"},
		{"{substitute: {POOL: db}}", "$${POOL}", "${POOL}"},
		{"{substitute: {ZONE: north}}", "${POOL:=apps}", "apps"},
		{"{substitute: {ZONE: north}}", "a${POOL}", "a"},
		{"{substituteFrom: [{kind: ConfigMap, name: settings}]}", "${POOL}", "batch"},
		{"{substituteFrom: [{kind: ConfigMap, name: settings}], substitute: {POOL: db}}", "${POOL}", "db"},
		{"{substituteFrom: [{kind: Secret, name: settings}]}", "${POOL}", "${POOL}"},
		{"null", "${POOL}", "${POOL}"},
	} {
		t.Run(c.postBuild+c.value, func(t *testing.T) {
			files := tree{
				"apps.yaml":     flux("apps", "path: apps, postBuild: "+c.postBuild),
				"settings.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: flux-system}, data: {POOL: batch}}",
				"apps/pod.yaml": strings.Replace(pod("web"), " {}", "\n  nodeSelector:\n    pool: "+c.value, 1),
			}
			got := podsOf(t, files, func(_ *build.Bundle, o build.Object) string {
				return yamltree.Text(o.Node, "spec", "nodeSelector", "pool")
			})
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAChartThatArgoCDBuildsWithAnotherToolIsNoRelease(t *testing.T) {
	for source, want := range map[string]int{
		"path: chart":                      1,
		"path: chart, plugin: {name: own}": 0,
		"chart: app, plugin: {name: own}":  0,
		"path: both":                       0,
		"path: both, helm: {}":             1,
	} {
		t.Run(source, func(t *testing.T) {
			bundles, err := bundlesOf(t, tree{
				"app.yaml":                application("app", "source: {"+source+"}"),
				"chart/Chart.yaml":        "name: app",
				"both/Chart.yaml":         "name: app",
				"both/kustomization.yaml": "resources: []",
			})
			if got := len(build.ReleasesOf(bundles)); err != nil || got != want {
				t.Errorf("got %d releases and the error %v, want %d", got, err, want)
			}
		})
	}
}
