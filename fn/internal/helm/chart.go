package helm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/redact"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// Limits on a chart, with its subcharts.
const (
	chartSize  = 100 << 20 // as Helm has
	chartDepth = 10
)

// A ChartSource is a chart's folder or archive.
type ChartSource struct {
	Tree tree.Tree // what the chart's links may lead to
	Path string    // absolute

	Defaults        *yaml.Node // in the place of the chart's values.yaml; may be nil
	MayFetchSchemas bool

	// Find returns a dependency that the folder lacks. If it is nil, no dependency is added.
	Find func(Reference) (ChartSource, error)
}

// A Chart is a private copy for helm, and what there is to read in it.
type Chart struct {
	*values.Chart
	LacksSchema bool // a schema that refers to another was left out, so helm validates only with the rest

	Sources []string // the real paths of the original, and of the dependencies that were added

	scope    *process.Scope
	folder   string // temporary
	path     string // of the copy, in the folder
	defaults *yaml.Node
	words    func() redact.Words // of its files and their names

	cache  *Cache                 // of its renders; may be nil
	digest func() (string, error) // of the copy
}

// chartFiles are the files of a chart that may name a value, by their paths in it.
type chartFiles map[string][]byte

// A chartReader reads one chart and its subcharts.
type chartReader struct {
	bytesLeft int64
	texts     []string // the names and contents of the files that it has parsed
}

// OpenChart reads a chart, and makes a copy that lasts as long as the scope.
func OpenChart(scope *process.Scope, from ChartSource) (*Chart, error) {
	chart := &Chart{scope: scope, defaults: from.Defaults}
	copier := &chartCopier{ChartSource: from, files: chartFiles{}, copyTally: &copyTally{reader: chartReader{bytesLeft: chartSize}}}
	err := scope.FillTempDir(func(folder string) (err error) {
		chart.folder = folder
		chart.path, err = copier.copyTo(filepath.Join(folder, "chart"), 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	reader := &chartReader{bytesLeft: chartSize}
	if chart.Chart, _, err = reader.parse(copier.files, 0); err != nil {
		return nil, err
	}
	chart.Values = cmp.Or(from.Defaults, chart.Values)
	chart.Sources = copier.sources
	chart.LacksSchema = copier.lacksSchema
	chart.digest = sync.OnceValues(func() (string, error) { return digestOfFolder(chart.folder) })
	chart.words = sync.OnceValue(func() redact.Words {
		words := redact.Words{}
		words.Add(reader.texts...)
		return words
	})
	return chart, nil
}

// Template returns a call of helm for the chart.
func (c *Chart) Template(release, namespace string) Template {
	return Template{Chart: c, Release: release, Namespace: cmp.Or(namespace, "default"), SkipSchema: c.LacksSchema}
}

// mayNameValues reports whether a path in a chart is one of its chartFiles, or a folder that may hold some.
func mayNameValues(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	names := []string{"Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock", "values.yaml", "values.schema.json", "templates", "charts"}
	return slices.Contains(names, first)
}

func (r *chartReader) spend(size int64) error {
	if size > r.bytesLeft {
		return limit.Error(fmt.Sprintf("it is larger than the limit of %d MiB", chartSize>>20))
	}
	r.bytesLeft -= size
	return nil
}

func (r *chartReader) addArchive(files chartFiles, archive []byte) error {
	return r.eachFile(archive, func(name string, text []byte) error {
		if mayNameValues(name) {
			files[name] = text
		}
		return nil
	})
}

// parse returns the chart, and its name.
func (r *chartReader) parse(files chartFiles, depth int) (*values.Chart, string, error) {
	switch {
	case files["Chart.yaml"] == nil:
		return nil, "", errors.New("it has no Chart.yaml")
	case depth > chartDepth:
		return nil, "", errors.New("its subcharts are nested too deeply")
	}
	parsed := map[string]*yaml.Node{}
	for _, name := range []string{"Chart.yaml", "requirements.yaml", "values.yaml", "values.schema.json"} {
		objects, err := stream.Cut(files[name], 1).Objects()
		if err != nil {
			return nil, "", fmt.Errorf("%s: %w", name, err)
		}
		parsed[name] = cmp.Or(objects...)
	}
	chart := &values.Chart{Values: parsed["values.yaml"], Schema: parsed["values.schema.json"], Subcharts: map[string]*values.Chart{}}
	chart.IsLibrary = yamltree.Text(parsed["Chart.yaml"], "type") == "library"
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(name, "charts/") {
			continue
		}
		text := string(files[name])
		r.texts = append(r.texts, name, text)
		if strings.HasPrefix(name, "templates/") {
			chart.Templates = append(chart.Templates, text)
		}
	}
	subcharts, err := r.subchartsOf(files)
	if err != nil {
		return nil, "", err
	}
	dependencies := cmp.Or(yamltree.Get(parsed["Chart.yaml"], "dependencies"), yamltree.Get(parsed["requirements.yaml"], "dependencies"))
	for _, folder := range slices.Sorted(maps.Keys(subcharts)) {
		subchart, name, err := r.parse(subcharts[folder], depth+1)
		if err != nil {
			return nil, "", fmt.Errorf("charts/%s: %w", folder, err)
		}
		for _, key := range keysOfSubchart(name, dependencies) {
			chart.Subcharts[key] = subchart
		}
	}
	return chart, yamltree.Text(parsed["Chart.yaml"], "name"), nil
}

// subchartsOf returns the files of each, by the name of its folder or archive.
func (r *chartReader) subchartsOf(files chartFiles) (map[string]chartFiles, error) {
	subcharts := map[string]chartFiles{}
	for name, text := range files {
		rest, isBelow := strings.CutPrefix(name, "charts/")
		folder, inner, isInFolder := strings.Cut(rest, "/")
		isChart := !isInFolder && path.Ext(rest) == ".tgz" || isInFolder && files["charts/"+folder+"/Chart.yaml"] != nil
		isIgnored := strings.IndexAny(folder, "_.") == 0 // as in Helm
		if !isBelow || !isChart || isIgnored {
			continue
		}
		if subcharts[folder] == nil {
			subcharts[folder] = chartFiles{}
		}
		if isInFolder {
			subcharts[folder][inner] = text
		} else if err := r.addArchive(subcharts[folder], text); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return subcharts, nil
}

// keysOfSubchart returns each alias that it is a dependency under, or else its name.
func keysOfSubchart(name string, dependencies *yaml.Node) []string {
	var keys []string
	for _, dependency := range yamltree.Items(dependencies) {
		if yamltree.Text(dependency, "name") == name {
			keys = append(keys, cmp.Or(yamltree.Text(dependency, "alias"), name))
		}
	}
	if len(keys) == 0 {
		return []string{name}
	}
	return keys
}

// File returns the text of a file in the chart, and whether the chart has that file.
func (c *Chart) File(name string) (text []byte, exists bool) {
	own := tree.Tree{Root: tree.RealPath(c.path)}
	if own.IsDir(own.Root) {
		text, err := own.ReadText(filepath.Join(own.Root, name))
		return text, err == nil
	}
	archive, _ := os.ReadFile(c.path) // OpenChart has written it
	err := (&chartReader{bytesLeft: chartSize}).eachFile(archive, func(entry string, content []byte) error {
		if entry == path.Clean(name) {
			text, exists = content, true
		}
		return nil
	})
	return text, exists && err == nil
}
