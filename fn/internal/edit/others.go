package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/workload"
)

// This file tells a run's own sources from the sources of the rest of its repository, which an edit must not change.
//
// The whole repository also has the run's own sources, but perhaps with more layers: a run that is given apps/prod is not given
// the Flux Kustomization that deploys apps/prod. So sources are compared by lineage. If the whole repository has no more sources
// of a lineage than the run has, they are the run's own.

func (e *Editor) readWholeRepository() error {
	if e.ofAll != nil {
		return nil
	}
	whole, err := e.ofRun.repository.Whole()
	if err != nil {
		return fmt.Errorf("looking for the other users of the files to edit: %w", err)
	}
	e.ofAll = e.ofRun
	if whole != e.ofRun.repository {
		e.ofAll = newVariants(whole, e.ofRun.options, e.ofRun.charts.withoutPulling())
	}
	return nil
}

// sourcesOfOthers returns the sources of the whole repository that are not the run's own, as some texts build them.
func (e *Editor) sourcesOfOthers(texts tree.Texts) []*Source {
	if e.ofAll == e.ofRun {
		return nil
	}
	run, whole := e.ofRun.with(texts), e.ofAll.with(texts)
	inRun, inWhole := e.countByLineage(run), e.countByLineage(whole)
	layersInRun := map[string]int{}
	for _, s := range run.sources {
		layersInRun[idOfLayers(s.layers)]++
	}
	return lists.Keep(whole.sources, func(s *Source) bool {
		layers, lineage := idOfLayers(s.layers), e.lineageOf(s)
		layersInRun[layers]-- // two destinations may deploy the very same layers
		return layersInRun[layers] < 0 && inWhole[lineage] > inRun[lineage]
	})
}

func (e *Editor) countByLineage(v *variant) map[string]int {
	counts := map[string]int{}
	for _, s := range v.sources {
		counts[e.lineageOf(s)]++
	}
	return counts
}

// reachesRender matches a patch that may change what a release renders, as against how often it is retried.
var reachesRender = pattern.Lazy(`(?i)values|postRenderers|parameters|chart|source`)

// lineageOf identifies the layers that make a source a different source: its manifest, the patches that may change its
// render or its placement, and the overlays that are someone else's.
func (e *Editor) lineageOf(s *Source) string {
	lineage := []*layer{s.layers[0]}
	for _, l := range s.layers[1:] {
		matters := workload.NamesPlacement
		if s.Release != nil {
			matters = reachesRender().MatchString
		}
		if !l.Kind.IsNew() && matters(workload.Text(l.Node)) || e.isOverlayOfOthers(l, s.layers[0].File) {
			lineage = append(lineage, l)
		}
	}
	return idOfLayers(lineage)
}

// isOverlayOfOthers reports whether a layer stands for a kustomization that was not given, and is not beside the manifest.
func (e *Editor) isOverlayOfOthers(l *layer, manifestFile string) bool {
	return l.isInKustomization() && e.given[l.File] == nil && filepath.Dir(l.File) != filepath.Dir(manifestFile)
}

func idOfLayers(layers []*layer) string {
	ids := make([]string, len(layers))
	for i, l := range layers {
		ids[i] = l.id()
	}
	return strings.Join(ids, "\n")
}

// deployedBy names the root of a source, or else its destination, or else the last file that has it built.
func deployedBy(s *Source, display func(real string) string) string {
	return cmp.Or(s.Destination.Root, s.Destination.Name, display(s.layers[len(s.layers)-1].File))
}
