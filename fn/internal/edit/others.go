package edit

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/workload"
)

// This file tells a run's own releases from the releases of the rest of its repository, which an edit must not change.
//
// The whole repository also has the run's own releases, but perhaps with more layers: a run that is given apps/prod is not given
// the Flux Kustomization that deploys apps/prod. So releases are compared by lineage. If the whole repository has no more releases
// of a lineage than the run has, they are the run's own.

func (e *Editor) readWholeRepository() error {
	whole, err := e.ofRun.repository.Whole()
	if err != nil {
		return fmt.Errorf("looking for the other users of the files to edit: %w", err)
	}
	e.ofAll = e.ofRun
	if whole != e.ofRun.repository {
		e.ofAll = newVariants(whole, e.ofRun.options)
	}
	return nil
}

// releasesOfOthers returns the releases of the whole repository that are not the run's own, as some texts build them.
func (e *Editor) releasesOfOthers(texts tree.Texts) []*gitops.Release {
	run, whole := e.ofRun.with(texts), e.ofAll.with(texts)
	inRun, inWhole := e.countByLineage(run), e.countByLineage(whole)
	layersInRun := map[string]bool{}
	for _, release := range run.releases {
		layersInRun[idOfLayers(layersOf(release))] = true
	}
	return slices.DeleteFunc(whole.Releases(), func(release *gitops.Release) bool {
		lineage := e.lineageOf(release)
		return layersInRun[idOfLayers(layersOf(release))] || inWhole[lineage] <= inRun[lineage]
	})
}

func (e *Editor) countByLineage(v *variant) map[string]int {
	counts := map[string]int{}
	for _, release := range v.releases {
		counts[e.lineageOf(release)]++
	}
	return counts
}

// reachesRender matches a patch that may change what a release renders, as against how often it is retried.
var reachesRender = regexp.MustCompile(`(?i)values|postRenderers|parameters|chart|source`)

// lineageOf identifies the layers that make a release a different release: its manifest, the patches that may change its
// render, and the overlays that are someone else's.
func (e *Editor) lineageOf(release *gitops.Release) string {
	layers := layersOf(release)
	lineage := []*layer{layers[0]}
	for _, l := range layers[1:] {
		changesRender := !l.Kind.IsNew() && reachesRender.MatchString(workload.Text(l.Node))
		if changesRender || e.isOverlayOfOthers(l, layers[0].File) {
			lineage = append(lineage, l)
		}
	}
	return idOfLayers(lineage)
}

// isOverlayOfOthers reports whether a layer stands for a kustomization that was not given, and is not beside the manifest.
func (e *Editor) isOverlayOfOthers(l *layer, manifestFile string) bool {
	isKustomization := l.Kind.IsNew() && len(l.Field) == 1 // a deployer's object has its patches deeper down
	return isKustomization && e.given[l.File] == nil && filepath.Dir(l.File) != filepath.Dir(manifestFile)
}

func idOfLayers(layers []*layer) string {
	ids := make([]string, len(layers))
	for i, l := range layers {
		ids[i] = l.id()
	}
	return strings.Join(ids, "\n")
}

// deployedBy names the root of a release, or else the last file that has it built.
func deployedBy(release *gitops.Release, display func(real string) string) string {
	return cmp.Or(release.Root, display(release.Layers[len(release.Layers)-1].File))
}
