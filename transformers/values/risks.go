package values

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// Risks are the ways in which new values may do more than was meant, now or after an upgrade.
type Risks struct {
	SideEffects []string // the objects that change in more than placement
	Nulls       []string // the keys that are now null, to delete a default
	WrittenBack []string // the keys that now spell out what the chart, or a template in the key, had made by itself
	Repeated    []string // the lists of the chart that had to be copied to set a key in an item
	Hidden      []HiddenLists
}

// HiddenLists are new lists that replace the lists of a weaker source, or may if the source cannot be seen.
type HiddenLists struct {
	Source
	Keys []string
}

// risksOf leaves the side effects out, since they take a render.
func (s *solver) risksOf(own *yaml.Node) Risks {
	var (
		risks    Risks
		newLists [][]string
	)
	before := coalesce(s.lower, s.Own)
	for _, path := range pathsIn(own) {
		value := yamltree.Get(own, path...)
		old := yamltree.Get(before, path...)
		isPodRule := slices.Contains([]string{"podAffinity", "podAntiAffinity"}, path[len(path)-1])
		switch {
		case isTemplate(old) && !isTemplate(value) && yamltree.Text(value) != "":
			risks.WrittenBack = append(risks.WrittenBack, nameOf(path))
		case yamltree.Get(s.Own, path...) != nil:
		case yamltree.IsNull(value):
			risks.Nulls = append(risks.Nulls, nameOf(path))
		case isPodRule && old == nil:
			risks.WrittenBack = append(risks.WrittenBack, nameOf(path))
		case yamltree.IsList(value) && !slices.ContainsFunc(path, isNamedLikeField):
			risks.Repeated = append(risks.Repeated, nameOf(path))
		}
		isList := yamltree.IsList(value) || yamltree.Text(value) != "" && isNamedLikeField(path[len(path)-1])
		if isList && yamltree.Get(s.Own, path...) == nil {
			newLists = append(newLists, path)
		}
	}
	risks.Hidden = hiddenBy(newLists, s.Sources)
	return risks
}

func hiddenBy(newLists [][]string, sources []Source) []HiddenLists {
	var all []HiddenLists
	for _, source := range sources {
		hidden := HiddenLists{Source: source}
		for _, path := range newLists {
			if source.Values == nil || !yamltree.IsHollow(yamltree.Get(source.Values, path...)) {
				hidden.Keys = append(hidden.Keys, nameOf(path))
			}
		}
		if len(hidden.Keys) > 0 {
			all = append(all, hidden)
		}
	}
	return all
}

func nameOf(path []string) string {
	return (&key{path: path}).String()
}
