package run

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/deployers"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// This file expands an input into its destinations.

// deployments are what an input deploys to each cluster.
type deployments []*gitops.Destination

// expand builds the input's repository, and renders its releases. With no directory among its paths, its files are one
// bundle as they are. If only some builds or renders fail, it returns the rest with their errors.
func (in *input) expand(env Env) (deployments, error) {
	if !in.hasDirectory() {
		return deployments{{Files: in.files}}, nil
	}
	options, err := in.buildOptions(env)
	if err != nil {
		return nil, err
	}
	progress := env.progress()
	defer progress.erase()
	return gitops.Expand(tree.RepositoryOf(in.files), options, progress.counting("Rendering releases"))
}

func (in *input) buildOptions(env Env) (gitops.Options, error) {
	options := gitops.Options{
		Deployers: deployers.All(in.fleet.clusters()...), Fleet: in.fleet, Charts: in.Charts, Remotes: in.tools.remotes,
		Scope: env.scope(), Workers: in.tools.workers, Renders: in.tools.charts, WorkingTree: in.tools.workingTree, Compile: in.compileTransformer,
	}
	if err := tree.CheckFolder(in.Charts); in.Charts != "" && err != nil {
		return options, fmt.Errorf("--charts: %s: %w", in.Charts, err)
	}
	if in.fleet.isUniform() {
		_, err := in.fleet.members[0].server()
		return options, err
	}
	return options, nil
}

// compileTransformer gives a kustomization's own SetPlacement the run's cluster, unless it has nodes.
func (in *input) compileTransformer(file string, object *yaml.Node) (check.Destination, error) {
	var loader config.Loader
	loader.Object(file, object)
	if m := in.fleet.memberFor(in.namesAround(file)); m != nil && len(loader.Settings.Nodes) == 0 {
		loader.Settings.Nodes = m.Settings.Nodes
		loader.Settings.Cluster = m.withCluster().Settings.Cluster
	}
	return loader.Destination()
}

// namesAround returns the folders that hold a file, as `match` would name them.
func (in *input) namesAround(file string) []string {
	var names []string
	below, _ := filepath.Rel(in.fleet.config.tree.Root, tree.RealPath(file)) // without a config there is nothing to match
	for dir := filepath.Dir(below); filepath.IsLocal(dir) && dir != "."; dir = filepath.Dir(dir) {
		names = append(names, filepath.ToSlash(dir))
	}
	return names
}

// unplacedIn returns a problem for the workloads that a deployer applies, and that the settings would still change.
func unplacedIn(b *gitops.Destination, d check.Destination) []problem.Problem {
	if d.Plan.OnlyLooks() {
		return nil
	}
	stage := stageFor(d, b.Files, manifest.NodesOf(b.Objects))
	inputs := parallel.Map(lists.Keep(b.Objects, b.IsDeployed), func(o manifest.Object) bundle.Input {
		_, result, _ := stage.Object(o.Node) // placeBundle tells of an error
		return bundle.Input{File: o.File, Results: []*rewrite.Result{result}}
	})
	moves := bundle.New(inputs...).Moves
	for _, m := range moves {
		m.Bundle = d.Name
	}
	return diagnose.Unplaced(moves)
}

var (
	templateSigns = pattern.Lazy(`\{[{%]`)
	deployerSigns = pattern.Lazy(`fluxcd\.io/|argoproj\.io/|helm\.cattle\.io/`)
)

// placeLooseFiles passes over a broken file in a directory if it is a template, or if the repository has a deployer and the file cannot be for that.
func placeLooseFiles(stage *rewrite.Stage, b *gitops.Destination) ([]bundle.Input, error) {
	inputs := lists.Map(b.Broken, func(file string) bundle.Input { return bundle.Input{File: file, PassedOver: bundle.Broken} })
	var errs []error
	for _, f := range b.Files {
		if f.Kind == "" && f.IsInListedChart() {
			inputs = append(inputs, bundle.Input{File: f.Path, PassedOver: bundle.Templates})
			continue
		}
		placed, _, err := placeFiles(stage, []*tree.File{f})
		switch {
		case err == nil:
			inputs = append(inputs, placed...)
		case f.Root != "" && templateSigns().Match(f.Text()):
			inputs = append(inputs, bundle.Input{File: f.Path, PassedOver: bundle.OtherTemplates})
		case f.Root != "" && b.HasDeployer && !deployerSigns().Match(f.Text()):
			inputs = append(inputs, bundle.Input{File: f.Path, PassedOver: bundle.Broken})
		default:
			errs = append(errs, err)
		}
	}
	return inputs, errors.Join(errs...)
}

func placeBundle(d check.Destination, ofDeployed *plan.Plan, b *gitops.Destination) (*bundle.Bundle, error) {
	stage := stageFor(d, b.Files, manifest.NodesOf(b.Objects))
	asDeployed := *stage
	asDeployed.Plan = ofDeployed
	inputs, err := placeLooseFiles(stage, b)
	errs := []error{err}
	type outcome struct {
		result *rewrite.Result
		err    error
	}
	outcomes := parallel.Map(b.Objects, func(o manifest.Object) outcome {
		place := stage.Object
		if b.IsDeployed(o) {
			place = asDeployed.Object
		}
		_, result, err := place(o.Node)
		return outcome{result, err}
	})
	for i, o := range b.Objects {
		result, err := outcomes[i].result, outcomes[i].err
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: in what is built from line %d: %w", o.File, o.Line, err))
			continue
		}
		for _, own := range b.PlansOf(o) {
			result.AlsoAccept(o.Node, own)
		}
		repeat := stage.RepeatOf(func() ([]*yaml.Node, error) { return []*yaml.Node{o.Node}, nil })
		inputs = append(inputs, bundle.Input{File: o.File, Results: []*rewrite.Result{result}, Repeat: repeat})
	}
	placed := bundle.New(inputs...)
	placed.OnlyChecked = true
	for _, m := range placed.Moves {
		m.Bundle = d.Name
	}
	for _, g := range placed.Gaps {
		g.Bundle = d.Name
	}
	placed.Gaps = slices.DeleteFunc(placed.Gaps, func(g *rewrite.Gap) bool {
		return (g.Why == rewrite.Rendered || g.Why == rewrite.Built) && b.IsFollowed(manifest.Origin{File: g.Input, Line: g.Line}, g.Kind, g.Name)
	})
	placed.UnlistedKinds = slices.DeleteFunc(placed.UnlistedKinds, b.IsDeployersKind)
	return placed, errors.Join(errs...)
}

// reach counts the sources of all the destinations.
func (all deployments) reach() diagnose.Reach {
	reach := diagnose.Reach{ByFlag: map[string]int{}}
	for _, b := range all {
		reached, sources := b.Reach()
		reach.Reached += reached
		reach.Sources += sources
		for _, u := range lists.Unique(b.Unreached) {
			if u.Kind != "" {
				reach.LeftOut = append(reach.LeftOut, string(u.Kind))
			}
			reach.ByFlag[u.Flag]++
		}
		for _, o := range b.Objects {
			reach.Assumed = append(reach.Assumed, o.AssumedVariables...)
		}
		for _, release := range b.Releases {
			if release.Obstacle != nil {
				reach.ByFlag[release.Obstacle.Flag]++
			}
		}
	}
	delete(reach.ByFlag, "")
	return reach
}

// notRendered gives the reason for each release that was not rendered. The reasons are info, since one warning counts them all.
func (all deployments) notRendered() []problem.Problem {
	var unreached []manifest.Unreached
	for _, b := range all {
		for _, release := range b.Releases {
			if release.Obstacle != nil {
				unreached = append(unreached, *release.Obstacle)
			}
		}
	}
	return lists.Map(lists.Unique(unreached), func(u manifest.Unreached) problem.Problem {
		return diagnose.NotRendered(u.File, u.Line, u.What, u.Remedy)
	})
}
