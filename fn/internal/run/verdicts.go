package run

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/profile"
	"placement.fn/set-placement/transformers/rewrite"
)

// This file pairs each destination with its settings, and places its bundle for a verdict.

// An assignment is one destination of a repository, with its settings.
type assignment struct {
	*gitops.Destination
	settings  check.Destination // with the name that messages use, and without a bundle
	isMatched bool              // else the settings change nothing, and have no cluster
}

// assignments are all the destinations of a run.
type assignments []assignment

// assign gives each destination its settings. It fails if a deployer's destination has workloads and no settings.
func (f *fleet) assign(all deployments) (assignments, error) {
	lookOnly, err := transformers.Settings{Profile: profile.None}.Compile()
	errs := make([]error, len(all))
	assigned := make(assignments, len(all))
	hasNames := !f.isUniform() || len(all) > 2 || len(all) == 2 && err == nil && hasWorkloads(all[1], lookOnly.Stage())
	parallel.Each(lists.Indexes(all), func(i int) {
		a := assignment{Destination: all[i]}
		a.settings, a.isMatched, errs[i] = f.settingsOf(a.Destination)
		if !a.isMatched {
			a.settings = lookOnly
			if a.deploysWorkloads() {
				errs[i] = f.errUnmatched(a.Destination)
			}
		}
		if hasNames {
			a.settings.Name = a.Name
		}
		assigned[i] = a
	})
	return assigned, joinDistinct(append(errs, err))
}

// hasWorkloads takes each release to have workloads.
func hasWorkloads(d *gitops.Destination, stage *rewrite.Stage) bool {
	isManifest := func(f *tree.File) bool { return f.Kind == "" && holdsWorkload(stage, f) }
	return len(d.Releases) > 0 || countWorkloads(stage, manifest.NodesOf(d.Objects)) > 0 || slices.ContainsFunc(d.Files, isManifest)
}

// deploysWorkloads takes a release that was not rendered to have workloads.
func (a assignment) deploysWorkloads() bool {
	isDeployed := func(r *gitops.Release) bool { return r.IsDeployed() && (r.Obstacle != nil || !r.IsRendered()) }
	return slices.ContainsFunc(a.Releases, isDeployed) || countWorkloads(a.settings.Stage(), a.DeployedNodes()) > 0
}

// matched returns the destinations that have settings.
func (all assignments) matched() assignments {
	return lists.Keep(all, func(a assignment) bool { return a.isMatched })
}

// deployments returns the destinations without their settings.
func (all assignments) deployments() deployments {
	return lists.Map(all, func(a assignment) *gitops.Destination { return a.Destination })
}

// gate fails a run on the warnings of each destination whose settings are strict.
func (all assignments) gate() finding.Gate {
	var gate finding.Gate
	for _, a := range all.matched() {
		if a.settings.IsStrict {
			gate.Strict = true
		} else {
			gate.LenientBundles = append(gate.LenientBundles, a.settings.Name)
		}
	}
	return gate
}

// asRewritten places each bundle with its settings, whoever applies it.
func (all assignments) asRewritten() ([]check.Destination, error) {
	return all.placed(func(p *plan.Plan) *plan.Plan { return p })
}

// asDeployed leaves what a deployer applies as it is committed.
func (all assignments) asDeployed() ([]check.Destination, error) {
	return all.placed((*plan.Plan).WithoutChanges)
}

// placed takes the plan for what a deployer applies. With an error, the destinations lack the objects that it names.
func (all assignments) placed(forDeployed func(*plan.Plan) *plan.Plan) ([]check.Destination, error) {
	type placed struct {
		check.Destination
		err error
	}
	outcomes := parallel.Map(all, func(a assignment) (d placed) {
		d.Destination = a.settings
		d.Bundle, d.err = placeBundle(a.settings, forDeployed(a.settings.Plan), a.Destination)
		switch own := a.Settings; {
		case !a.isMatched:
			d.IsUnmatched = len(d.Bundle.Moves)+len(a.Releases) > 0
			d.Bundle = &bundle.Bundle{PassedOver: d.Bundle.PassedOver, OnlyChecked: true, Result: rewrite.Result{Gaps: a.gapsToTell(d.Bundle)}}
		case own != nil && d.Real() == nil && (own.Real() != nil || len(d.Clusters) == 0):
			d.Clusters = own.Clusters
		}
		return d
	})
	destinations := lists.Map(outcomes, func(p placed) check.Destination { return p.Destination })
	shareEqualClusters(destinations)
	return destinations, errors.Join(lists.Map(outcomes, func(p placed) error { return p.err })...)
}

// gapsToTell returns what was not followed in a destination without settings, if a deployer is there: that may deploy elsewhere.
func (a assignment) gapsToTell(b *bundle.Bundle) []*rewrite.Gap {
	return lists.Keep(b.Gaps, func(g *rewrite.Gap) bool { return a.DeploysFolders && a.IsDeployersKind(g.Kind) })
}

// shareEqualClusters gives one cluster to the destinations whose real clusters are equal.
func shareEqualClusters(destinations []check.Destination) {
	var known []*cluster.Cluster
	for i, d := range destinations {
		own := d.Real()
		if own == nil {
			continue
		}
		if j := slices.IndexFunc(known, func(c *cluster.Cluster) bool { return c == own || reflect.DeepEqual(c, own) }); j >= 0 {
			destinations[i].Clusters = known[j : j+1]
		} else {
			known = append(known, own)
		}
	}
}

// counted returns the destinations whose sources a run accounts for: all but the bundles that have neither settings nor a deployer.
func (all assignments) counted() assignments {
	return lists.Keep(all, func(a assignment) bool { return a.isMatched || a.DeploysFolders })
}

// notBuilt returns a problem for each thing that the builds have left out. It is accepted if all its destinations accept it.
func (all assignments) notBuilt() []problem.Problem {
	var problems []problem.Problem
	indexes := map[string]int{}
	for _, a := range all.counted() {
		for _, u := range a.Unreached {
			p := diagnose.NotBuilt(a.settings.Plan.Accept, u.File, u.Line, u.What, u.Remedy)
			key := fmt.Sprint(u)
			i, isSeen := indexes[key]
			if !isSeen {
				indexes[key] = len(problems)
				problems = append(problems, p)
				continue
			}
			problems[i].Extent.Count++
			if p.Severity != finding.Info {
				problems[i].Severity = p.Severity
			}
		}
	}
	return problems
}

// unplaced returns a problem for the workloads that a deployer applies, and that the settings would still change.
func (all assignments) unplaced() []problem.Problem {
	return slices.Concat(parallel.Map(all, func(a assignment) []problem.Problem { return unplacedIn(a.Destination, a.settings) })...)
}

// idleSettings returns a problem for each SetPlacement that is for no destination.
func (f *fleet) idleSettings(all deployments) []problem.Problem {
	isUsed := map[*member]bool{}
	for _, b := range all {
		isUsed[f.memberFor(b.Names)] = true
	}
	idle := lists.Keep(f.members, func(m *member) bool { return !isUsed[m] && len(m.Target.Match) > 0 })
	return lists.Map(idle, func(m *member) problem.Problem {
		return diagnose.IdleSettings(m.Settings.Accept, m.Name, f.config.name, m.Line)
	})
}

// conflictingNodes returns a problem for each destination that is judged on the nodes of one of several SetPlacements in its builds.
func (all assignments) conflictingNodes() []problem.Problem {
	var problems []problem.Problem
	for _, a := range all.matched() {
		if a.settings.Real() != nil || a.Settings == nil || a.Settings.Real() == nil {
			continue
		}
		for _, other := range a.Transformers {
			if real := other.Real(); real != nil && !reflect.DeepEqual(real.Nodes, a.Settings.Real().Nodes) {
				problems = append(problems, diagnose.OtherNodes(a.settings.Plan.Accept, other.File, other.Line))
			}
		}
	}
	return problems
}
