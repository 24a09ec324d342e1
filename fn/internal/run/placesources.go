package run

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/edit"
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// This file gives each source of a repository its settings, and works out what the manifests are to be.

// A source is the update of one release or manifest, with its settings.
type source struct {
	*edit.Update
	target   check.Destination // the settings of its destination
	settings plan.Match        // the rules that target its own object
	inflated []*source         // what an entry of helmCharts renders
}

// chooseSources has each update stay as it is that the run is not for, or that the settings skip.
func (e *repositoryEdit) chooseSources() {
	targets := map[*gitops.Destination]check.Destination{}
	for _, a := range e.all.matched() {
		targets[a.Destination] = a.settings
	}
	e.updates = e.editor.Updates()
	byUpdate := map[*edit.Update]*source{}
	for _, u := range e.updates {
		target, isMatched := targets[u.Destination]
		if !isMatched || e.scope == edit.Releases && u.Release == nil && u.Entry == nil {
			u.Wanted = nil
			continue
		}
		s := &source{Update: u, target: target, settings: settingsFor(target.Plan, u.Node)}
		if entry := byUpdate[u.Entry]; entry != nil {
			entry.inflated = append(entry.inflated, s)
			s.settings.Skip = s.settings.Skip || entry.settings.Skip
		}
		if s.settings.Skip {
			u.Wanted = nil
		}
		byUpdate[u] = s
		e.sources = append(e.sources, s)
	}
}

// settingsFor returns the rules that target an object as a whole.
func settingsFor(p *plan.Plan, node *yaml.Node) plan.Match {
	object, err := workload.ReadObject(node)
	if err != nil {
		return plan.Match{Accept: p.Accept}
	}
	return p.Match(object, "", false)
}

func (e *repositoryEdit) sourcesByDestination() map[*gitops.Destination][]*source {
	sources := map[*gitops.Destination][]*source{}
	for _, s := range e.sources {
		sources[s.Destination] = append(sources[s.Destination], s)
	}
	return sources
}

// rewriteManifests has each manifest want its rewrite. It returns the bundle of each destination's manifests, if the run is for them.
func (e *repositoryEdit) rewriteManifests() (map[*gitops.Destination]*bundle.Bundle, error) {
	type rewritten struct {
		*bundle.Bundle
		err error
	}
	sources, matched := e.sourcesByDestination(), e.all.matched()
	results := parallel.Map(matched, func(a assignment) (r rewritten) {
		settings := a.settings
		settings.Plan = stageForValues(settings).Plan
		stage := stageFor(settings, a.Files, manifest.NodesOf(a.Objects))
		for _, s := range lists.Keep(sources[a.Destination], func(s *source) bool { return s.Release == nil }) {
			r.err = errors.Join(r.err, s.Rewrite(stage))
		}
		if e.scope == edit.Everything { // which tells of each error that counts
			r.Bundle, r.err = placeBundle(settings, settings.Plan, withoutReleases(a.Destination, sources[a.Destination]))
		}
		return r
	})
	bundles := map[*gitops.Destination]*bundle.Bundle{}
	for i, a := range matched {
		bundles[a.Destination] = results[i].Bundle
	}
	return bundles, joinDistinct(lists.Map(results, func(r rewritten) error { return r.err }))
}

// withoutReleases returns a destination without what its releases and its helmCharts render.
func withoutReleases(d *gitops.Destination, sources []*source) *gitops.Destination {
	isInflated := map[manifest.Origin]bool{}
	for _, s := range sources {
		isInflated[s.Origin] = s.Entry != nil
	}
	plain := *d
	plain.Objects = slices.DeleteFunc(d.Manifests(), func(o manifest.Object) bool { return isInflated[o.Origin] && kustomize.MayBePlaced(o) })
	return &plain
}

// leaveOutRefused takes the workloads that could not be edited from the bundle of some manifests.
func leaveOutRefused(b *bundle.Bundle, sources []*source) {
	isRefused := map[rewrite.Source]bool{}
	for _, s := range sources {
		if s.Result != nil && s.Refused() != nil {
			for _, m := range s.Result.Moves {
				isRefused[m.Source] = true
			}
		}
	}
	isOfRefused := func(m *rewrite.Move) bool { return isRefused[m.Source] }
	b.Moves = slices.DeleteFunc(b.Moves, isOfRefused)
	b.Workloads = slices.DeleteFunc(b.Workloads, isOfRefused)
}

// plainWorkloads counts the workloads that are in no release.
func plainWorkloads(a assignment, sources []*source) int {
	objects := manifest.NodesOf(withoutReleases(a.Destination, sources).Objects)
	for _, f := range a.Files {
		if f.Kind == "" {
			found, _ := f.VisitedObjects() // a broken file that holds no release is no matter for values
			objects = append(objects, found...)
		}
	}
	return countWorkloads(stageForValues(a.settings), objects)
}
