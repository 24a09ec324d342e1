package build

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
)

// A repo is the files that builds may read. It is safe for concurrent use.
type repo struct {
	Options
	tree     repository.Tree
	root     string // the tree's
	base     string // what messages give paths from; empty for absolute ones
	remotes  []string
	excluded map[string]bool
	written  []Object // those of the run's files that name a path or a chart, and those that they may refer to
	marked   sync.Map // each file with its objects' origins, by its real path
	layers   sync.Map // each []*layer, by the annotation that stands for it
	counter  atomic.Int64
	edited   map[string][]byte // texts in the place of files, by real path
	pulled   sync.Map          // each func() (string, error) that pulls a chart, by its address
	charts   sync.Map          // each func() (*source.Chart, error) that opens a chart, by its chartKey
}

var remoteURL = regexp.MustCompile(`(?m)^\s*url\s*=\s*(\S+)`)

// newRepo takes the root from the first folder.
func newRepo(files []*repository.File, options Options) *repo {
	folder := filepath.Dir(files[0].Path)
	if i := slices.IndexFunc(files, func(f *repository.File) bool { return f.Root != "" }); i >= 0 {
		folder = files[i].Root
	}
	options.Scope = cmp.Or(options.Scope, &process.Scope{})
	options.Workers = cmp.Or(options.Workers, kustomize.NewPool(options.Scope))
	tree, _ := repository.TreeOf(folder) // if a link leads the folder out of the tree, each read of it says so
	r := &repo{Options: options, tree: tree, root: tree.Root, excluded: map[string]bool{}}
	if !filepath.IsAbs(folder) {
		r.base = repository.RealPath(".")
	}
	for _, match := range remoteURL.FindAllStringSubmatch(repository.GitConfig(r.root), -1) {
		r.remotes = append(r.remotes, repositoryName(match[1]))
	}
	for _, f := range files {
		if f.Kind == bundle.Excluded {
			r.excluded[repository.RealPath(f.Path)] = true
		}
	}
	return r
}

// repositoryName is the same for each spelling of a Git address, and for its forks.
func repositoryName(url string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(url), ".git"))
}

// mayBeAt reports whether an address could be this repository's. Either may be unknown.
func (r *repo) mayBeAt(url string) bool {
	return url == "" || len(r.remotes) == 0 || strings.Contains(url, "${") || slices.Contains(r.remotes, repositoryName(url))
}

func (r *repo) holds(real string) bool {
	return r.tree.Holds(real)
}

// isBelow reports whether a path is a folder, or in it.
func isBelow(dir, path string) bool {
	below, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(below)
}

func (r *repo) display(real string) string {
	if relative, err := filepath.Rel(r.base, real); r.base != "" && err == nil {
		return relative
	}
	return real
}

// stat fails for what is outside the repository.
func (r *repo) stat(name string) (fs.FileInfo, error) {
	return r.tree.Stat(name)
}

func (r *repo) isDir(name string) bool {
	info, err := r.stat(name)
	return err == nil && info.IsDir()
}

func (r *repo) read(name string) ([]byte, error) {
	real, err := r.tree.Resolve(name)
	if err != nil {
		return nil, err
	}
	if text, isEdited := r.edited[real]; isEdited {
		return text, nil
	}
	return r.tree.ReadFile(real, stream.MaxInput)
}

// readText is read for a file of text, which it gives as UTF-8.
func (r *repo) readText(name string) ([]byte, error) {
	text, err := r.read(name)
	if err != nil {
		return nil, err
	}
	text, err = stream.Read(bytes.NewReader(text), stream.MaxInput)
	if err = cmp.Or(err, repository.CheckKustomization(name, text)); err != nil {
		return nil, err
	}
	return text, nil
}

func (r *repo) textOf(name string) string {
	text, _ := r.readText(name)
	return string(text)
}

// originKey is an annotation that carries an object's origin through a build. That of a patch replaces its base's.
const (
	originKey  = "placement.fn/" + originName
	originName = "built-from"
)

var annotationsPath = yamltree.Path{}.Join("metadata.annotations")

// readMarked returns a file of manifests with the origin in each.
func (r *repo) readMarked(real string) ([]byte, error) {
	once, _ := r.marked.LoadOrStore(real, sync.OnceValues(func() ([]byte, error) {
		text, err := r.readText(real)
		if err != nil {
			return nil, err
		}
		return rewriteText(text, func(object *yaml.Node) (*yaml.Node, error) {
			o := Object{Node: object, Origin: Origin{r.display(real), object.Line}}
			if !yamltree.IsMap(yamltree.Get(object, "metadata")) || o.kind() == "" {
				return object, nil
			}
			annotations := map[string]string{originKey: o.annotation()}
			if r.TraceLayers {
				annotations[r.annotationFor(manifestLayer(real, object))] = ""
			}
			return withAnnotations(object, annotations), nil
		})
	}))
	return once.(func() ([]byte, error))()
}

func withAnnotations(object *yaml.Node, annotations map[string]string) *yaml.Node {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		object = annotationsPath.Key(key).Set(object, yamltree.String(annotations[key]))
	}
	return object
}

func (o Origin) annotation() string {
	return fmt.Sprint(o.Line, " ", o.File)
}

// parseMarked returns the objects of a build. One that has lost its origin, or was generated, gets the one given.
func parseMarked(text []byte, otherwise Origin) ([]Object, error) {
	_, objects, err := stream.Rewrite(stream.Cut(text, 1), func(node *yaml.Node) (*yaml.Node, Object, error) {
		origin := otherwise
		if line, file, found := strings.Cut(yamltree.Text(annotationsPath.In(node), originKey), " "); found {
			origin.File = file
			origin.Line, _ = strconv.Atoi(line)
		}
		return node, at(origin, node), nil
	})
	return objects, err
}

// manifests writes objects for a build to read again.
func manifests(objects []*yaml.Node) ([]byte, error) {
	var text []byte
	for _, object := range objects {
		document, err := yamltree.JSON(object)
		if err != nil {
			return nil, err
		}
		text = append(append(append(text, "---\n"...), document...), '\n')
	}
	return text, nil
}
