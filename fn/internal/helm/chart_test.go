package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

type chartTexts = map[string]string

func chartArchive(t *testing.T, files chartTexts) string {
	t.Helper()
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	for name, text := range files {
		headerErr := entries.WriteHeader(&tar.Header{Name: "top/" + name, Size: int64(len(text))})
		if _, err := entries.Write([]byte(text)); err != nil || headerErr != nil {
			t.Fatal(headerErr, err)
		}
	}
	if err := errors.Join(entries.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}

func chartFolder(t *testing.T, files chartTexts) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// outlineOfChart gives the keys of its values and schema, its templates, and the same for each subchart.
func outlineOfChart(chart *values.Chart) string {
	outline := fmt.Sprint(yamltree.Keys(chart.Values), yamltree.Keys(chart.Schema), chart.Templates)
	for _, key := range slices.Sorted(maps.Keys(chart.Subcharts)) {
		outline += fmt.Sprintf(" %s(%s)", key, outlineOfChart(chart.Subcharts[key]))
	}
	return outline
}

// openChart takes the chart's parent for the repository.
func openChart(t *testing.T, path string) (*Chart, error) {
	t.Helper()
	var scope process.Scope
	t.Cleanup(scope.Close)
	path = tree.RealPath(path)
	return OpenChart(&scope, ChartSource{Tree: tree.Tree{Root: filepath.Dir(path)}, Path: path})
}

func TestOpenChart(t *testing.T) {
	const app, db = "name: app\n", "name: db\n"
	const mark = "\ufeff"
	for name, c := range map[string]struct {
		files       chartTexts
		want, fails string
	}{
		"only what may name a value is read": {
			files: chartTexts{"Chart.yaml": app, "values.yaml": "a: 1", "values.schema.json": "{\n\t\"type\": \"object\"\n}",
				"templates/x/_y.tpl": "T", "crds/c.yaml": "C"},
			want: "[a] [type] [T]",
		},
		"values may be comments alone": {files: chartTexts{"Chart.yaml": app, "values.yaml": "# none\n"}, want: "[] [] []"},
		"a byte order mark is not part of a key": {
			files: chartTexts{"Chart.yaml": mark + app, "values.yaml": mark + "a: 1\r\n", "values.schema.json": mark + `{"type": "object"}`},
			want:  "[a] [type] []",
		},
		"a subchart goes by its name, not its folder's": {
			files: chartTexts{"Chart.yaml": app, "charts/x/Chart.yaml": db, "charts/x/values.yaml": "b: 1", "charts/README.md": "R"},
			want:  "[] [] [] db([b] [] [])",
		},
		"a subchart may be an archive": {
			files: chartTexts{"Chart.yaml": app, "charts/db-1.tgz": chartArchive(t, chartTexts{"Chart.yaml": db, "templates/a": "T"})},
			want:  "[] [] [] db([] [] [T])",
		},
		"a subchart has each of its aliases": {
			files: chartTexts{"Chart.yaml": app + "dependencies: [{name: db, alias: one}, {name: db, alias: two}]", "charts/db/Chart.yaml": db},
			want:  "[] [] [] one([] [] []) two([] [] [])",
		},
		"an old chart has its aliases in requirements.yaml": {
			files: chartTexts{"Chart.yaml": app, "requirements.yaml": "dependencies: [{name: db, alias: one}]", "charts/db/Chart.yaml": db},
			want:  "[] [] [] one([] [] [])",
		},
		"Helm passes over a subchart whose name starts with _ or a dot": {
			files: chartTexts{"Chart.yaml": app, "charts/_db/Chart.yaml": db, "charts/._db-1.tgz": "no archive"},
			want:  "[] [] []",
		},
		"it needs a Chart.yaml": {files: chartTexts{"values.yaml": "a: 1"}, fails: "no Chart.yaml"},
		"a broken file is named": {files: chartTexts{"Chart.yaml": app, "charts/db/Chart.yaml": db, "charts/db/values.yaml": "a: ["},
			fails: "charts/db: values.yaml: "},
		"a broken archive is, too": {files: chartTexts{"Chart.yaml": app, "charts/db-1.tgz": "no archive"}, fails: "charts/db-1.tgz: "},
	} {
		t.Run(name, func(t *testing.T) {
			archive := filepath.Join(chartFolder(t, chartTexts{"app.tgz": chartArchive(t, c.files)}), "app.tgz")
			for _, path := range []string{chartFolder(t, c.files), archive} {
				switch chart, err := openChart(t, path); {
				case err != nil && (c.fails == "" || !strings.Contains(err.Error(), c.fails)):
					t.Errorf("%s: got %v, want %q", path, err, c.fails)
				case err == nil && outlineOfChart(chart.Chart) != c.want:
					t.Errorf("%s: got %s, want %q", path, outlineOfChart(chart.Chart), c.want+c.fails)
				}
			}
		})
	}
}

func TestAChartThatLinksToItselfIsRefused(t *testing.T) {
	folder := chartFolder(t, chartTexts{"Chart.yaml": "name: app\n", "templates/a": "T"})
	if err := os.Symlink(".", filepath.Join(folder, "templates", "again")); err != nil {
		t.Fatal(err)
	}
	if _, err := openChart(t, folder); err == nil || !strings.Contains(err.Error(), "nested too deeply") {
		t.Errorf("got %v", err)
	}
}

func TestTheCopyHoldsOnlyWhatHelmMaySee(t *testing.T) {
	const remote, own = `{"$ref": "file:///elsewhere.json"}`, `{"type": "object"}`
	inner := chartArchive(t, chartTexts{"Chart.yaml": "name: inner", "values.schema.json": remote})
	folder := chartFolder(t, chartTexts{
		"Chart.yaml": "name: app", "values.schema.json": own, "files/a.txt": "A", ".git/config": "token", "files/.git": "gitdir: elsewhere",
		"charts/db.tgz": chartArchive(t, chartTexts{"Chart.yaml": "name: db", "charts/inner.tgz": inner}),
	})
	if err := os.Symlink(filepath.Join(folder, "files"), filepath.Join(folder, "linked")); err != nil {
		t.Fatal(err)
	}
	chart, err := openChart(t, folder)
	if err != nil || !chart.LacksSchema || chart.Subcharts["db"].Subcharts["inner"].Schema == nil {
		t.Fatalf("got %+v and the error %v", chart, err)
	}
	var names []string
	err = fs.WalkDir(os.DirFS(chart.path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	})
	if want := []string{"Chart.yaml", "charts/db.tgz", "files/a.txt", "linked/a.txt", "values.schema.json"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("got %q and the error %v, want %q", names, err, want)
	}
	copied, err := openChart(t, chart.path)
	if err != nil || copied.LacksSchema || yamltree.Text(copied.Schema, "type") != "object" {
		t.Errorf("the copy is %+v, with the error %v", copied, err)
	}
}

func TestAChartWithALinkToWhatItMayNotSeeIsRefused(t *testing.T) {
	for _, target := range []string{".git", ".git/config", "../..", os.DevNull} {
		folder := chartFolder(t, chartTexts{"Chart.yaml": "name: app", ".git/config": "token"})
		if err := os.Symlink(target, filepath.Join(folder, "link")); err != nil {
			t.Fatal(err)
		}
		if _, err := openChart(t, folder); !strings.Contains(fmt.Sprint(err), "link leads out of the repository") {
			t.Errorf("%s: got the error %v", target, err)
		}
	}
}

func TestIsSelfContained(t *testing.T) {
	for schema, want := range map[string]struct{ offline, withPull bool }{
		`{"$schema": "http://json-schema.org/draft-07/schema#", "items": {"$ref": "#/$defs/a"}}`: {true, true},
		`{"$id": "https://example.com/a.json", "items": {"$id": "#/items", "$ref": "#/a"}}`:      {true, true},
		`{"properties": {"$ref": {"type": "string"}}}`:                                           {true, true},
		`{"allOf": [{"$ref": "https://example.com/a.json"}]}`:                                    {false, true},
		`{"$schema": "https://example.com/dialect"}`:                                             {false, true},
		`{"$ref": "b.json"} and more`:                                                            {false, false},
		`{"\u0024ref": "file:///a.json", "maximum": 1e999}`:                                      {false, false},
		`{"const": {"id": "file:///a.json", "items": {"$ref": "#/a"}}}`:                          {false, false},
		"\ufeff" + `{"$dynamicRef": "/a.json"}`:                                                  {false, false},
	} {
		offline, withPull := isSelfContained([]byte(schema), false), isSelfContained([]byte(schema), true)
		if offline != want.offline || withPull != want.withPull {
			t.Errorf("%s: got %t, and %t with --pull", schema, offline, withPull)
		}
	}
}

func TestKeepLastValues(t *testing.T) {
	for text, want := range map[string]string{
		"{apiVersion: a, apiVersion: b}":                         "{apiVersion: b}",
		"{spec: {containers: [{image: a, image: b}]}}":           "{spec: {containers: [{image: b}]}}",
		"{name: a, name: a}":                                     "{name: a, name: a}",
		"{tolerations: [a], tolerations: []}":                    "{tolerations: [a], tolerations: []}",
		"{nodeSelector: {pool: a, pool: b}}":                     "{nodeSelector: {pool: a, pool: b}}",
		"{server: {nodeSelector: {pool: a}}, server: {size: 1}}": "{server: {nodeSelector: {pool: a}}, server: {size: 1}}",
	} {
		object := yaml.MustParse(text)
		keepLastValues(object.YNode())
		if got := strings.TrimSpace(object.MustString()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
