package edit

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

// An UnreachedObject stands for releases that cannot be edited.
type UnreachedObject struct {
	manifest.Unreached
	Node *yaml.Node // for the rules that may target it
}

// Unfollowed returns the deployers' objects of a destination that name a source which was not built, and which is not in its Unreached.
func Unfollowed(d *gitops.Destination) []UnreachedObject {
	why := refusal{
		"whose source is not in this repository, or was built with an earlier version of its spec",
		"Run this in that repository, or use `set-placement patches` on what it deploys. If this is a copy of it, add its address as a git remote.",
	}
	var all []UnreachedObject
	for _, o := range d.WithUnbuiltSources() {
		if !slices.ContainsFunc(d.Unreached, func(u manifest.Unreached) bool { return u.Origin == o.Origin }) {
			all = append(all, UnreachedObject{why.of(o.Origin, o.String()), o.Node})
		}
	}
	return all
}

// uninstalledUmbrellas names the umbrella charts among a destination's files. Something deploys such a chart, and it was not found.
func (e *Editor) uninstalledUmbrellas(d *gitops.Destination) []manifest.Unreached {
	var all []manifest.Unreached
	for _, f := range d.Files {
		if filepath.Base(f.Path) != "Chart.yaml" {
			continue
		}
		if dir := filepath.Dir(tree.RealPath(f.Path)); e.isUmbrella(dir) && !e.isDependency(dir) && !e.mayBeInstalledByName(dir) {
			all = append(all, manifest.Unreached{
				Origin: manifest.Origin{File: f.Path, Line: 1},
				What:   "the umbrella chart " + filepath.Dir(f.Path) + ", which no release installs",
				Remedy: "Put the Application or the ApplicationSet that installs it into a file, or use `set-placement values --chart`, or --exclude it.",
			})
		}
	}
	return all
}

// mayBeInstalledByName reports whether a chart is in the folder of --charts, or whether a release names a chart like it.
func (e *Editor) mayBeInstalledByName(dir string) bool {
	if charts := e.ofRun.options.Charts; charts != "" && tree.IsBelow(tree.RealPath(charts), dir) {
		return true
	}
	return slices.ContainsFunc(e.authors.sources, func(s *Source) bool {
		return s.Release != nil && (s.Release.ChartReference.Path == dir || s.Release.ChartReference.Name == filepath.Base(dir))
	})
}

// nestedIn returns the objects of a chart's render that deploy more, as far as the editor's scope has that.
func (e *Editor) nestedIn(parent *gitops.Release, rendered []*yaml.Node) []UnreachedObject {
	why := renderedBy("the chart of " + parent.String())
	var all []UnreachedObject
	isNamed := map[string]bool{}
	for _, o := range e.authors.ReleasesAmong(parent, rendered) {
		all = append(all, UnreachedObject{why.of(o.Origin, o.String()), o.Node})
		isNamed[o.ID()] = true
	}
	if e.scope == Releases {
		return all
	}
	why = refusal{"which the chart of " + parent.String() + " renders, so that what it deploys was not followed", "Run this on its path."}
	for _, node := range rendered {
		o := manifest.At(parent.Origin, node)
		kind, _ := e.ofRun.options.Deployers.KindOf(o)
		if kind.DeploysFolders && !isNamed[o.ID()] {
			all = append(all, UnreachedObject{why.of(o.Origin, o.String()), o.Node})
		}
	}
	return all
}

// Unrestored says why each marked file that was given, and that no source is built from, keeps its mark.
func (e *Editor) Unrestored() []UnreachedObject {
	var all []UnreachedObject
	for _, path := range slices.Sorted(maps.Keys(e.given)) {
		if why := cmp.Or(e.damaged[path], e.stays[path]); why != (refusal{}) && !e.now.uses(path) {
			name := e.given[path].Path
			all = append(all, UnreachedObject{why.of(manifest.Origin{File: name, Line: 1}, "the file "+name), yamltree.Map()})
		}
	}
	return all
}
