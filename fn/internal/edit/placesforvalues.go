package edit

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// This file chooses the file or the field that takes a release's values.

// placesForValues returns a release and some of its files of values, in the order in which they are tried: the place that
// has our values already, and then the strongest first. A field that the author has not used comes last, and so does a template.
// Only after that is a missing file created.
func (e *Editor) placesForValues(release *Source) []*Source {
	var stronger, weaker, missing []*Source
	for _, file := range slices.Backward(release.valuesFiles) {
		switch {
		case !e.mayTakeValues(file, release):
		case file.isMissing || e.originals[file.valuesFile.Path].IsAbsent:
			missing = append(missing, file)
		case release.Release.Overrules(file.valuesFile):
			stronger = append(stronger, file)
		default:
			weaker = append(weaker, file)
		}
	}
	places := slices.Concat(stronger, []*Source{release}, weaker)
	if len(weaker) > 0 && (len(release.Release.Values.Content) == 0 || isMadeByOthers(release)) {
		places = slices.Concat(stronger, weaker, []*Source{release})
	}
	places = append(places, missing...)
	isUnedited := func(s *Source) bool { return !e.isEdited(s) }
	return slices.Concat(lists.Keep(places, e.isEdited), lists.Keep(places, isUnedited))
}

// allowNewFiles lets the editor create each YAML file of values that a release would read.
func (e *Editor) allowNewFiles() {
	repository := e.ofRun.repository
	for _, s := range e.now.sources {
		path := s.valuesFile.Path
		isForValues := slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(path)) && filepath.Base(path) != "Chart.yaml" && !kustomization.IsFile(path)
		if !s.isMissing || !isForValues || isExcluded(repository, path) {
			continue
		}
		if file := repository.NewFile(path); file != nil {
			e.editable[path] = file
		}
	}
}

// isMadeByOthers reports whether a generator or a chart makes a release.
func isMadeByOthers(release *Source) bool {
	return !release.isInflation && (release.layers[0].Below != nil || release.layers[0].File == "")
}

func (e *Editor) mayTakeValues(file, release *Source) bool {
	path := file.valuesFile.Path
	switch {
	case e.editable[path] == nil || e.whyNoNewEdit(path) != refusal{}:
		return false
	case workload.NamesPlacement(workload.Text(file.Release.StrongerValues())):
		return false
	case release.Release.PostRenderers != nil && release.layers[0].File != "": // its values belong beside its patches
		return false
	case !file.valuesFile.IsChartsOwn():
		return true
	}
	dir := filepath.Dir(path)
	return !release.isInflation && (isMadeByOthers(release) || e.isUmbrella(dir)) && !e.isDependency(dir)
}

// isUmbrella reports whether a chart is there to give other charts their values.
func (e *Editor) isUmbrella(dir string) bool {
	return len(e.dependenciesOf(dir)) > 0
}

// isDependency reports whether another chart takes in a chart, with its values.
func (e *Editor) isDependency(dir string) bool {
	if e.dependencies == nil {
		e.dependencies = map[string]bool{}
		for _, path := range e.now.Builder.PathsBelow(e.now.Builder.Root) {
			if filepath.Base(path) != "Chart.yaml" {
				continue
			}
			for _, subchart := range e.subchartsOf(filepath.Dir(path)) {
				e.dependencies[tree.RealPath(subchart)] = true
			}
		}
	}
	return e.dependencies[dir]
}

// subchartsOf returns the paths that a chart takes other charts from. They may be links.
func (e *Editor) subchartsOf(dir string) []string {
	entries, _ := e.now.Builder.ReadDir(filepath.Join(dir, "charts")) // most charts have no such folder
	paths := lists.Map(entries, func(entry fs.DirEntry) string { return filepath.Join(dir, "charts", entry.Name()) })
	for _, dependency := range e.dependenciesOf(dir) {
		if relative, isLocal := strings.CutPrefix(yamltree.Text(dependency, "repository"), "file://"); isLocal {
			paths = append(paths, filepath.Join(dir, relative))
		}
	}
	return paths
}

func (e *Editor) dependenciesOf(dir string) []*yaml.Node {
	var all []*yaml.Node
	for _, name := range []string{"Chart.yaml", "requirements.yaml"} {
		documents, _ := stream.Cut(e.textNow(filepath.Join(dir, name)), 1).Objects() // opening the chart tells of an error
		all = append(all, yamltree.Items(yamltree.Get(cmp.Or(documents...), "dependencies"))...)
	}
	return all
}

// takeNextPlace starts the update again with the first of its alternatives.
func (u *Update) takeNextPlace() {
	*u = Update{Source: u.alternatives[0], Wanted: u.alternatives[0].node, main: u.main, alternatives: u.alternatives[1:], firmRefusal: u.firmRefusal}
}

// yieldToPatches leaves the values of a refused entry of helmCharts as its author wrote them, so that what it renders gets patches.
// It reports whether it has done so.
func (u *Update) yieldToPatches() bool {
	if !u.main.isInflation || u.refusal == (refusal{}) || u.Answer == nil {
		return false
	}
	*u = Update{Source: u.main, Wanted: u.main.node, main: u.main}
	return true
}
