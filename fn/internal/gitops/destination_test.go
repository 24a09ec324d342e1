package gitops_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/check"
)

func documents(texts ...string) string {
	return strings.Join(texts, "---\n")
}

func TestTwoNamesOfOneCluster(t *testing.T) {
	argo := func(a, b string) string {
		return documents(application("a", "source: {path: a}, destination: {"+a+"}"), application("b", "source: {path: b}, destination: {"+b+"}"))
	}
	kubeConfigs := func(a, b string) string {
		other := strings.Replace(flux("b", "path: b, kubeConfig: {secretRef: {name: "+b+"}}"), "namespace: flux-system", "namespace: team", 1)
		return documents(flux("a", "path: a, kubeConfig: {secretRef: {name: "+a+"}}"), other)
	}
	for name, c := range map[string]struct{ deployers, want string }{
		"in-cluster, and its server":     {argo("name: in-cluster", "server: 'https://kubernetes.default.svc/'"), "together"},
		"in-cluster, and its full name":  {argo("name: in-cluster", "server: 'https://kubernetes.default.svc.cluster.local:443'"), "together"},
		"a server with its port":         {argo("server: 'https://a.invalid'", "server: 'https://a.invalid:443/'"), "together"},
		"two names":                      {argo("name: a", "name: b"), "apart"},
		"two servers":                    {argo("server: 'https://a.invalid'", "server: 'https://b.invalid'"), "apart"},
		"in-cluster, and another server": {argo("name: in-cluster", "server: 'https://b.invalid'"), "apart"},
		"a name and a server":            {argo("name: a", "server: 'https://a.invalid'"), "unclear"},
		"a variable":                     {argo("name: in-cluster", "server: '${SERVER}'"), "unclear"},
		"two kubeConfigs":                {kubeConfigs("a", "b"), "apart"},
		"a kubeConfig in two namespaces": {kubeConfigs("a", "a"), "unclear"},
	} {
		t.Run(name, func(t *testing.T) {
			destinations, err := gitopstest.Expand(t, repository{"all.yaml": c.deployers, "a/pod.yaml": pod("a"), "b/pod.yaml": pod("b")})
			if err != nil {
				t.Fatal(err)
			}
			got := "apart"
			for _, d := range destinations {
				if len(d.Objects) == 2 {
					got = "together"
				} else if len(d.Unreached) == 1 && strings.Contains(d.Unreached[0].What, "may be the same cluster") {
					got = "unclear"
				}
			}
			if got != c.want {
				t.Errorf("the pods are %s, want %s", got, c.want)
			}
		})
	}
}

func TestAnObjectIsFollowedOnlyIfAllItsSourcesAre(t *testing.T) {
	const far = "{chart: far, repoURL: 'https://charts.invalid'}"
	rendered := func(objects ...string) repository {
		return repository{
			"all.yaml":               application("top", "source: {path: top}"),
			"top/Chart.yaml":         chart,
			"top/templates/all.yaml": "# {{ .Release.Name }}\n" + documents(objects...),
		}
	}
	inFolder := func(spec string) repository {
		return repository{"all.yaml": flux("all", "path: apps"), "apps/web.yaml": application("web", spec)}
	}
	for name, c := range map[string]struct {
		files repository
		want  string
	}{
		"a chart and a folder":            {inFolder("sources: [{path: chart}, {path: base}]"), "web:true"},
		"a chart and a chart not at hand": {inFolder("sources: [{path: chart}, " + far + "]"), "web:false"},
		"a chart and a folder elsewhere":  {inFolder("sources: [{path: chart}, {path: elsewhere}]"), "web:false"},
		"namesakes in two namespaces": {
			rendered(application("web, namespace: a", "source: {path: base}"), application("web, namespace: b", "source: {path: elsewhere}")),
			"web:false web:false",
		},
		"a chart's own Application":                   {rendered(application("top", "source: {path: top}")), "top:true"},
		"a chart's own Application with other values": {rendered(application("top", "source: {path: top, helm: {values: 'a: b'}}")), "top:false"},
		"one file for two clusters": {want: "web:true web:false", files: repository{
			"apps/web.yaml": application("web", "source: {path: '${FOLDER}'}"),
			"all.yaml": documents(
				flux("east", "path: apps, kubeConfig: {secretRef: {name: east}}, postBuild: {substitute: {FOLDER: base}}"),
				flux("west", "path: apps, kubeConfig: {secretRef: {name: west}}, postBuild: {substitute: {FOLDER: elsewhere}}")),
		}},
	} {
		t.Run(name, func(t *testing.T) {
			c.files["base/pod.yaml"] = pod("web")
			c.files["chart/Chart.yaml"] = chart
			destinations, err := gitopstest.Expand(t, c.files)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, d := range destinations {
				for _, o := range d.Objects {
					if o.Kind() == "Application" {
						got = append(got, fmt.Sprint(o.Name(), ":", d.IsFollowed(o.Origin, o.Kind(), o.Name())))
					}
				}
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

// expandWithSettings gives each folder a Pod and a SetPlacement with some settings.
func expandWithSettings(t *testing.T, files repository, settings map[string]string) []*gitops.Destination {
	t.Helper()
	for dir, text := range settings {
		files[dir+"/kustomization.yaml"] = "{resources: [pod.yaml], transformers: [placement.yaml]}"
		files[dir+"/pod.yaml"] = pod(dir)
		files[dir+"/placement.yaml"] = "{apiVersion: placement.fn/v1, kind: SetPlacement, metadata: {name: p}, profile: none, " + text + "}"
	}
	gitopstest.Enter(t, files)
	read, err := tree.Read([]string{"."}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	options := gitopstest.Options(t)
	options.Compile = func(file string, object *yaml.Node) (check.Destination, error) {
		var loader config.Loader
		loader.Object(file, object)
		return loader.Destination()
	}
	destinations, err := gitops.Expand(tree.RepositoryOf(read), options, func(int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	return destinations
}

func TestEachClusterHasTheNodesOfItsOwnSetPlacement(t *testing.T) {
	files := repository{"all.yaml": documents(
		application("east", "source: {path: east}, destination: {name: east}"),
		application("more", "source: {path: more}, destination: {name: east}"),
		application("west", "source: {path: west}, destination: {name: west}"),
	)}
	destinations := expandWithSettings(t, files, map[string]string{
		"east": "nodes: [{name: a, count: 1}]", "more": "accept: [tight]", "west": "nodes: [{name: a, count: 3}]",
	})
	for i, want := range []int{1, 3} {
		if got := len(destinations[i].Settings.Real().Nodes); got != want {
			t.Errorf("%s has %d nodes, want %d", destinations[i].Name, got, want)
		}
	}
}
