package source

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// Limits on a chart, with its subcharts.
const (
	chartSize  = 100 << 20 // as Helm has
	chartDepth = 10
)

// chartFiles are those of one that may name a value, by their paths in it.
type chartFiles map[string][]byte

// A chartReader reads one chart and its subcharts.
type chartReader struct {
	bytesLeft int64
}

// ReadChart reads a folder or an archive.
func ReadChart(name string) (*values.Chart, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	r, files := &chartReader{chartSize}, chartFiles{}
	if info.IsDir() {
		err = r.addFolder(files, os.DirFS(name), ".")
	} else {
		err = r.addArchiveFile(files, name)
	}
	if err != nil {
		return nil, err
	}
	chart, _, err := r.parse(files, 0)
	return chart, err
}

// mayNameValues reports whether a path in a chart is one of its chartFiles, or a folder that may hold some.
func mayNameValues(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{"Chart.yaml", "requirements.yaml", "values.yaml", "values.schema.json", "templates", "charts"}, first)
}

// addFolder follows links, as Helm does.
func (r *chartReader) addFolder(files chartFiles, chart fs.FS, folder string) error {
	entries, err := fs.ReadDir(chart, folder)
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		info, statErr := fs.Stat(chart, name)
		switch {
		case err != nil || statErr != nil || !mayNameValues(name):
		case strings.Count(name, "/") > 3*chartDepth:
			err = fmt.Errorf("%s: it is nested too deeply", name)
		case info.IsDir():
			err = r.addFolder(files, chart, name)
		case info.Mode().IsRegular():
			if err = r.spend(info.Size()); err == nil {
				files[name], err = fs.ReadFile(chart, name)
			}
		}
	}
	return err
}

func (r *chartReader) spend(size int64) error {
	if r.bytesLeft -= size; r.bytesLeft < 0 {
		return fmt.Errorf("it is larger than the limit of %d MiB", chartSize>>20)
	}
	return nil
}

func (r *chartReader) addArchiveFile(files chartFiles, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.addArchive(files, file)
}

func (r *chartReader) addArchive(files chartFiles, archive io.Reader) error {
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		return fmt.Errorf("want a chart's folder, or its .tgz: %w", err)
	}
	for entries := tar.NewReader(unzipped); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := r.spend(header.Size + 512); err != nil {
			return err
		}
		if _, name, _ := strings.Cut(path.Clean(header.Name), "/"); header.Typeflag == tar.TypeReg && mayNameValues(name) {
			if files[name], err = io.ReadAll(entries); err != nil {
				return err
			}
		}
	}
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
		if strings.HasPrefix(name, "templates/") {
			chart.Templates = append(chart.Templates, string(files[name]))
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
		} else if err := r.addArchive(subcharts[folder], bytes.NewReader(text)); err != nil {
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
