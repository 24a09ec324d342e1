package edit

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/mark"
	"placement.fn/set-placement/internal/yamltree"
)

// An UnreachedObject stands for releases that cannot be edited.
type UnreachedObject struct {
	manifest.Unreached
	Node *yaml.Node // for the rules that may target it
}

// Generators returns the templates of a destination, whose releases are not known.
func Generators(d *gitops.Destination) []UnreachedObject {
	var all []UnreachedObject
	for _, o := range d.Generators {
		why := refusal{"whose generators would have to be run", "Find the values with `set-placement values --chart`, and put them into its template."}
		all = append(all, UnreachedObject{why.of(o.Origin, "the "+o.Kind()+" "+o.Name()), o.Node})
	}
	return all
}

// renderedBy returns the releases that a chart renders.
func renderedBy(parent *gitops.Release, releases []manifest.Object) []UnreachedObject {
	why := refusal{
		"which the chart of " + parent.String() + " renders, so that no file has its values",
		"Find its values with `set-placement values --chart`, and put them into the template or the values that it is rendered from.",
	}
	var all []UnreachedObject
	for _, o := range releases {
		all = append(all, UnreachedObject{why.of(o.Origin, o.String()), o.Node})
	}
	return all
}

// Unrestored says why each marked file that was given, and that no release is built from, keeps its mark.
func (e *Editor) Unrestored() []UnreachedObject {
	var all []UnreachedObject
	for _, path := range slices.Sorted(maps.Keys(e.given)) {
		why := e.stays[path]
		if _, isRead := e.originals[path]; !isRead && mark.IsIn(e.textNow(path)) {
			why = e.locked[path]
		}
		if why != (refusal{}) && !anyIsBuiltFrom(e.now.Releases(), path) {
			name := e.given[path].Path
			all = append(all, UnreachedObject{why.of(manifest.Origin{File: name, Line: 1}, "the file "+name), yamltree.Map()})
		}
	}
	return all
}

func anyIsBuiltFrom(releases []*gitops.Release, real string) bool {
	return slices.ContainsFunc(releases, func(r *gitops.Release) bool { return slices.Contains(r.Files(), real) })
}
