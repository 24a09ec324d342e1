package gitops_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
	"placement.fn/set-placement/fn/internal/manifest"
)

// deployedBy returns a repository with a remote, in which a kustomization has some deployers' objects, and apps has a pod.
func deployedBy(objects string, more repository) repository {
	const source = "{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: flux-system, namespace: flux-system}, " +
		"spec: {url: 'ssh://git@git.invalid/shop/platform'}}"
	files := repository{
		".git/config":                "[remote \"origin\"]\n\turl = https://git.invalid/shop/platform.git\n",
		"cluster/kustomization.yaml": "resources: [sync.yaml]",
		"cluster/sync.yaml":          objects + "---\n" + source,
		"apps/web.yaml":              pod("web"),
	}
	maps.Copy(files, more)
	return files
}

func TestWhatADeployerFailsOnIsBadInput(t *testing.T) {
	const here = "repoURL: 'git@git.invalid:shop/platform.git'"
	apps := flux("apps", "path: apps")
	withVariables := func(variables string) string {
		return flux("apps", "path: apps, postBuild: {substitute: {"+variables+"}}")
	}
	aChart := repository{"apps/db/Chart.yaml": chart, "apps/db/templates/pod.yaml": pod("db") + "{{ end }}"}
	for name, c := range map[string]struct {
		objects string
		files   repository
		want    string // a part of the error; empty for none
	}{
		"YAML that is no manifest":        {apps, repository{"apps/values.yaml": "replicas: 2"}, "apps/values.yaml"},
		"unless Flux ignores it":          {apps, repository{"apps/values.yaml": "replicas: 2", ".sourceignore": "values.yaml"}, ""},
		"or Argo CD deploys the folder":   {application("apps", "source: {path: apps}"), repository{"apps/values.yaml": "replicas: 2"}, ""},
		"a chart in Flux's path":          {apps, aChart, "apps/db/"},
		"a chart in Argo CD's directory":  {application("apps", "source: {path: apps, directory: {recurse: true}}"), aChart, "apps/db/templates"},
		"a listed file that Flux ignores": {apps, repository{"apps/kustomization.yaml": "resources: [web.yaml]", ".sourceignore": "web.*"}, "apps/web.yaml"},

		"a path that Flux lacks":       {flux("apps", "path: aps"), nil, "no folder aps"},
		"a path that Argo CD lacks":    {application("apps", "source: {path: aps, "+here+"}"), nil, "no folder aps"},
		"not in a fork":                {application("apps", "source: {path: aps, repoURL: 'https://git.invalid/other/platform'}"), nil, ""},
		"not with a placeholder":       {flux("apps", "path: '${STAGE}'"), nil, ""},
		"not where nothing deploys it": {apps, repository{"old.yaml": application("old", "source: {path: gone, "+here+"}")}, ""},

		"a variable that is a number":  {withVariables("COUNT: 2"), nil, "COUNT: want a string"},
		"a variable with a dash":       {withVariables("a-b: c"), nil, `"a-b"`},
		"an expression that is broken": {withVariables("A: b"), repository{"apps/db.yaml": pod("db, annotations: {a: '${a b}'}")}, "apps/db.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := gitopstest.Expand(t, deployedBy(c.objects, c.files))
			if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestWhatIsNotFollowedIsNamed(t *testing.T) {
	isCluster := func(d *gitops.Destination) bool { return d.Name == "cluster" }
	twoParents := repository{"a/sync.yaml": flux("apps", "path: apps"), "b/sync.yaml": flux("apps", "path: apps, namePrefix: b-")}
	for want, files := range map[string]repository{
		"with another spec": deployedBy(flux("a", "path: a")+"---\n"+flux("b", "path: b"), twoParents),
		"patchesJson6902":   deployedBy(flux("apps", "path: apps, patchesJson6902: [{target: {name: web}}]"), nil),
	} {
		destinations, err := gitopstest.Expand(t, files)
		if err != nil {
			t.Fatal(err)
		}
		all := destinations[slices.IndexFunc(destinations, isCluster)].Unreached
		if !slices.ContainsFunc(all, func(u manifest.Unreached) bool { return strings.Contains(u.What, want) }) {
			t.Errorf("got %v, want %q", all, want)
		}
	}
}
