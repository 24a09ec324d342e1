package edit_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/edit"
	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

type repository = gitopstest.Files

const releaseHeader = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: app}\nspec:\n"

func releaseAs(metadata string) string {
	return strings.Replace(releaseHeader, "name: app", metadata, 1) + "  values:\n    image: web\n"
}

// overlays returns a base with a release, and the overlays test and prod. The patch of prod may be empty.
func overlays(base, patch string, more repository) repository {
	files := repository{
		"base/kustomization.yaml": "resources: [release.yaml]\n",
		"base/release.yaml":       releaseHeader + "  values:\n    image: web\n" + base,
		"test/kustomization.yaml": "resources: [../base]\n",
		"prod/kustomization.yaml": "resources: [../base]\n",
	}
	if patch != "" {
		files["prod/kustomization.yaml"] += "patches: [{path: patch.yaml, target: {kind: HelmRelease}}]\n"
		files["prod/patch.yaml"] = patch
	}
	maps.Copy(files, more)
	return files
}

// editValues asks for the values of some releases, by their names or their bundles'. It returns the edited files, and what was refused.
func editValues(t *testing.T, files repository, wanted map[string]string, given, exclude []string) (edited repository, refused string) {
	t.Helper()
	gitopstest.Enter(t, files)
	if given == nil {
		given = []string{"."}
	}
	read, err := tree.Read(given, exclude, nil)
	if err != nil {
		t.Fatal(err)
	}
	editor, err := edit.NewEditor(tree.RepositoryOf(read), gitopstest.Options(t), edit.Releases)
	if err != nil {
		t.Fatal(err)
	}
	updates := editor.Updates()
	for _, u := range updates {
		release := u.Release
		if values := cmp.Or(wanted[release.String()], wanted[release.Destination]); values != "" {
			u.Wanted = release.ValuesAt.Set(release.Node, yamltree.With(yaml.MustParse(values).YNode(), "image", yamltree.Get(release.Values, "image")))
		}
	}
	edits, err := editor.Place(updates, func([]*edit.Update) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	edited = repository{}
	for _, e := range edits {
		edited[e.Path] = string(e.Edited)
	}
	for _, u := range updates {
		if u.Refused() != nil {
			refused += u.Refused().What
		}
	}
	return edited, refused
}

func TestWhereValuesAreWritten(t *testing.T) {
	type wanted = map[string]string
	const (
		mergePatch = releaseHeader + "  values:\n"
		sealed     = releaseHeader + "  values:\n    image: ENC[AES256_GCM,data:a]\nsops: {mac: 'ENC[AES256_GCM,data:b]'}\n"
	)
	for name, c := range map[string]struct {
		files   repository
		wanted  wanted
		given   []string // by default, all
		exclude []string
		edited  repository // a part of each file that changes
		refused string
	}{
		"in the base, if all need the same": {
			files:  overlays("", mergePatch+"    image: other\n", nil),
			wanted: wanted{"test": "pool: a", "prod": "pool: a"},
			edited: repository{"base/release.yaml": "    pool: a\n"},
		},
		"in the overlay's patch, if only that needs it": {
			files:  overlays("", mergePatch+"    image: other\n", nil),
			wanted: wanted{"prod": "pool: a"},
			edited: repository{"prod/patch.yaml": "    pool: a\n"},
		},
		"in a new patch, if the overlay has none": {
			files:  overlays("", "", nil),
			wanted: wanted{"prod": "pool: a"},
			edited: repository{"prod/kustomization.yaml": "pool: a\n"},
		},
		"in a new patch that spares a release of that name in another namespace": {
			files:   overlays("", "", repository{"base/release.yaml": releaseAs("name: app, namespace: a") + "---\n" + releaseAs("name: app, namespace: b")}),
			exclude: []string{"test"},
			wanted:  wanted{"HelmRelease/a/app": "pool: a"},
			edited:  repository{"prod/kustomization.yaml": "namespace: a\n"},
		},
		"in a new patch whose target is no pattern": {
			files:   overlays("", "", repository{"base/release.yaml": releaseAs("name: a.b") + "---\n" + releaseAs("name: a-b")}),
			exclude: []string{"test"},
			wanted:  wanted{"HelmRelease/a.b": "pool: a"},
			edited:  repository{"prod/kustomization.yaml": "pool: a\n"},
		},
		"in each list that takes effect": {
			files:  overlays("    list: [base]\n", mergePatch+"    list: [own]\n", nil),
			wanted: wanted{"test": "list: [base, new]", "prod": "list: [own, new]"},
			edited: repository{"base/release.yaml": "[base, new]", "prod/patch.yaml": "[own, new]"},
		},
		"in the value of an operation": {
			files:  overlays("", "- op: add\n  path: /spec/values/list\n  value: [own]\n", nil),
			wanted: wanted{"prod": "list: [own, new]"},
			edited: repository{"prod/patch.yaml": "value: [own, new]"},
		},
		"an operation's map is emptied": {
			files:  overlays("", "- {op: add, path: /spec/values/pins, value: {a: b}}\n", nil),
			wanted: wanted{"prod": "{}"},
			edited: repository{"prod/patch.yaml": "value: {}}"},
		},
		"an operation removes what it replaced": {
			files:  overlays("    pins: {a: base, b: kept}\n", "- {op: replace, path: /spec/values/pins/a, value: own}\n", nil),
			wanted: wanted{"prod": "pins: {b: kept}"},
			edited: repository{"prod/patch.yaml": "{op: remove, path: /spec/values/pins/a}"},
		},
		"an operation that added the only key of a map adds nothing": {
			files:  overlays("", "- {op: add, path: /spec/values/pins, value: {}}\n- {op: add, path: /spec/values/pins/a, value: own}\n", nil),
			wanted: wanted{"prod": "{}"},
			edited: repository{"prod/patch.yaml": "{op: test, path: /spec/values/pins/a, value: null}"},
		},
		"in an operation that sets a field of an item": {
			files:  overlays("    list: [{key: base}]\n", "- {op: replace, path: /spec/values/list/0/key, value: own}\n", nil),
			wanted: wanted{"prod": "list: [{key: new}]"},
			edited: repository{"prod/patch.yaml": "value: new}"},
		},
		"in an inline patch": {
			files: overlays("", "", repository{"prod/kustomization.yaml": "resources: [../base]\npatches:\n- target: {kind: HelmRelease}\n" +
				"  patch: |\n    # kept\n    - {op: add, path: /spec/values/list, value: [own]}\n"}),
			wanted: wanted{"prod": "list: [own, new]"},
			edited: repository{"prod/kustomization.yaml": "    # kept\n    - {op: add, path: /spec/values/list, value: [own, new]}\n"},
		},
		"a base's list is appended to, and never copied": {
			files:  overlays("    list: [base]\n", mergePatch+"    image: other\n", nil),
			wanted: wanted{"prod": "list: [base, new]"},
			edited: repository{"prod/kustomization.yaml": "path: /spec/values/list/-"},
		},
		"an overlay's item stays out of the base": {
			files:  overlays("    list: [base]\n", "- {op: add, path: /spec/values/list/-, value: own}\n", nil),
			wanted: wanted{"test": "list: [base, new]", "prod": "list: [base, own, new]"},
			edited: repository{"base/release.yaml": "[base, new]"},
		},
		"an item in the operation that appends it": {
			files:  overlays("    list: [base]\n", "- {op: add, path: /spec/values/list/-, value: own}\n", nil),
			wanted: wanted{"prod": "list: [base, new]"},
			edited: repository{"prod/patch.yaml": "value: new}"},
		},
		"not if that item must go": {
			files:   overlays("    list: [base]\n", "- {op: add, path: /spec/values/list/-, value: own}\n", nil),
			wanted:  wanted{"prod": "list: [base]"},
			refused: "a list that a patch appends to",
		},
		"a base's key is removed by a null": {
			files:  overlays("    pin: a\n", mergePatch+"    image: other\n", nil),
			wanted: wanted{"prod": "{}"},
			edited: repository{"prod/patch.yaml": "pin: null"},
		},
		"in the Flux Kustomization, if two deploy one path": {
			files: repository{
				"base/release.yaml": releaseHeader + "  values:\n    image: web\n",
				"test/apps.yaml":    gitopstest.FluxKustomization("apps", "path: base"),
				"prod/apps.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n" +
					"metadata: {name: apps, namespace: flux-system}\nspec:\n  path: base\n",
			},
			wanted: wanted{"prod": "pool: a"},
			edited: repository{"prod/apps.yaml": "pool: a\n"},
		},
		"not in a base that a sealed patch is for": {
			files:  overlays("", sealed, nil),
			wanted: wanted{"test": "pool: a"},
			edited: repository{"test/kustomization.yaml": "pool: a\n"},
		},
		"not in a base that an excluded overlay uses": {
			files:   overlays("", "", nil),
			exclude: []string{"test"},
			wanted:  wanted{"prod": "pool: a"},
			edited:  repository{"prod/kustomization.yaml": "pool: a\n"},
		},
		"not in a base that an overlay which is not given uses": {
			files:  overlays("", "", nil),
			given:  []string{"prod", "base"},
			wanted: wanted{"prod": "pool: a"},
			edited: repository{"prod/kustomization.yaml": "pool: a\n"},
		},
		"not in a base that is given without its overlays": {
			files:   overlays("", "", nil),
			given:   []string{"base"},
			wanted:  wanted{"base": "pool: a"},
			refused: "would also change prod and test",
		},
		"past an operation that replaces all annotations": {
			files:  overlays("", "- {op: add, path: /metadata/annotations, value: {a: b}}\n", nil),
			wanted: wanted{"test": "pool: a", "prod": "pool: a"},
			edited: repository{"base/release.yaml": "pool: a\n"},
		},
		"not in a list that another needs as it is": {
			files:   overlays("    list: [base]\n", "", nil),
			wanted:  wanted{"prod": "list: [new]"},
			refused: "in prod, which shares a list",
		},
		"not where a replacement undoes it": {
			files: overlays("    pool: old\n", "", repository{"prod/kustomization.yaml": "resources: [../base]\nreplacements:\n" +
				"- source: {kind: HelmRelease, fieldPath: metadata.name}\n  targets: [{select: {kind: HelmRelease}, fieldPaths: [spec.values.pool]}]\n"}),
			wanted:  wanted{"test": "pool: a", "prod": "pool: a"},
			edited:  repository{"test/kustomization.yaml": "pool: a\n"},
			refused: "in prod, whose values the build sets",
		},
		"not where it would change a release whose layers are lost": {
			files: overlays("", strings.Replace(mergePatch, "name: app", "name: app, annotations: {$patch: replace}", 1)+"    image: web\n", repository{
				"other/kustomization.yaml": "resources: [release.yaml]\n",
				"other/release.yaml":       releaseAs("name: other"),
			}),
			wanted:  wanted{"test": "pool: a", "other": "pool: a"},
			edited:  repository{"other/release.yaml": "pool: a\n"},
			refused: "in test, since with the edits another release",
		},
	} {
		t.Run(name, func(t *testing.T) {
			edited, refused := editValues(t, c.files, c.wanted, c.given, c.exclude)
			if !slices.Equal(slices.Sorted(maps.Keys(edited)), slices.Sorted(maps.Keys(c.edited))) {
				t.Errorf("it edited %q", edited)
			}
			for path, part := range c.edited {
				if !strings.Contains(edited[path], part) {
					t.Errorf("%s is\n%s\nwithout %q", path, edited[path], part)
				}
			}
			if !strings.Contains(cmp.Or(refused, "nothing"), cmp.Or(c.refused, "nothing")) {
				t.Errorf("it refused %q, want %q", refused, c.refused)
			}
		})
	}
}

func TestAReleaseThatAChartRendersIsNamed(t *testing.T) {
	gitopstest.Enter(t, repository{
		"top.yaml":         gitopstest.Application("top", "source: {path: chart}"),
		"chart/Chart.yaml": "{apiVersion: v2, name: apps, version: 1.0.0}",
		"chart/templates/apps.yaml": strings.ReplaceAll(gitopstest.Application("'{{ .Release.Name }}-chart'", "source: {chart: web}")+"---\n"+
			gitopstest.Application("folder", "source: {path: web}"), "kind: Application", `kind: {{ "Application" }}`), // which only a render shows
	})
	files, err := tree.Read([]string{"."}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	editor, err := edit.NewEditor(tree.RepositoryOf(files), gitopstest.Options(t), edit.Releases)
	if err != nil {
		t.Fatal(err)
	}
	var loader config.Loader
	loader.Settings.Profile = "none"
	settings, err := loader.Destination()
	if err != nil {
		t.Fatal(err)
	}
	top := editor.Updates()[0]
	if err := cmp.Or(editor.OpenChart(top), editor.FindValues(top, settings.Stage(), nil)); err != nil {
		t.Fatal(err)
	}
	if len(top.Nested) != 1 || !strings.HasPrefix(top.Nested[0].What, "Application/top-chart, which the chart of Application/top renders") {
		t.Errorf("got %v", top.Nested)
	}
}
