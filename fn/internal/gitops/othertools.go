package gitops

import (
	"path/filepath"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/bundle"
)

// This file knows the tools that are not followed, and whose files have no kind.

const fleetBundle manifest.SourceKind = "Fleet bundle"

// deployedByOtherTools names each helmfile and each fleet.yaml.
func deployedByOtherTools(files []*tree.File) []manifest.Unreached {
	var all []manifest.Unreached
	for _, f := range files {
		origin := manifest.Origin{File: f.Path, Line: 1}
		switch {
		case f.Stream == nil && f.Kind != bundle.OtherTemplates:
		case tree.IsHelmfile(f.Path):
			all = append(all, manifest.Unreached{Origin: origin, Kind: "helmfile", What: "the releases of a helmfile", Remedy: "Pipe in `helmfile template`."})
		case filepath.Base(f.Path) == "fleet.yaml" && f.Kind == bundle.Foreign:
			all = append(all, manifest.Unreached{Origin: origin, Kind: fleetBundle, What: "a bundle of Rancher Fleet", Remedy: "Pipe in its render."})
		}
	}
	return all
}

// mayBePath finds a chart, a folder or an item of a list in a helmfile or a fleet.yaml, which may be a template and no YAML.
// It passes over an item that is a map, a list, an alias or a merge key.
var mayBePath = pattern.Lazy(`(?m)(?:\b(?:chart|dir|path): *|^ *- +|[\[,] *)["']?((?:\{\{|[\w./$])[^\s"',\]}]*)`)

// usersByOtherTools returns each helmfile and fleet.yaml of a root as the user of the paths in it. Its clusters are not known.
func (e *Expansion) usersByOtherTools(root *Root) []UnbuiltUser {
	var users []UnbuiltUser
	env := e.envWith(nil)
	for _, u := range deployedByOtherTools(root.files) {
		file := tree.RealPath(u.File)
		dir := UnbuiltPath{Real: filepath.Dir(file)}
		node := yamltree.With(manifest.MapOf("kind", string(u.Kind)), "metadata", manifest.MapOf("name", u.File))
		user := UnbuiltUser{Object: manifest.Object{Node: node, Origin: u.Origin}, target: step{root: root, hasUnknownClusters: true}}
		if u.Kind == fleetBundle {
			user.paths = append(user.paths, dir)
		}
		for _, match := range mayBePath().FindAllStringSubmatch(e.Builder.TextOf(file), -1) {
			user.paths = append(user.paths, env.PathFrom(dir, match[1]))
		}
		users = append(users, user)
	}
	return users
}
