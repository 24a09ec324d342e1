package helm

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// A Reference is how a release names its chart.
type Reference struct {
	Path          string // a real path in the repository. If it is empty, the other fields count
	Name, Version string // the version may be a range, or empty
	Repository    string // an address; may be empty
	Address       string // of the archive, or with a digest; may be empty. It is pulled in the place of the name and version
	Archive       string // the chart itself; may be empty
}

// InRegistry returns the reference for the address of a chart in an OCI registry.
func InRegistry(url, version string) Reference {
	return Reference{Name: path.Base(url), Version: version, Repository: strings.TrimSuffix(url, "/"+path.Base(url))}
}

// A Store finds the charts of a repository's releases. It pulls and copies each chart once, and is safe for concurrent use.
type Store struct {
	Scope  *process.Scope
	Tree   tree.Tree // the repository
	Folder string    // has charts by name and version; may be empty
	Pull   bool
	Cache  *Cache // may be nil

	// WorkingTree is the repository as the user has it, if the Tree is a copy. The Folder may be in it.
	WorkingTree tree.Tree

	own    Cache    // in the place of a nil Cache
	opened sync.Map // each func() (*Chart, error) that opens a chart, by its chartKey
	found  sync.Map // each func() string that looks for a chart in the Folder, by its Reference
}

// NotAtHand is the error for a chart that is in neither the repository nor the Folder, and is not pulled.
type NotAtHand struct {
	Dependency  string // its name, if the chart itself is at hand
	CanBePulled bool
}

func (n NotAtHand) Error() string {
	if n.Dependency != "" {
		return "chart's dependency " + n.Dependency + " is not at hand"
	}
	return "chart is not at hand"
}

// Flag returns the flag that would find the chart with the least work.
func (n NotAtHand) Flag() string {
	if n.CanBePulled {
		return "--pull"
	}
	return "--charts"
}

// Remedy names the flags that would find the chart.
func (n NotAtHand) Remedy() string {
	if n.CanBePulled {
		return "Give --charts a folder that has it, or give --pull."
	}
	return "Give --charts a folder that has it. The address of its repository is not known here, so --pull cannot fetch it."
}

// A chartKey is the same for the releases that can share a copy of their chart.
type chartKey struct {
	path, defaults string
}

// Open finds and reads a chart. The defaults take the place of its values.yaml, and may be nil.
func (s *Store) Open(chart Reference, defaults *yaml.Node) (*Chart, error) {
	from, err := s.find(chart)
	if err != nil {
		return nil, err
	}
	from.Defaults = defaults
	key := chartKey{path: from.Path}
	if defaults != nil {
		text, err := yamltree.JSON(defaults)
		if err != nil {
			return nil, err
		}
		key.defaults = string(text)
	}
	once, _ := s.opened.LoadOrStore(key, sync.OnceValues(func() (*Chart, error) {
		opened, err := OpenChart(s.Scope, from)
		if err == nil {
			opened.cache = s.Cache
		}
		return opened, err
	}))
	return once.(func() (*Chart, error))()
}

func (s *Store) find(chart Reference) (ChartSource, error) {
	location, err := s.locate(chart)
	if err != nil {
		return ChartSource{}, err
	}
	return ChartSource{Tree: s.treeOfChart(chart, location), Path: location, Find: s.find}, nil
}

// onceInChartsFolder spares the releases of one chart a search through all the charts.
func (s *Store) onceInChartsFolder(chart Reference) string {
	once, _ := s.found.LoadOrStore(chart, sync.OnceValue(func() string { return s.inChartsFolder(chart) }))
	return once.(func() string)()
}

// locate returns the real path of a chart. A name and a version do not tell a digest, so that is pulled if it can be.
func (s *Store) locate(chart Reference) (string, error) {
	switch {
	case chart.Path != "":
		return chart.Path, nil
	case chart.Archive != "":
		return s.write(chart.Archive)
	}
	canBePulled := fetchable().MatchString(cmp.Or(chart.Address, chart.Repository))
	hasDigest := strings.Contains(chart.Address, "@sha256:")
	if found := s.onceInChartsFolder(chart); found != "" && (!hasDigest || !s.Pull && chart.Version != "") {
		return found, nil
	}
	if !s.Pull || !canBePulled {
		return "", NotAtHand{CanBePulled: canBePulled}
	}
	pull, _ := cmp.Or(s.Cache, &s.own).pulled.LoadOrStore(chart, sync.OnceValues(func() (string, error) { return chart.pull(s.Scope) }))
	return pull.(func() (string, error))()
}

// write returns the real path of a temporary file with an archive.
func (s *Store) write(archive string) (location string, err error) {
	err = s.Scope.FillTempDir(func(folder string) error {
		location = filepath.Join(tree.RealPath(folder), "chart.tgz")
		return os.WriteFile(location, []byte(archive), 0o600)
	})
	return location, err
}

// suits reports whether a version is in a range.
func suits(version, wanted string) bool {
	constraint, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	parsed, versionErr := semver.NewVersion(version)
	return err == nil && versionErr == nil && constraint.Check(parsed)
}

// treeOfChart returns what a chart may read: the repository, unless the user keeps the chart elsewhere or it was pulled.
func (s *Store) treeOfChart(chart Reference, location string) tree.Tree {
	if chart.Path != "" || s.Tree.Holds(location) {
		return s.Tree
	}
	own, _ := tree.Of(location) // a real path has no link
	return own
}

// fetchable matches the addresses that helm needs no plugin for.
var fetchable = pattern.Lazy(`^(https?|oci)://`)

// isFolderInRepository reports whether the folder of charts is the repository's own, so that its links are not the user's.
func (s *Store) isFolderInRepository() bool {
	_, err := tree.Of(s.Folder)
	return err != nil || tree.IsBelow(s.treeOfFolder().Root, tree.RealPath(s.Folder))
}

func (s *Store) treeOfFolder() tree.Tree {
	if s.WorkingTree.Root != "" {
		return s.WorkingTree
	}
	return s.Tree
}

// inChartsFolder returns the newest chart there with the name and a version that suits, as a folder or as NAME-VERSION.tgz.
func (s *Store) inChartsFolder(chart Reference) string {
	if s.Folder == "" {
		return ""
	}
	var (
		best   string
		newest *semver.Version
	)
	entries, _ := os.ReadDir(s.Folder) // the command has checked it
	isOwn := s.isFolderInRepository()
	for _, entry := range entries {
		location := tree.RealPath(filepath.Join(s.Folder, entry.Name()))
		if isOwn && !s.treeOfFolder().Holds(location) {
			continue
		}
		version, err := semver.NewVersion(s.versionOf(location, chart))
		if err == nil && suits(version.Original(), chart.Version) && (newest == nil || version.GreaterThan(newest)) {
			best, newest = location, version
		}
	}
	return best
}

// versionOf returns the version of a chart's archive or folder, or "" if it has another name.
func (s *Store) versionOf(location string, wanted Reference) string {
	if rest, isArchive := strings.CutSuffix(filepath.Base(location), ".tgz"); isArchive {
		if version, isNamed := strings.CutPrefix(rest, wanted.Name+"-"); isNamed {
			return version
		}
		return ""
	}
	text, _ := s.treeOfChart(wanted, location).ReadFile(filepath.Join(location, "Chart.yaml"), stream.MaxInput) // without it, this is no chart
	documents, _ := stream.Cut(bytes.TrimPrefix(text, []byte("\ufeff")), 1).Objects()
	if chart := cmp.Or(documents...); yamltree.Text(chart, "name") == wanted.Name {
		return yamltree.Text(chart, "version")
	}
	return ""
}

// pull has helm fetch the chart into the user's cache. One exact version is fetched only once.
func (c Reference) pull(scope *process.Scope) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "set-placement", "charts")
	archive := filepath.Join(cache, fmt.Sprintf("%x.tgz", sha256.Sum256(fmt.Appendf(nil, "%q", []string{cmp.Or(c.Address, c.Repository), c.Name, c.Version}))))
	_, versionErr := semver.StrictNewVersion(strings.TrimPrefix(c.Version, "v"))
	if _, err := os.Stat(archive); err == nil && versionErr == nil {
		return tree.RealPath(archive), nil
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	pull := Pull{Repository: c.Repository, Chart: c.Name, Version: c.Version}
	if c.Address != "" {
		pull = Pull{Chart: c.Address}
	}
	pulled, err := pull.Into(scope, cache)
	if err == nil {
		err = os.Rename(pulled, archive)
	}
	return tree.RealPath(archive), err
}
