package flux_test

import (
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
)

func instance(spec string) string {
	return "apiVersion: fluxcd.controlplane.io/v1\nkind: FluxInstance\nmetadata: {name: flux, namespace: flux-system}\nspec: {" + spec + "}\n"
}

func syncOf(path string) string {
	return "sync: {kind: GitRepository, url: 'https://git.example.invalid/config', ref: refs/heads/main, path: " + path + "}"
}

func TestThePathOfAFluxInstanceIsARoot(t *testing.T) {
	const inShop = `, kustomize: {patches: [
		{patch: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: helm-controller}}"},
		{target: {kind: Kustomization}, patch: "- {op: add, path: /spec/targetNamespace, value: shop}"}]}`
	pod := gitopstest.Pod
	for name, c := range map[string]struct {
		files gitopstest.Files
		want  string
	}{
		"the instance is in its own path": {gitopstest.Files{
			"prod/flux/instance.yaml": instance(syncOf("prod")), "prod/a/pod.yaml": pod("a"),
			"prod/b/kustomization.yaml": "resources: [pod.yaml]", "prod/b/pod.yaml": pod("b"),
		}, "prod:a prod:b"},
		"the instances are elsewhere": {gitopstest.Files{
			"boot/prod.yaml": instance(syncOf("prod")), "prod/apps.yaml": gitopstest.FluxKustomization("apps", "path: apps"), "prod/pod.yaml": pod("b"),
			"boot/lab.yaml": instance(syncOf("lab")), "lab/apps.yaml": gitopstest.FluxKustomization("apps", "path: apps"), "apps/pod.yaml": pod("a"),
		}, "lab:a prod:a prod:b"},
		"a Kustomization of the path deploys the instance": {gitopstest.Files{
			"prod/apps.yaml":          gitopstest.FluxKustomization("apps", "path: apps"),
			"apps/kustomization.yaml": "resources: [instance.yaml, pod.yaml]", "apps/instance.yaml": instance(syncOf("prod")), "apps/pod.yaml": pod("a"),
		}, "prod:a"},
		"an overlay sets the path": {gitopstest.Files{
			"base/kustomization.yaml": "resources: [instance.yaml]", "base/instance.yaml": instance(syncOf("unset")), "prod/pod.yaml": pod("a"),
			"prod/kustomization.yaml": `{resources: [../base, pod.yaml],
				patches: [{target: {name: flux}, patch: "- {op: replace, path: /spec/sync/path, value: prod}"}]}`,
		}, "prod:a"},
		"its patches change the root Kustomization": {gitopstest.Files{
			"instance.yaml": instance(syncOf("prod") + inShop), "prod/pod.yaml": pod("a"),
		}, "prod:shop/a"},
	} {
		t.Run(name, func(t *testing.T) {
			destinations, err := gitopstest.Expand(t, c.files)
			if err != nil {
				t.Fatal(err)
			}
			var got, names []string
			for _, d := range destinations {
				if len(d.Unreached) > 0 || slices.Contains(names, d.Name) {
					t.Errorf("%q is there twice, or has left out %v", d.Name, d.Unreached)
				}
				names = append(names, d.Name)
				for _, o := range d.Objects {
					if o.Kind() == "Pod" && d.IsDeployed(o) {
						got = append(got, gitopstest.DestinationAndName(d, o))
					}
				}
			}
			if slices.Sort(got); strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestASyncThatIsNotInTheRepositoryIsNamed(t *testing.T) {
	for _, sync := range []string{syncOf("gone"), "sync: {kind: OCIRepository, url: 'oci://registry.example.invalid/config', path: .}"} {
		destinations, err := gitopstest.Expand(t, gitopstest.Files{"instance.yaml": instance(sync)})
		isNamed := func(d *gitops.Destination) bool {
			return len(d.Unreached) == 1 && strings.Contains(d.Unreached[0].What, "not in this repository")
		}
		if err != nil || !slices.ContainsFunc(destinations, isNamed) {
			t.Errorf("%s is not named; the error is %v", sync, err)
		}
	}
}
