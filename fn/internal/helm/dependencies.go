package helm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
)

// This file adds to the copy of a chart what `helm dependency build` would, as Flux and Argo CD do before they render.

// metadata is a Chart.yaml, a requirements.yaml, or the lock of either.
type metadata struct {
	Name         string
	Dependencies []dependency
}

type dependency struct {
	Name, Version, Repository string
}

func metadataIn(text []byte) metadata {
	documents, _ := stream.Cut(text, 1).Objects() // parsing the chart tells of an error
	return manifest.Decode[metadata](cmp.Or(documents...))
}

// missingDependencies returns the dependencies that the chart's folder lacks, each at the version that its lock has.
func (c *chartCopier) missingDependencies() []dependency {
	listed, locked := metadataIn(c.files["Chart.yaml"]).Dependencies, metadataIn(c.files["Chart.lock"]).Dependencies
	if len(listed) == 0 {
		listed, locked = metadataIn(c.files["requirements.yaml"]).Dependencies, metadataIn(c.files["requirements.lock"]).Dependencies
	}
	if len(listed) == 0 {
		return nil
	}
	subcharts, _ := (&chartReader{bytesLeft: chartSize}).subchartsOf(c.files) // likewise
	isThere := map[string]bool{}
	for _, files := range subcharts {
		isThere[metadataIn(files["Chart.yaml"]).Name] = true
	}
	var missing []dependency
	for _, d := range listed {
		if i := slices.IndexFunc(locked, func(l dependency) bool { return l.Name == d.Name && suits(l.Version, d.Version) }); i >= 0 {
			d.Version = locked[i].Version
		}
		if !isThere[d.Name] && !slices.Contains(missing, d) {
			missing = append(missing, d)
		}
	}
	return missing
}

// addDependencies copies each missing dependency into the copy of a chart's folder. The depth counts the charts above.
func (c *chartCopier) addDependencies(target string, depth int) error {
	if c.Find == nil {
		return nil
	}
	for i, d := range c.missingDependencies() {
		if depth >= chartDepth {
			return limit.Error(fmt.Sprintf("its dependencies are nested deeper than the limit of %d", chartDepth))
		}
		err := c.addDependency(d, target, fmt.Sprint("charts/dependency-", i), depth)
		if missing, isMissing := errors.AsType[NotAtHand](err); isMissing {
			missing.Dependency = cmp.Or(missing.Dependency, d.Name)
			return missing
		} else if err != nil {
			return fmt.Errorf("its dependency %s: %w", d.Name, err)
		}
	}
	return nil
}

// addDependency takes the path in the chart that the dependency is to have.
func (c *chartCopier) addDependency(d dependency, target, name string, depth int) error {
	reference := Reference{Name: d.Name, Version: d.Version, Repository: d.Repository}
	if path, isLocal := strings.CutPrefix(d.Repository, "file://"); isLocal {
		reference = Reference{Path: tree.RealPath(filepath.Join(c.Path, path))}
	}
	source := ChartSource{Tree: c.Tree, Path: reference.Path, Find: c.Find}
	if reference.Path == "" {
		var err error
		if source, err = c.Find(reference); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Join(target, "charts"), 0o700); err != nil {
		return err
	}
	inner := &chartCopier{ChartSource: source, files: chartFiles{}, copyTally: c.copyTally}
	if _, err := inner.copyTo(filepath.Join(target, name), depth+1); err != nil {
		return err
	}
	for file, text := range inner.files {
		c.files[name+"/"+file] = text
	}
	return nil
}
