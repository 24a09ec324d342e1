package build

import (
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
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
)

// A chartReference is how a release names its chart.
type chartReference struct {
	path          string // a real one in the repository. If it is empty, the others count
	name, version string // the version may be a range, or empty
	repository    string // an address; may be empty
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

// open finds and reads a release's chart.
func (r *repo) open(release *Release) {
	if release.Obstacle != nil {
		return
	}
	location, err := r.locate(release.chart)
	if location == "" && err == nil {
		release.block("whose chart is not at hand", "Give --charts a folder that has it, or give --pull.")
		return
	}
	if err == nil {
		release.Chart, err = source.ReadChart(location)
	}
	if err != nil {
		release.block("whose chart cannot be read ("+err.Error()+")", renderByHand)
		return
	}
	if release.defaults != nil {
		release.Chart.Values = release.defaults
	}
	release.template = source.Template{
		Chart: location, Release: release.Name, Namespace: cmp.Or(release.Namespace, "default"),
		SkipSchema: release.Chart.HasRemoteSchema(), Server: r.Server,
	}
}

// locate returns the absolute path of a chart, or "".
func (r *repo) locate(chart chartReference) (string, error) {
	if chart.path != "" {
		return chart.path, r.checkChart(chart.path)
	}
	switch found := r.inChartsFolder(chart); {
	case found != "" && r.hasChartsFolder():
		return found, r.checkChart(found)
	case found != "" || !r.Pull || !fetchable.MatchString(chart.repository):
		return found, nil
	}
	pull, _ := r.pulled.LoadOrStore(chart, sync.OnceValues(chart.pull))
	return pull.(func() (string, error))()
}

// fetchable matches the addresses that helm needs no plugin for.
var fetchable = regexp.MustCompile(`^(https?|oci)://`)

// hasChartsFolder reports whether the folder of charts is the repository's own, so that its links are not the user's.
func (r *repo) hasChartsFolder() bool {
	absolute, err := filepath.Abs(r.Charts)
	return err != nil || isBelow(r.root, absolute) || isBelow(r.root, repository.RealPath(r.Charts))
}

// checkChart fails if helm would read what is not the repository's, which a template could then print.
func (r *repo) checkChart(chart string) error {
	ignored := r.textOf(filepath.Join(chart, ".helmignore"))
	return r.checkLinks(chart, ignoresGit.MatchString(ignored) && !strings.Contains(ignored, "!"), new(int))
}

var ignoresGit = regexp.MustCompile(`(?m)^\.git/?\r?$`)

// checkLinks follows those below a folder as helm would, and counts them.
func (r *repo) checkLinks(dir string, skipsGit bool, links *int) error {
	return filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && repository.IsOfGit(entry.Name()) && skipsGit:
			return fs.SkipDir
		case entry.IsDir() && repository.IsOfGit(entry.Name()):
			return fmt.Errorf("it holds %s, which its .helmignore must name", r.display(name))
		case entry.Type()&fs.ModeSymlink == 0:
			return nil
		case !r.holds(repository.RealPath(name)):
			return fmt.Errorf("%s leads out of the repository", r.display(name))
		}
		if *links++; *links > maxLinks {
			return fmt.Errorf("it has a cycle of links, or more than the limit of %d", maxLinks)
		}
		return r.checkLinks(repository.RealPath(name), skipsGit, links)
	})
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
	for _, entry := range entries {
		location := repository.RealPath(filepath.Join(r.Charts, entry.Name()))
		if r.hasChartsFolder() && !r.holds(location) {
			continue
		}
		if version, err := semver.NewVersion(versionOf(location, chart.name)); err == nil && wanted.Check(version) && (newest == nil || version.GreaterThan(newest)) {
			best, newest = location, version
		}
	}
	return best
}

// versionOf returns that of a chart's archive or folder, or "" if it has another name.
func versionOf(location, name string) string {
	if rest, isArchive := strings.CutSuffix(filepath.Base(location), ".tgz"); isArchive {
		if version, isNamed := strings.CutPrefix(rest, name+"-"); isNamed {
			return version
		}
		return ""
	}
	var chart struct{ Name, Version string }
	if text, err := os.ReadFile(filepath.Join(location, "Chart.yaml")); err != nil || sigsyaml.Unmarshal(text, &chart) != nil || chart.Name != name {
		return ""
	}
	return chart.Version
}

// pull has helm fetch the chart into the user's cache. One exact version is fetched only once.
func (c chartReference) pull() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "set-placement", "charts")
	archive := filepath.Join(cache, fmt.Sprintf("%x.tgz", sha256.Sum256(fmt.Appendf(nil, "%q", []string{c.repository, c.name, c.version}))))
	_, versionErr := semver.StrictNewVersion(strings.TrimPrefix(c.version, "v"))
	if _, err := os.Stat(archive); err == nil && versionErr == nil {
		return archive, nil
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(cache, "pull-")
	if err != nil {
		return "", err
	}
	pulled, err := source.PullFrom(c.repository, c.name, c.version, folder)
	if err == nil {
		err = os.Rename(pulled, archive)
	}
	return archive, errors.Join(err, os.RemoveAll(folder))
}
