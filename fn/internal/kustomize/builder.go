package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/yaml"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/fetch"
	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/check"
)

// A Builder builds the kustomizations of one repository. It runs no plugin, and reads no file outside the repository
// but what it pulls. It is safe for concurrent use.
type Builder struct {
	*tree.Repository
	Workers *Pool
	Remotes *fetch.Store
	Charts  *helm.Store // for helmCharts; without it they are left out

	// Compile returns the settings of a SetPlacement that a kustomization has under transformers.
	Compile func(file string, config *yaml.Node) (check.Destination, error)

	// TracesLayers is for objects that are to be edited. Without it, LayersOf knows no patch.
	TracesLayers bool

	inflated sync.Map // each func() ([]byte, error) that renders an entry of helmCharts
	marked   sync.Map // each file with its objects' origins, by its real path
	layers   sync.Map // each []*Layer, by the annotation that stands for it
	plans    sync.Map // the *plan.Plan of each SetPlacement, likewise
	counter  atomic.Int64
}

// A Record collects what some builds have read, and what they have left out.
type Record struct {
	Used         map[string]bool // the real paths of files and folders
	Reached      map[Source]bool
	Unreached    []manifest.Unreached
	Settings     *check.Destination // of the last SetPlacement; may be nil
	Transformers []Transformer

	// Server returns the API server of the cluster that the next build is for. It may be nil.
	Server func() helm.Server
}

// A Transformer is a SetPlacement that a kustomization has under transformers.
type Transformer struct {
	manifest.Origin
	check.Destination
}

// A Source is a remote base or an entry of helmCharts.
type Source struct {
	manifest.Origin
	Name string
}

// NewRecord returns the Record of no build.
func NewRecord() *Record {
	return &Record{Used: map[string]bool{}, Reached: map[Source]bool{}}
}

// Add takes in what a later build has recorded.
func (r *Record) Add(later *Record) {
	maps.Copy(r.Used, later.Used)
	maps.Copy(r.Reached, later.Reached)
	r.Unreached = lists.Unique(append(r.Unreached, later.Unreached...))
	r.Settings = cmp.Or(later.Settings, r.Settings)
	r.Transformers = append(r.Transformers, later.Transformers...)
}

// An Overlay changes a folder's kustomization for one build, as a deployer does.
type Overlay struct {
	Edit func(k *types.Kustomization, exists bool) // is given an empty kustomization if the folder has none

	Deployer    string // its name, if a deployer builds the folder. A deployer runs no function
	RefusesHelm bool   // the deployer fails on helmCharts
	IsLenient   bool   // a key that kustomize does not know is dropped from the folder's own kustomization

	Patches   []types.Patch   // apply after the kustomization's own patches
	Owner     manifest.Object // has the Patches
	PatchesAt yamltree.Path   // the list in the Owner; nil if there is no Owner
}

// errUnreached ends a build that would need the network. The Record has the reason.
var errUnreached = errors.New("the build needs the network")

// Build returns the objects of a real folder. The overlay may be nil.
func (b *Builder) Build(record *Record, dir string, overlay *Overlay) ([]manifest.Object, error) {
	run := b.newRun(record)
	if overlay != nil {
		run.deployer = overlay.Deployer
		run.refusesHelm = overlay.RefusesHelm
	}
	file, err := run.prepare(dir, overlay)
	var objects []manifest.Object
	if err == nil {
		objects, err = run.build(dir, file)
	}
	if errors.Is(err, errUnreached) {
		return nil, nil
	}
	return objects, err
}

// Survey returns the files that a build of a folder would use. Only the build tells of an error.
func (b *Builder) Survey(dir string) *Record {
	record := NewRecord()
	_, _ = b.newRun(record).prepare(dir, nil)
	return record
}

// Read returns the objects of a file as they are written, or the build of a folder.
func (b *Builder) Read(record *Record, real string) (objects []manifest.Object, err error) {
	switch {
	case b.Excludes(real):
		return nil, nil
	case b.IsDir(real):
		return b.Build(record, real, nil)
	}
	record.Used[real] = true
	text, err := b.readMarked(real)
	if err == nil {
		objects, err = b.parseMarked(text, manifest.Origin{File: b.Display(real), Line: 1})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.Display(real), err)
	}
	return objects, nil
}

// Patch applies inline patches to objects, in memory.
func (p *Pool) Patch(objects []*yaml.Node, patches []types.Patch) ([]*yaml.Node, error) {
	patches = slices.Clone(patches)
	for i := range patches {
		patches[i].Path = "" // it could be an address
	}
	resources, resourcesErr := serialize(objects)
	k, err := sigsyaml.Marshal(types.Kustomization{Resources: []string{"rendered.yaml"}, Patches: patches})
	files := filesys.MakeFsInMemory()
	if err := cmp.Or(resourcesErr, err, files.WriteFile("/rendered.yaml", resources), files.WriteFile("/kustomization.yaml", k)); err != nil {
		return nil, err
	}
	text, err := p.build(job{files: files, root: "/", dir: "/", expected: []request{textOf("/kustomization.yaml"), textOf("/rendered.yaml")}})
	if err != nil {
		return nil, err
	}
	_, patched, err := stream.Rewrite(stream.Cut(text, 1), func(node *yaml.Node) (*yaml.Node, *yaml.Node, error) {
		return node, manifest.At(manifest.Origin{}, node).Node, nil
	})
	return patched, err
}
