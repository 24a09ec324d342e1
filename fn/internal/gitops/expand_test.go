package gitops_test

import (
	"fmt"
	"strings"
	"testing"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
	"placement.fn/set-placement/fn/internal/manifest"
)

type repository = gitopstest.Files

var (
	pod         = gitopstest.Pod
	flux        = gitopstest.FluxKustomization
	application = gitopstest.Application
)

const chart = "{apiVersion: v2, name: app, version: 1.0.0}"

func TestDestinations(t *testing.T) {
	const component = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [pod.yaml]"
	for name, c := range map[string]struct {
		files   repository
		exclude []string
		want    string
	}{
		"overlays": {want: "prod:prod/web test:test-web", files: repository{
			"prod/kustomization.yaml": "{resources: [../base], namespace: prod}",
			"test/kustomization.yml":  "{bases: [../base], namePrefix: test-}",
		}},
		"components": {want: "base:web prod:cache", files: repository{
			"prod/kustomization.yaml":   "components: [../cache]",
			"cache/kustomization.yaml":  component,
			"cache/pod.yaml":            pod("cache"),
			"unused/kustomization.yaml": component,
			"unused/pod.yaml":           pod("unused"),
		}},
		"a Flux bootstrap whose path holds itself": {want: "cluster:shop/web", files: repository{
			"cluster/flux-system/kustomization.yaml": "resources: [sync.yaml]",
			"cluster/flux-system/sync.yaml":          flux("flux-system", "path: ./cluster"),
			"cluster/apps.yaml":                      flux("apps", "path: ./base, targetNamespace: shop"),
		}},
		"two clusters of Flux with the same names": {want: "prod:prod/web test:test/web", files: repository{
			"prod/apps.yaml": flux("apps", "path: ./base, targetNamespace: prod"),
			"test/apps.yaml": flux("apps", "path: ./base, targetNamespace: test"),
		}},
		"two clusters of Flux in one folder": {want: "prod.yaml:prod/web test.yaml:test/web", files: repository{
			"prod.yaml": flux("apps", "path: ./base, targetNamespace: prod"),
			"test.yaml": flux("apps", "path: ./base, targetNamespace: test"),
		}},
		"two owners that differ on an object": {want: ".:web .:web", files: repository{
			"apps.yaml":     flux("apps", "path: ./base") + "---\n" + flux("more", "path: ./more"),
			"more/web.yaml": strings.Replace(pod("web"), "spec: {}", "spec: {nodeName: a}", 1),
		}},
		"a kustomization that Flux ignores": {want: ".:db apps/db:a/db base:web", files: repository{
			"apps.yaml":                  flux("apps", "path: ./apps"),
			"apps/db/kustomization.yaml": "{resources: [pod.yaml], namespace: a}",
			"apps/db/pod.yaml":           pod("db"),
			"apps/.sourceignore":         "kustomization.yaml",
		}},
		"an OCI artifact of one folder": {want: "base:web k8s/cluster:shop/db", files: repository{
			"k8s/cluster/apps.yaml": strings.Replace(flux("apps", "path: ./apps, targetNamespace: shop"), "GitRepository", "OCIRepository", 1),
			"k8s/apps/db.yaml":      pod("db"),
		}},
		"Argo CD paths": {want: "in-cluster:jobs/top in-cluster:shop/a-web", files: repository{
			"shop.yaml":           application("shop", "source: {path: base, kustomize: {namePrefix: a-}}, destination: {namespace: shop}"),
			"jobs.yaml":           application("jobs", "sources: [{path: jobs}], destination: {namespace: jobs}"),
			"jobs/top.yaml":       pod("top"),
			"jobs/below/pod.yaml": pod("below"),
		}},
		"Argo CD's hooks with no name": {want: "base:web in-cluster:jobs in-cluster:jobs", files: repository{
			"jobs.yaml":       application("jobs", "source: {path: jobs}, destination: {namespace: jobs}"),
			"jobs/hooks.yaml": strings.ReplaceAll(pod("before-")+"---\n"+pod("after-"), "name:", "generateName:"),
		}},
		"Argo CD to two clusters": {want: "east:web west:web", files: repository{
			"east.yaml": application("east", "source: {path: base}, destination: {name: east}"),
			"west.yaml": application("west", "source: {path: base}, destination: {name: west}"),
		}},
		"Flux to another cluster, and on from there": {want: "flux-system/edge:web", files: repository{
			"edge.yaml":      flux("edge", "path: edge, kubeConfig: {secretRef: {name: edge}}"),
			"edge/apps.yaml": flux("apps", "path: base"),
		}},
		"two roots with one name for a cluster": {want: "east from prod:web east from test:web", files: repository{
			"prod/apps.yaml": application("web", "source: {path: base}, destination: {name: east}"),
			"test/apps.yaml": application("web", "source: {path: base}, destination: {name: east}"),
		}},
		"an Application that a chart renders": {want: "in-cluster:shop/web", files: repository{
			"top.yaml":                 application("top", "source: {path: chart}"),
			"chart/Chart.yaml":         chart,
			"chart/templates/app.yaml": application("'{{ .Release.Name }}-web'", "source: {path: base}, destination: {namespace: shop}"),
		}},
		"a release that a chart renders": {want: "base:web east:top-inner", files: repository{
			"top.yaml":                 application("top", "source: {path: chart}"),
			"chart/Chart.yaml":         chart,
			"chart/templates/app.yaml": application("'{{ .Release.Name }}-inner'", "source: {path: inner}, destination: {name: east}"),
			"inner/Chart.yaml":         chart,
			"inner/templates/pod.yaml": pod("'{{ .Release.Name }}'"),
		}},
		"a chart that renders its own Application": {want: "base:web in-cluster:top", files: repository{
			"top.yaml":                 application("top", "source: {path: chart}"),
			"chart/Chart.yaml":         chart,
			"chart/templates/app.yaml": application("'{{ .Release.Name }}'", "source: {path: chart}") + "---\n" + pod("top"),
		}},
		"a chart that deploys a folder of Applications": {want: "argo:web", files: repository{
			"argo/kustomization.yaml":  "resources: [top.yaml]",
			"argo/top.yaml":            application("top", "source: {path: chart}"),
			"chart/Chart.yaml":         chart,
			"chart/templates/app.yaml": application("'{{ .Release.Name }}-apps'", "source: {path: apps}"),
			"apps/web.yaml":            application("web", "source: {path: base}"),
		}},
		"a worktree, and a path of another repository": {want: "base:web", files: repository{
			".git":                                  "gitdir: ../main/.git/worktrees/repo\n",
			"../main/.git/worktrees/repo/commondir": "../..\n",
			"../main/.git/config":                   "[remote \"origin\"]\n\turl = https://git.invalid/platform.git\n",
			"shop.yaml":                             application("shop", "source: {repoURL: 'https://git.invalid/shop.git', path: base}"),
		}},
		"a Flux Kustomization and an Application of one name": {want: ".:a/web .:b/web", files: repository{
			"flux.yaml": flux("apps", "path: ./base, targetNamespace: a"),
			"argo.yaml": application("apps, namespace: flux-system", "source: {path: base, kustomize: {namespace: b}}"),
		}},
		"one kind in two groups": {want: ".:web .:web .:web", files: repository{
			"apps.yaml":      flux("apps", "path: ./base") + "---\n" + flux("more", "path: ./more"),
			"more/pods.yaml": strings.Replace(pod("web"), "v1", "a.invalid/v1", 1) + "---\n" + strings.Replace(pod("web"), "v1", "b.invalid/v1", 1),
		}},
		"excluded folders that do not build": {want: "prod:web", exclude: []string{"broken"}, files: repository{
			"apps.yaml":                 flux("apps", "path: broken"),
			"prod/kustomization.yaml":   "resources: [../base, ../broken]",
			"broken/kustomization.yaml": "resources: [gone.yaml]",
		}},
		"an excluded file": {want: "prod:web", exclude: []string{"debug.yaml"}, files: repository{
			"prod/kustomization.yaml": "resources: [../base, debug.yaml]",
			"prod/debug.yaml":         pod("debug"),
		}},
		"files with an at sign": {want: "prod:two prod:web", files: repository{
			"prod/kustomization.yaml": "{resources: [../base, pod@2.yaml], configMapGenerator: [{name: icons, files: [icon=icon@2x.png]}]}",
			"prod/pod@2.yaml":         pod("two"),
			"prod/icon@2x.png":        "icon",
		}},
		"a transformer of kustomize's on one line, with an address as text": {want: "prod:web", files: repository{
			"prod/kustomization.yaml": `{resources: [../base], transformers: ["{apiVersion: builtin, kind: AnnotationsTransformer, ` +
				`metadata: {name: a}, annotations: {docs: 'https://docs.invalid'}}"]}`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["base/kustomization.yaml"] = "resources: [pod.yaml]"
			c.files["base/pod.yaml"] = pod("web")
			if got := gitopstest.Pods(t, c.files, gitopstest.DestinationAndName, c.exclude...); got != c.want {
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
	inFile := func(patch string) repository {
		return repository{"prod/kustomization.yaml": overlay + "  path: patch.yaml", "prod/patch.yaml": patch}
	}
	for name, c := range map[string]struct {
		files repository
		want  string
	}{
		"no patch":                  {repository{}, "base/pod.yaml:6"},
		"a patch of something else": {inFile(strings.Replace(merge, "nodeSelector", "overhead", 1)), "base/pod.yaml:6"},
		"a merge patch":             {inFile(merge), "prod/patch.yaml:1"},
		"one that drops a privilege": {inFile(strings.Replace(merge, "spec: {",
			"spec: {containers: [{name: a, securityContext: {capabilities: {drop: [ALL]}}}], ", 1)), "prod/patch.yaml:1"},
		"operations":            {inFile("# On the pool.\n" + operations), "prod/patch.yaml:2"},
		"an inline merge patch": {repository{"prod/kustomization.yaml": overlay + "  patch: |\n    " + merge}, "prod/kustomization.yaml:5"},
		"inline operations":     {repository{"prod/kustomization.yaml": overlay + "  patch: |\n    " + operations}, "prod/kustomization.yaml:5"},
		"a patch of Flux's": {
			repository{"apps.yaml": flux("apps", "path: base, patches: [{target: {kind: Pod}, patch: '"+operations+"'}]")}, "apps.yaml:1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["base/kustomization.yaml"] = "resources: [pod.yaml]"
			c.files["base/pod.yaml"] = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {}\n---\n" + pod("web")
			got := gitopstest.Pods(t, c.files, func(_ *gitops.Destination, o manifest.Object) string { return fmt.Sprint(o.File, ":", o.Line) })
			if got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestARenderedApplicationOfAnotherRepositoryIsNotFollowed(t *testing.T) {
	destinations, err := gitopstest.Expand(t, repository{
		"top.yaml":                 application("top", "source: {path: chart}"),
		"chart/Chart.yaml":         chart,
		"chart/templates/app.yaml": application("'{{ .Release.Name }}-far'", "source: {path: elsewhere}"),
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"top": true, "top-far": false} {
		if got := destinations[0].IsFollowed(manifest.Origin{File: "top.yaml", Line: 1}, "Application", name); got != want {
			t.Errorf("%s is followed: %t", name, got)
		}
	}
}
