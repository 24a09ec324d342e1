package values

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// A chart may have a key that it never names in full: a template passes on a whole map, or reads a map through `with`,
// `range` or a variable. Such keys are guessed, for the workloads that lack a key.

// A guess returns paths that may lead to keys of a workload.
type guess func(*target) [][]string

// guesses returns the guesses in the order to try.
func (s *solver) guesses() []guess {
	const inPodSpec, inPodTemplate, inWorkload = 1, 2, 4 // the steps of spec.template.spec.nodeSelector
	return []guess{
		s.namedPaths, s.guessesInLists, s.guessesInPassedMaps, s.guessesInComponents, s.guessesInOwnMaps,
		s.guessesInMergedMaps(inPodSpec), s.guessesInMergedMaps(inPodTemplate), s.guessesInMergedMaps(inWorkload),
	}
}

// namedPaths returns the paths that the values, the templates and the schema name. As a guess, it gives the keys in their
// affinity maps.
func (s *solver) namedPaths(*target) [][]string {
	return slices.Concat(pathsIn(s.inEffect), pathsWithItems(s.start), s.Chart.paths(s.inEffect))
}

// keysGuessedBy returns a guess's keys for the workloads that lack a key. A map comes before the keys in it.
func (s *solver) keysGuessedBy(guess guess) []*key {
	var all []*key
	for _, t := range s.targets {
		if len(t.missingFields()) > 0 {
			keys := keysOf(guess(t))
			all = slices.Concat(all, keys, t.keysInAffinityMaps(keys))
		}
	}
	return all
}

// keysInAffinityMaps returns, below each key of an affinity, a key for each other field that the workload's operator keeps in its
// affinity map. CloudNativePG has affinity.tolerations, and Percona has a pod's whole affinity in affinity.advanced.
func (t *target) keysInAffinityMaps(keys []*key) []*key {
	var inner []*key
	for _, path := range t.Fields {
		f := fieldOf(path.Last())
		holdsNodeAffinity := func(rule yamltree.Path) bool { return slices.Equal(rule.Parent(), path.Key("nodeAffinity")) }
		switch {
		case path.Parent().Last() != string(affinity):
			continue
		case slices.ContainsFunc(t.NodeRules, holdsNodeAffinity):
			f = affinity
		case f == noField || f == affinity: // the map's own key sets its nodeAffinity
			continue
		}
		for _, k := range keys {
			if k.field == affinity && !k.isNodeAffinity() {
				inner = append(inner, &key{path: append(slices.Clip(k.path), path.Last()), field: f})
			}
		}
	}
	return inner
}

// rendersForGuesses bounds each kind of guess, since a strict schema refuses every guess.
const rendersForGuesses = 7

// missingFields returns the fields that the workload's best goal changes, and that have no key, or only keys that are
// shared with a workload that keeps the field.
func (t *target) missingFields() []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		keeps := func(t *target) bool { return isSameField(f, t.start, t.goals[0].Placement) }
		serves := func(k *key) bool { return k.field == f && !slices.ContainsFunc(k.reaches, keeps) }
		return keeps(t) || slices.ContainsFunc(t.keys, serves)
	})
}

// mapsInEffect returns the path of each map that a key could be added to.
func (s *solver) mapsInEffect() [][]string {
	return slices.DeleteFunc(pathsWithItems(s.inEffect), func(path []string) bool {
		return !yamltree.IsMap(get(s.inEffect, path)) || slices.ContainsFunc(path, isNamedLikeField)
	})
}

// guessesInLists returns the keys in the lists that the user's file does not have. They come late, since the file must
// repeat the whole list, and then hides its changes at each upgrade.
func (s *solver) guessesInLists(*target) [][]string {
	return pathsWithItems(s.inEffect)
}

// guessesInPassedMaps returns the path of each field in each map whose keys are all in a map above that field.
func (s *solver) guessesInPassedMaps(t *target) [][]string {
	var paths [][]string
	for _, parent := range s.mapsInEffect() {
		for _, field := range t.Fields {
			steps := field.Keys()
			for depth := 1; depth < len(steps); depth++ {
				if isPassedInto(get(s.inEffect, parent), yamltree.Get(t.object, steps[:depth]...)) {
					paths = append(paths, slices.Concat(parent, steps[depth:]))
				}
			}
		}
	}
	return paths
}

func isPassedInto(values, rendered *yaml.Node) bool {
	found := false
	for name, value := range yamltree.Entries(values) {
		switch {
		case yamltree.Get(rendered, name) != nil:
			found = true
		case !yamltree.IsHollow(value):
			return false
		}
	}
	return found
}

// mergedName matches the names of maps that a chart may lay over a part of a workload, such as extraPodSpec and merge.
var mergedName = pattern.Lazy(`(merge|spec|template|override|patch)e?s?$|podspec`)

// guessesInMergedMaps returns a guess: the last steps of each field's path, in each map with such a name.
func (s *solver) guessesInMergedMaps(lastSteps int) guess {
	return func(t *target) [][]string {
		var paths [][]string
		for _, parent := range s.mapsInEffect() {
			if !mergedName().MatchString(plain(parent[len(parent)-1])) {
				continue
			}
			for _, field := range t.Fields {
				if steps := field.Keys(); lastSteps <= len(steps) {
					paths = append(paths, slices.Concat(parent, steps[len(steps)-lastSteps:]))
				}
			}
		}
		return paths
	}
}

// guessesInOwnMaps returns the path of each field below a custom resource's spec, in each of the user's maps that holds
// a setting.
func (s *solver) guessesInOwnMaps(t *target) [][]string {
	if strings.HasSuffix(t.Path, "template.spec") || t.Kind == "Pod" {
		return nil
	}
	var paths [][]string
	for _, path := range pathsIn(s.Own) {
		parent := path[:len(path)-1]
		if len(parent) == 0 || yamltree.IsMap(yamltree.Get(s.Own, path...)) {
			continue
		}
		for _, field := range t.Fields {
			paths = append(paths, slices.Concat(parent, field.Keys()[1:]))
		}
	}
	return paths
}

// guessesInComponents returns the path of each field that a template reads from some map, in each map that seems to be a
// workload's settings.
func (s *solver) guessesInComponents(t *target) [][]string {
	var paths [][]string
	for _, f := range t.missingFields() {
		if !s.Chart.readsIndirectly(f) {
			continue
		}
		for _, parent := range s.mapsInEffect() {
			isOwnItem := isIndex(parent[len(parent)-1]) && get(s.start, parent) != nil
			if isOwnItem || slices.ContainsFunc(yamltree.Keys(get(s.inEffect, parent)), isWorkloadSetting) {
				paths = append(paths, append(slices.Clip(parent), string(f)))
			}
		}
	}
	return paths
}

func isWorkloadSetting(name string) bool {
	return isNamedLikeField(name) || slices.Contains([]string{"image", "replicas", "replicaCount", "resources"}, name)
}
