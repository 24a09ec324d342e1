package gitops

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
)

// This file tells which files may be deployed by an object that is out of reach. An edit of such a file may reach its clusters too.

// An UnbuiltPath is a file or a folder of the repository that an object names, and that was not built for that object.
type UnbuiltPath struct {
	Real     string
	IsPrefix bool // a template or a variable gives the rest of the path
}

// PathFrom returns what is known of a path that is written relative to a folder, and that may have placeholders.
func (env Env) PathFrom(dir UnbuiltPath, written string) UnbuiltPath {
	placeholder := strings.IndexAny(written, "${")
	switch {
	case dir.IsPrefix && strings.Contains(written, ".."):
		return env.AnyPath()
	case dir.IsPrefix:
		return dir
	case placeholder < 0:
		return UnbuiltPath{Real: tree.RealPath(filepath.Join(dir.Real, written))}
	}
	folder, start := filepath.Split(written[:placeholder])
	return UnbuiltPath{Real: tree.RealPath(filepath.Join(dir.Real, folder)) + string(filepath.Separator) + start, IsPrefix: true}
}

// AnyPath stands for a path of which nothing is known.
func (env Env) AnyPath() UnbuiltPath {
	return UnbuiltPath{Real: env.Root + string(filepath.Separator), IsPrefix: true}
}

// An UnbuiltUser is an object that is out of reach, with the paths that it names.
type UnbuiltUser struct {
	manifest.Object
	paths              []UnbuiltPath
	root               *Root
	cluster            string // that it deploys to; empty for the root's own
	hasUnknownClusters bool
}

// DeploysOnlyTo reports whether a destination is known to be the object's only cluster.
func (u UnbuiltUser) DeploysOnlyTo(d *Destination) bool {
	return !u.hasUnknownClusters && u.cluster == d.Cluster && (u.cluster != "" || u.root.Name == d.Root)
}

// noteUnbuilt takes the step of what the object would deploy.
func (r *Root) noteUnbuilt(o manifest.Object, next step, paths []UnbuiltPath) {
	if len(paths) > 0 {
		r.unbuilt = append(r.unbuilt, UnbuiltUser{o, paths, r, next.cluster, next.hasUnknownClusters})
	}
}

// UnbuiltUsers returns the objects that are out of reach, by the real path of each file that they may deploy. It leaves out
// the kustomizations and manifests that nothing else uses, since these are bundles that have settings of their own.
func (e *Expansion) UnbuiltUsers() map[string][]UnbuiltUser {
	all := slices.Concat(lists.Map(e.Roots, func(root *Root) []UnbuiltUser { return root.unbuilt })...)
	if len(all) == 0 {
		return nil
	}
	ownBundles := e.pathsOfOwnBundles()
	filesAt := map[UnbuiltPath][]string{}
	users := map[string][]UnbuiltUser{}
	for _, user := range all {
		for _, path := range user.paths {
			if _, isListed := filesAt[path]; !isListed {
				filesAt[path] = e.filesAt(path, ownBundles)
			}
			for _, file := range filesAt[path] {
				users[file] = append(users[file], user)
			}
		}
	}
	return users
}

// pathsOfOwnBundles returns the real paths of the kustomizations and manifests that nothing uses.
func (e *Expansion) pathsOfOwnBundles() map[string]bool {
	paths := map[string]bool{}
	used := usedBy(e.Roots)
	for _, root := range e.Roots {
		if root.files == nil {
			paths[tree.RealPath(root.Name)] = true
		}
		for _, f := range unusedFiles(root.files, used) {
			paths[tree.RealPath(f.Path)] = f.Kind == ""
		}
	}
	return paths
}

// filesAt returns the real paths that a path may stand for, with all that the kustomizations among them use.
func (e *Expansion) filesAt(path UnbuiltPath, ownBundles map[string]bool) []string {
	candidates := []string{path.Real}
	switch {
	case !tree.IsBelow(e.Builder.Root, path.Real):
		return nil
	case path.IsPrefix:
		candidates = lists.Keep(e.Builder.PathsBelow(filepath.Dir(path.Real)), func(real string) bool {
			return strings.HasPrefix(real+string(filepath.Separator), path.Real)
		})
	case !e.Builder.HasKustomization(path.Real):
		candidates = e.Builder.PathsBelow(path.Real)
	}
	files := map[string]bool{}
	for _, real := range candidates {
		switch {
		case ownBundles[real], ownBundles[filepath.Dir(real)] && !e.Builder.IsDir(real):
		case e.Builder.HasKustomization(real):
			maps.Copy(files, e.Builder.Survey(real).Used)
		default:
			files[real] = true
		}
	}
	return slices.Collect(maps.Keys(files))
}
