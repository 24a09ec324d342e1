package edit

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/values"
	"placement.fn/set-placement/transformers/workload"
)

// An Update is what a release or a manifest is to be built as. Of a release, only the values and post-renderers may differ.
type Update struct {
	*Source            // as its author wrote it. For a release, that is the file or the object that is to take the values
	Wanted  *yaml.Node // nil to keep it as its files have it now

	// FindValues sets these fields of a release.
	Answer        *values.Answer // nil if the release has an obstacle
	PatchProblems []patch.Problem
	Nested        []UnreachedObject // what its chart renders that deploys more, and was not followed

	// Rewrite sets these fields of a manifest.
	Result *rewrite.Result // nil if it has no pods
	stage  *rewrite.Stage
	fields []yamltree.Path // where its placement is, or would be

	// The editor sets these fields.
	Entry           *Update   // of helmCharts, that renders the manifest; may be nil
	IsPending       bool      // the files do not give what is wanted yet
	isSettled       bool      // no source of its manifest is pending
	main            *Source   // the release's or the manifest's own object
	alternatives    []*Source // the other places that may take a release's values
	needsOperations bool      // other edits of the manifest were not built as wanted
	firmRefusal     refusal   // that no other choice of layers lifts
	refusal         refusal
}

// Refused says why the editor has not written the update, or returns nil.
func (u *Update) Refused() *manifest.Unreached {
	if u.refusal == (refusal{}) {
		return nil
	}
	name := u.String()
	if u.Destination.Name != "" {
		name += " in " + u.Destination.Name
	}
	return new(u.refusalForItsKind().of(u.Origin, name))
}

// refusalForItsKind words the update's refusal for a manifest, or for a release that a template or a chart makes.
func (u *Update) refusalForItsKind() refusal {
	why := u.refusal
	switch {
	case u.Release == nil:
		forManifest := map[refusal]refusal{shared: sharedManifest, appendedTo: sharedManifest, overridden: overriddenManifest, harmful: harmfulManifest}
		return cmp.Or(forManifest[why], why)
	case why == shared && isMadeByOthers(u.main):
		return sharedTemplate
	}
	return why
}

// IsInflated reports whether the update is for an entry of helmCharts, or for a manifest that such an entry renders.
func (u *Update) IsInflated() bool {
	return u.main.isInflation || u.Entry != nil
}

// files returns the real paths of all the files that the update may concern.
func (u *Update) files() []string {
	return slices.Concat(lists.Map(u.main.withValuesFiles(), (*Source).files)...)
}

// manifestFile returns the file that has the update's manifest, or its entry of helmCharts.
func (u *Update) manifestFile() string {
	return cmp.Or(u.inflatedBy, u.main).layers[0].File
}

// wantedOf returns what one of the update's sources is to be. A place that does not take the values is to be as its author wrote it.
func (u *Update) wantedOf(s *Source) *yaml.Node {
	if s == u.Source {
		return u.Wanted
	}
	return s.node
}

// isMetIn reports whether a variant has all that is wanted.
func (u *Update) isMetIn(v *variant) bool {
	return !slices.ContainsFunc(u.main.withValuesFiles(), func(s *Source) bool {
		switch built := v.byKey[s.key]; {
		case built == nil:
			return true
		case s.Release == nil:
			return !u.isManifestMetBy(built)
		default:
			return !hasValuesOf(built.Release, u.wantedOf(s))
		}
	})
}

// isKept reports whether the source is to stay as its files have it now.
func (u *Update) isKept() bool {
	return u.Wanted == nil || u.refusal != refusal{}
}

// hasValuesOf reports whether a build of a release has the values and patches of a wanted node. The order of a list does not count, since the user may
// have added an item by hand, unless it is the order of post-renderers that set placement.
func hasValuesOf(built *gitops.Release, node *yaml.Node) bool {
	if built.ValuesAt == nil { // it is sealed
		return true
	}
	wanted := gitops.Release{Object: manifest.Object{Node: node}}
	wanted.TakeValuesAt(built.ValuesAt, built.IsText)
	if hasValues := values.SameButForOrder(withoutEmptyMaps(built.Values), withoutEmptyMaps(wanted.Values)); !hasValues || built.PostRenderers == nil {
		return hasValues
	}
	has, wants := built.PostRenderers.At.In(built.Node), built.PostRenderers.At.In(node)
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
