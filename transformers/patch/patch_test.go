package patch

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

const (
	helmReleaseText   = `{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a}, spec: {interval: 1h}}`
	fluxText          = `{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}, spec: {path: a}}`
	kustomizationText = `{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}`
)

func parse(text string) *yaml.Node {
	return yaml.MustParse(text).YNode()
}

func applicationWith(spec string) string {
	return `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: ` + spec + `}`
}

// findSource stands for a repository with the directories overlay, which has a kustomization, and chart.
func findSource(dir string) (hasKustomization, found bool) {
	return dir == "overlay", dir == "overlay" || dir == "chart"
}

func TestCarrierIn(t *testing.T) {
	for _, test := range []struct {
		name      string
		objects   []string
		wantError string
	}{
		{"other objects are passed over", []string{`{apiVersion: v1, kind: Namespace, metadata: {name: a}}`, helmReleaseText}, ""},
		{"a file needs a carrier", []string{`{apiVersion: v1, kind: Namespace, metadata: {name: a}}`}, "found no Flux HelmRelease"},
		{"two carriers are one too many", []string{helmReleaseText, fluxText}, "give each a file of its own"},
		{"patches must be a list", []string{`{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, patches: a}`}, "a list"},
		{"a source with a kustomization", []string{applicationWith(`{source: {path: overlay}}`)}, ""},
		{"a source without one", []string{applicationWith(`{source: {path: chart}}`)}, "has no kustomization"},
		{"a source in another repository", []string{applicationWith(`{source: {path: far}}`)}, "is not in this repository"},
		{"the key kustomize vouches for it", []string{applicationWith(`{source: {path: far, kustomize: {}}}`)}, ""},
		{"a Helm source", []string{applicationWith(`{source: {path: overlay, helm: {}}}`)}, "cannot patch a Helm source"},
		{"a source that only holds values does not count", []string{applicationWith(`{sources: [{ref: values}, {path: overlay}]}`)}, ""},
		{"two sources", []string{applicationWith(`{sources: [{path: overlay}, {path: far}]}`)}, "exactly one source"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var nodes []*yaml.Node
			for _, text := range test.objects {
				nodes = append(nodes, parse(text))
			}
			_, err := CarrierIn("file.yaml", nodes, findSource)
			if (err == nil) != (test.wantError == "") || err != nil && !strings.Contains(err.Error(), test.wantError) {
				t.Errorf("got the error %v, want %q", err, test.wantError)
			}
		})
	}
}

// changed returns a change of a Deployment, which gains a nodeSelector with the pool as its value.
func changed(namespace, name, pool string) *Change {
	change := unchanged(namespace, name)
	change.operations = []operation{{"test", "/nodeSelector", nil}, {"add", "/nodeSelector", parse("pool: " + pool)}}
	return change
}

func unchanged(namespace, name string) *Change {
	return &Change{group: "apps", kind: "Deployment", namespace: namespace, name: name}
}

func TestWrite(t *testing.T) {
	hook := changed("", "a", "x")
	hook.isHook = true
	for _, test := range []struct {
		name        string
		carrier     string
		changes     []*Change
		wantTargets []string // namespace/name
		wantReasons []Reason
	}{
		{"an unchanged object gets no patch", kustomizationText, []*Change{unchanged("", "a")}, nil, nil},
		{"a name is matched literally", kustomizationText, []*Change{changed("n", "a.b", "x")}, []string{`n/a\.b`}, nil},
		{"a chart may be rendered for another namespace", helmReleaseText, []*Change{changed("n", "a", "x")}, []string{"/a"}, nil},
		{"the namespace tells two of one name apart", helmReleaseText, []*Change{changed("", "a", "x"), unchanged("n", "a")}, []string{"default/a"}, nil},
		{"a common prefix stays", fluxText, []*Change{changed("", "eu-a", "x"), unchanged("", "eu-b")}, []string{"/eu-a"}, nil},
		{
			"the carrier's own prefix is added later",
			strings.Replace(kustomizationText, "}", ", namePrefix: eu-}", 1), []*Change{changed("", "eu-a", "x")}, []string{"/eu-a|a"}, nil,
		},
		{"equal duplicates share a patch", kustomizationText, []*Change{changed("", "a", "x"), changed("", "a", "x")}, []string{"default/a"}, nil},
		{"unequal duplicates get none", kustomizationText, []*Change{changed("", "a", "x"), changed("", "a", "y")}, nil, []Reason{Ambiguous, Ambiguous}},
		{"an object with no name gets none", kustomizationText, []*Change{changed("", "", "x")}, nil, []Reason{Nameless}},
		{"a hook gets a patch and a warning", helmReleaseText, []*Change{hook}, []string{"/a"}, []Reason{Hook}},
	} {
		t.Run(test.name, func(t *testing.T) {
			carrier, err := CarrierIn("file.yaml", []*yaml.Node{parse(test.carrier)}, findSource)
			if err != nil {
				t.Fatal(err)
			}
			written, err := carrier.Write(test.changes)
			if err != nil {
				t.Fatal(err)
			}
			carrier.node = written.Object
			var targets []string
			for _, patch := range carrier.patches() {
				targets = append(targets, yamltree.Text(patch, "target", "namespace")+"/"+yamltree.Text(patch, "target", "name"))
			}
			var reasons []Reason
			for _, problem := range written.Problems {
				reasons = append(reasons, problem.Reason)
			}
			if !slices.Equal(targets, test.wantTargets) || !slices.Equal(reasons, test.wantReasons) {
				t.Errorf("got %q and %v, want %q and %v", targets, reasons, test.wantTargets, test.wantReasons)
			}
		})
	}
}

func TestUndo(t *testing.T) {
	const (
		added    = "- {op: test, path: /spec/a, value: null}\n- {op: add, path: /spec/a, value: new}\n"
		replaced = "- {op: test, path: /spec/a, value: old}\n- {op: add, path: /spec/a, value: new}\n"
		removed  = "- {op: test, path: /spec/a, value: old}\n- {op: remove, path: /spec/a}\n"
	)
	for _, test := range []struct{ name, patch, object, want string }{
		{"an added field goes", added, "spec: {a: new, b: c}", "spec: {b: c}"},
		{"a replaced field gets the tested value", replaced, "spec: {a: new}", "spec: {a: old}"},
		{"a removed field comes back", removed, "spec: {b: c}", "spec: {a: old, b: c}"},
		{"an object that was not patched stays", replaced, "spec: {a: other}", "spec: {a: other}"},
		{"a broken patch changes nothing", "- {op:", "spec: {a: new}", "spec: {a: new}"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := undo(test.patch, parse(test.object)); !yamltree.Equal(got, parse(test.want)) {
				t.Errorf("got %s, want %s", workload.Text(got), test.want)
			}
		})
	}
}

func TestIsOurs(t *testing.T) {
	for _, test := range []struct {
		name, text string
		want       bool
	}{
		{"the mark", "# set-placement\n- {op: test, path: /a}", true},
		{"a remark on one of ours", "# set-placement: do not edit\n- {op: test, path: /a}", true},
		{"a remark on the user's own", "# set-placement: cannot do this\n- {op: add, path: /a}", false},
		{"the mark further down", "- {op: add, path: /a}\n# set-placement", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := IsOurs(yamltree.With(yamltree.Map(), "patch", yamltree.String(test.text))); got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}
