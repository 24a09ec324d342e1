package gitops

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"placement.fn/set-placement/fn/internal/helm"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/limit"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

// A Folder is a source of manifests, and the way in which a deployer builds it.
type Folder struct {
	Path          string              // a real path; empty if the source is no folder of this repository
	IsGuess       bool                // any repository would have the Path
	UsesOtherTool bool                // it is a chart, or a plugin builds it
	Unreached     *manifest.Unreached // what to report as not built; may be nil
	Unbuilt       []UnbuiltPath       // where what is not built may be in the working tree
	Err           error               // why the deployer fails before any build
	IsWaiting     bool                // it refers to an object that another folder may yet deploy
	Deployer      string              // its name
	RefusesHelm   bool                // as in kustomize.Overlay
	IsLenient     bool                // as in kustomize.Overlay

	HasUnknownClusters bool // what is Unbuilt may go to any cluster

	Manifests func() []string // the entries to take if the folder has no kustomization
	IsPlain   bool            // those entries are deployed as they are written, without kustomize
	Settings  Settings

	// CheckUsed fails for a real path that the build has used, and that the deployer would lack. It may be nil.
	CheckUsed func(real string) error

	// PostBuild returns the objects as the deployer applies them. What it adds counts against the budget. It may be nil.
	PostBuild func(built []manifest.Object, budget *limit.Budget) ([]manifest.Object, error)
}

// Settings are what a deployer adds to a folder's kustomization.
type Settings struct {
	Namespace, NamePrefix, NameSuffix string
	Components                        []string
	Replicas                          []types.Replica
	Labels                            []types.Label
	PatchesAt                         yamltree.Path // the list of patches in the deployer's object
}

// ExistingComponents returns the components of a folder that are there, or are remote.
func (env Env) ExistingComponents(dir string, components []string) []string {
	return lists.Keep(components, func(name string) bool { return strings.Contains(name, "://") || env.IsDir(filepath.Join(dir, name)) })
}

// CheckPathAt fails if the address of an object's source is this repository's, and the repository lacks the source's path. It passes
// an object that nothing deploys, a path with a placeholder, and a path in an empty folder, which may be a submodule.
func (env Env) CheckPathAt(o manifest.Object, url, path string) error {
	dir := filepath.Join(env.Root, path)
	if o.IsLoose || !env.IsAt(url) || env.IsDir(dir) || strings.ContainsAny(path, "${") || !tree.IsBelow(env.Root, dir) {
		return nil
	}
	for !env.IsDir(dir) && dir != env.Root {
		dir = filepath.Dir(dir)
	}
	if entries, _ := env.ReadDir(dir); len(entries) == 0 {
		return nil
	}
	return fmt.Errorf("its source is this repository, which has no folder %s", path)
}

// OtherRevision is the remedy for a source whose revision git lacks.
const OtherRevision = "Have git fetch that branch, tag or commit. A range of versions is not resolved."

// IsBuilt reports whether the folder is in this repository, and is for kustomize or has plain manifests.
func (f Folder) IsBuilt() bool {
	return f.Path != "" && !f.UsesOtherTool
}

// AddSettings changes the folder's kustomization as the deployer does, but adds no patch.
func (f Folder) AddSettings(k *types.Kustomization, exists bool) {
	if !exists {
		k.Resources = f.Manifests()
	}
	k.Namespace = cmp.Or(f.Settings.Namespace, k.Namespace)
	k.NamePrefix = cmp.Or(f.Settings.NamePrefix, k.NamePrefix)
	k.NameSuffix = cmp.Or(f.Settings.NameSuffix, k.NameSuffix)
	k.Components = append(k.Components, f.Settings.Components...)
	k.Replicas = append(k.Replicas, f.Settings.Replicas...)
	k.Labels = append(k.Labels, f.Settings.Labels...)
}

// entries returns what is deployed of a folder that is plain or has no kustomization. Else it returns nothing.
func (f Folder) entries(builder *kustomize.Builder) []string {
	if !f.IsPlain && builder.HasKustomization(f.Path) {
		return nil
	}
	return f.Manifests()
}

// A folderBuild is the objects of a folder, before CheckUsed and PostBuild.
type folderBuild struct {
	objects []manifest.Object
	record  *kustomize.Record
	err     error
}

// build takes the folder's entries, and the object that names the folder.
func (f Folder) build(builder *kustomize.Builder, entries []string, owner manifest.Object, server func() helm.Server) folderBuild {
	b := folderBuild{record: kustomize.NewRecord()}
	b.record.Server = server
	f.Manifests = func() []string { return slices.Clone(entries) }
	switch {
	case builder.Excludes(f.Path):
	case f.IsPlain:
		b.objects, b.err = f.read(builder, b.record)
	default:
		b.objects, b.err = f.runKustomize(builder, b.record, owner)
	}
	return b
}

func (f Folder) runKustomize(builder *kustomize.Builder, record *kustomize.Record, owner manifest.Object) ([]manifest.Object, error) {
	patches, err := yamltree.Decode[[]types.Patch](f.Settings.PatchesAt.In(owner.Node))
	if err != nil {
		return nil, fmt.Errorf("%s: patches: %w", owner.File, err)
	}
	return builder.Build(record, f.Path, &kustomize.Overlay{
		Edit: f.AddSettings, Deployer: f.Deployer, IsLenient: f.IsLenient, RefusesHelm: f.RefusesHelm,
		Patches: patches, Owner: owner, PatchesAt: f.Settings.PatchesAt,
	})
}

// applied returns the objects of a build as the deployer applies them.
func (f Folder) applied(b folderBuild, budget *limit.Budget) ([]manifest.Object, error) {
	if b.err == nil && f.CheckUsed != nil {
		b.err = cmp.Or(lists.Map(slices.Sorted(maps.Keys(b.record.Used)), f.CheckUsed)...)
	}
	if b.err != nil || f.PostBuild == nil {
		return b.objects, b.err
	}
	return f.PostBuild(b.objects, budget)
}

// read returns plain manifests. kustomize would refuse a hook with only a generateName.
func (f Folder) read(builder *kustomize.Builder, record *kustomize.Record) ([]manifest.Object, error) {
	record.Used[f.Path] = true
	var all []manifest.Object
	for _, entry := range f.Manifests() {
		objects, err := builder.Read(record, tree.RealPath(filepath.Join(f.Path, entry)))
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return slices.DeleteFunc(all, func(o manifest.Object) bool { return o.Kind() == "" }), nil
}
