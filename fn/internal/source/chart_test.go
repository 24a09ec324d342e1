package source

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

func TestReadChart(t *testing.T) {
	const app, db = "name: app\n", "name: db\n"
	const mark = "\ufeff"
	for name, c := range map[string]struct {
		files       chartTexts
		want, fails string
	}{
		"only what may name a value is read": {
			files: chartTexts{"Chart.yaml": app, "values.yaml": "a: 1", "values.schema.json": "{\n\t\"type\": \"object\"\n}", "templates/x/_y.tpl": "T", "crds/c.yaml": "C"},
			want:  "[a] [type] [T]",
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
		"it needs a Chart.yaml":    {files: chartTexts{"values.yaml": "a: 1"}, fails: "no Chart.yaml"},
		"a broken file is named":   {files: chartTexts{"Chart.yaml": app, "charts/db/Chart.yaml": db, "charts/db/values.yaml": "a: ["}, fails: "charts/db: values.yaml: "},
		"a broken archive is, too": {files: chartTexts{"Chart.yaml": app, "charts/db-1.tgz": "no archive"}, fails: "charts/db-1.tgz: "},
	} {
		t.Run(name, func(t *testing.T) {
			archive := filepath.Join(chartFolder(t, chartTexts{"app.tgz": chartArchive(t, c.files)}), "app.tgz")
			for _, path := range []string{chartFolder(t, c.files), archive} {
				switch chart, err := ReadChart(path); {
				case err != nil && (c.fails == "" || !strings.Contains(err.Error(), c.fails)):
					t.Errorf("%s: got %v, want %q", path, err, c.fails)
				case err == nil && outlineOfChart(chart) != c.want:
					t.Errorf("%s: got %s, want %q", path, outlineOfChart(chart), c.want+c.fails)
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
	if _, err := ReadChart(folder); err == nil || !strings.Contains(err.Error(), "nested too deeply") {
		t.Errorf("got %v", err)
	}
}
