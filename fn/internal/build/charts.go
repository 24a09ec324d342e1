package build

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
)

// A chartReference is how a release names its chart.
type chartReference struct {
	path          string // a real one in the repository. If it is empty, the others count
	name, version string // the version may be a range, or empty
	repository    string // an address; may be empty

	workers *kustomize.Pool // for the post-renderers, once the chart is open
}

// chartAt returns the reference for the address of a chart in a registry.
func chartAt(url, version string) chartReference {
	return chartReference{name: path.Base(url), version: version, repository: strings.TrimSuffix(url, "/"+path.Base(url))}
}

// markChart notes the files of a chart in the repository as used.
func (r *repo) markChart(b *Bundle, dir string) {
	if dir == "" {
		return
	}
	_ = filepath.WalkDir(dir, func(name string, _ fs.DirEntry, _ error) error { // the render tells of any error
		b.used[name] = true
		return nil
	})
}

// open finds and reads a release's chart. It fails for a chart past a limit; any other trouble is the release's obstacle.
func (r *repo) open(release *Release) error {
	if release.Obstacle != nil {
		return nil
	}
	location, err := r.locate(release.chart)
	if location == "" && err == nil {
		release.block("whose chart is not at hand", "Give --charts a folder that has it, or give --pull.")
		return nil
	}
	var chart *source.Chart
	if err == nil {
		chart, err = r.openChart(source.ChartSource{Tree: r.treeOfChart(release.chart, location), Path: location, Defaults: release.defaults})
	}
	switch {
	case limit.Is(err), errors.Is(err, process.ErrInterrupted):
		return fmt.Errorf("%s: line %d: its chart: %w", release.File, release.Line, err)
	case err != nil:
		release.block("whose chart cannot be read ("+err.Error()+")", renderByHand)
		return nil //nolint:nilerr // the obstacle tells of it
	}
	release.Chart = chart.Chart
	release.template = chart.Template(release.Name, release.Namespace)
	release.template.Server = r.Server
	release.chart.workers = r.Workers
	return nil
}

// A chartKey is the same for the releases that can share a copy of their chart.
type chartKey struct {
	path, defaults string
}

func (r *repo) openChart(from source.ChartSource) (*source.Chart, error) {
	key := chartKey{path: from.Path}
	if from.Defaults != nil {
		text, err := yamltree.JSON(from.Defaults)
		if err != nil {
			return nil, err
		}
		key.defaults = string(text)
	}
	once, _ := r.charts.LoadOrStore(key, sync.OnceValues(func() (*source.Chart, error) { return source.OpenChart(r.Scope, from) }))
	return once.(func() (*source.Chart, error))()
}

// locate returns the real path of a chart, or "".
func (r *repo) locate(chart chartReference) (string, error) {
	if chart.path != "" {
		return chart.path, nil
	}
	if found := r.inChartsFolder(chart); found != "" || !r.Pull || !fetchable.MatchString(chart.repository) {
		return found, nil
	}
	pull, _ := r.pulled.LoadOrStore(chart, sync.OnceValues(func() (string, error) { return chart.pull(r.Scope) }))
	return pull.(func() (string, error))()
}

// treeOfChart returns what a chart may read: the repository, unless the user keeps the chart elsewhere or it was pulled.
func (r *repo) treeOfChart(chart chartReference, location string) repository.Tree {
	if chart.path != "" || r.holds(location) {
		return r.tree
	}
	tree, _ := repository.TreeOf(location) // a real path has no link
	return tree
}

// fetchable matches the addresses that helm needs no plugin for.
var fetchable = regexp.MustCompile(`^(https?|oci)://`)

// hasChartsFolder reports whether the folder of charts is the repository's own, so that its links are not the user's.
func (r *repo) hasChartsFolder() bool {
	_, err := repository.TreeOf(r.Charts)
	return err != nil || isBelow(r.root, repository.RealPath(r.Charts))
}

// inChartsFolder returns the newest chart there with the name and a version that suits, as a folder or as NAME-VERSION.tgz.
func (r *repo) inChartsFolder(chart chartReference) string {
	wanted, err := semver.NewConstraint(cmp.Or(chart.version, "*"))
	if r.Charts == "" || err != nil {
		return ""
	}
	var (
		best   string
		newest *semver.Version
	)
	entries, _ := os.ReadDir(r.Charts) // the command has checked it
	isOwn := r.hasChartsFolder()
	for _, entry := range entries {
		location := repository.RealPath(filepath.Join(r.Charts, entry.Name()))
		if isOwn && !r.holds(location) {
			continue
		}
		if version, err := semver.NewVersion(r.versionOf(location, chart)); err == nil && wanted.Check(version) && (newest == nil || version.GreaterThan(newest)) {
			best, newest = location, version
		}
	}
	return best
}

// versionOf returns that of a chart's archive or folder, or "" if it has another name.
func (r *repo) versionOf(location string, wanted chartReference) string {
	if rest, isArchive := strings.CutSuffix(filepath.Base(location), ".tgz"); isArchive {
		if version, isNamed := strings.CutPrefix(rest, wanted.name+"-"); isNamed {
			return version
		}
		return ""
	}
	text, _ := r.treeOfChart(wanted, location).ReadFile(filepath.Join(location, "Chart.yaml"), stream.MaxInput) // without it, this is no chart
	documents, _ := stream.Cut(bytes.TrimPrefix(text, []byte("\ufeff")), 1).Objects()
	if chart := cmp.Or(documents...); yamltree.Text(chart, "name") == wanted.name {
		return yamltree.Text(chart, "version")
	}
	return ""
}

// pull has helm fetch the chart into the user's cache. One exact version is fetched only once.
func (c chartReference) pull(scope *process.Scope) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "set-placement", "charts")
	archive := filepath.Join(cache, fmt.Sprintf("%x.tgz", sha256.Sum256(fmt.Appendf(nil, "%q", []string{c.repository, c.name, c.version}))))
	_, versionErr := semver.StrictNewVersion(strings.TrimPrefix(c.version, "v"))
	if _, err := os.Stat(archive); err == nil && versionErr == nil {
		return repository.RealPath(archive), nil
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	pulled, err := source.Pull{Repository: c.repository, Chart: c.name, Version: c.version}.Into(scope, cache)
	if err == nil {
		err = os.Rename(pulled, archive)
	}
	return repository.RealPath(archive), err
}
