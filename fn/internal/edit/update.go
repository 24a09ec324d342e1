package edit

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/values"
	"placement.fn/set-placement/transformers/workload"
)

// An Update is what a release's object is to be built as. Only its values and post-renderers may differ.
type Update struct {
	*gitops.Release            // as its author wrote it
	Wanted          *yaml.Node // nil to keep the release as its files have it now

	// FindValues sets these fields.
	Answer        *values.Answer // nil if the release has an obstacle
	PatchProblems []patch.Problem
	Nested        []UnreachedObject // the releases that its chart renders

	// The editor sets these fields.
	IsPending bool // the files do not give the release what is wanted yet
	refusal   refusal
}

// A refusal is why an update is not written, and the way out.
type refusal struct {
	why, remedy string
}

var (
	shared = refusal{
		"which shares a list or a patch with a release that needs other values",
		"Give its overlay a patch that sets that list, and run this again.",
	}
	appendedTo = refusal{
		"which needs other items in a list that a patch appends to",
		"Delete the operation that appends to its values or postRenderers, and run this again.",
	}
	overridden = refusal{
		"whose values the build sets in a way that no edit of a manifest or a patch changes",
		"Find its values with `set-placement values --chart`, and put them where they take effect.",
	}
	harmful = refusal{
		"since with the edits another release would be built otherwise",
		"Find its values with `set-placement values --chart`, and put them where only it takes them from.",
	}
)

func notGiven(file string) refusal {
	return refusal{
		"whose values are in " + file + ", which is not among the files given",
		"Give the directory that has all its files and their overlays.",
	}
}

func usedByOthers(file string, users []string) refusal {
	return refusal{
		"since an edit of " + file + " would also change " + strings.Join(users, " and ") + ", which this run was not given",
		"Give those too, or give only the overlay that is to change.",
	}
}

func usedByUnbuilt(file string, users []string) refusal {
	return refusal{
		"since " + file + " is also used by " + strings.Join(users, " and ") + ", which cannot be built here",
		"Give only the overlay that is to change; `set-placement check` says what that build lacks.",
	}
}

func changesObject(file, object, bundle string) refusal {
	return refusal{
		"since an edit of " + file + " would also change " + object + " in " + cmp.Or(bundle, "the repository"),
		"Give only the overlay that is to change, or keep that object from reading the release.",
	}
}

func notEditable(file string, err error) refusal {
	return refusal{"since " + file + " cannot be edited: " + err.Error(), ""}
}

// Refused says why the editor has not written the update, or returns nil.
func (u *Update) Refused() *manifest.Unreached {
	if u.refusal == (refusal{}) {
		return nil
	}
	name := u.String()
	if u.Destination != "" {
		name += " in " + u.Destination
	}
	return new(u.refusal.of(u.Origin, name))
}

// isKept reports whether the release is to stay as its files have it now.
func (u *Update) isKept() bool {
	return u.Wanted == nil || u.refusal != refusal{}
}

// of words the refusal for the thing that it concerns.
func (r refusal) of(origin manifest.Origin, name string) manifest.Unreached {
	return manifest.Unreached{Origin: origin, What: name + ", " + r.why, Remedy: r.remedy}
}

// isMetBy reports whether a build of the release has what is wanted. The order of a list does not count, since the user may
// have added an item by hand, unless it is the order of post-renderers that set placement.
func (u *Update) isMetBy(built *gitops.Release) bool {
	wanted := gitops.Release{Object: manifest.Object{Node: u.Wanted}}
	wanted.TakeValuesAt(u.ValuesAt, u.IsText)
	if hasValues := values.SameButForOrder(withoutEmptyMaps(built.Values), withoutEmptyMaps(wanted.Values)); !hasValues || u.PostRenderers == nil {
		return hasValues
	}
	has, wants := u.PostRenderers.At.In(built.Node), u.PostRenderers.At.In(u.Wanted)
	return yamltree.Equal(has, wants) || values.SameButForOrder(has, wants) && !hasUsersPlacement(built)
}

// withoutEmptyMaps leaves out the maps that hold no value, as an edit of a patch may leave them. Helm merges them away.
func withoutEmptyMaps(n *yaml.Node) *yaml.Node {
	for key, value := range yamltree.Entries(n) {
		if value = withoutEmptyMaps(value); yamltree.IsMap(value) && len(value.Content) == 0 {
			value = nil
		}
		n = yamltree.With(n, key, value)
	}
	return n
}

// hasUsersPlacement reports whether a release has a patch of the user's own that names a placement field.
func hasUsersPlacement(release *gitops.Release) bool {
	setsPlacement := func(p *yaml.Node) bool { return !patch.IsOurs(p) && workload.NamesPlacement(yamltree.Text(p, "patch")) }
	return slices.ContainsFunc(release.PostRenderers.PatchLists(release.Node), func(list yamltree.Path) bool {
		return slices.ContainsFunc(yamltree.Items(list.In(release.Node)), setsPlacement)
	})
}
