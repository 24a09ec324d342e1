package run

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/deployers"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/rewrite"
)

// This file expands an input into its destinations.

// deployments are what an input deploys to each cluster.
type deployments []*gitops.Destination

// expand builds the input's repository, and renders its releases. With no directory among its paths, its files are one
// bundle as they are.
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
		Deployers: deployers.All(), Charts: in.Charts, Pull: in.Pull,
		Scope: env.scope(), Workers: kustomize.NewPool(env.scope()), Compile: in.compileTransformer,
	}
	if err := tree.CheckFolder(in.Charts); in.Charts != "" && err != nil {
		return options, fmt.Errorf("--charts: %s: %w", in.Charts, err)
	}
	var err error
	options.Server, err = in.server(env, in.Sources)
	return options, err
}

// compileTransformer gives a kustomization's own SetPlacement the run's cluster, unless it has nodes.
func (in *input) compileTransformer(file string, object *yaml.Node) (check.Destination, error) {
	var loader config.Loader
	loader.Object(file, object)
	if len(loader.Settings.Nodes) == 0 {
		loader.Settings.Nodes = in.Settings.Nodes
		loader.Settings.Cluster = in.Settings.Cluster
	}
	return loader.Destination()
}

// destinations places each bundle with the run's settings, for a verdict alone.
func (all deployments) destinations(ofRun check.Destination) ([]check.Destination, error) {
	destinations, err := parallel.Try(all, func(b *gitops.Destination) (d check.Destination, err error) {
		d = ofRun
		d.Name = all.nameOf(b.Name)
		if own := b.Settings; own != nil && ofRun.Real() == nil && (own.Real() != nil || len(ofRun.Clusters) == 0) {
			d.Clusters = own.Clusters
		}
		d.Bundle, err = placeBundle(ofRun, b, d.Name)
		return d, err
	})
	shareEqualClusters(destinations)
	return destinations, err
}

// shareEqualClusters gives one cluster to the destinations whose settings list the same nodes.
func shareEqualClusters(destinations []check.Destination) {
	var known []*cluster.Cluster
	for i, d := range destinations {
		own := d.Real()
		if own == nil {
			continue
		}
		if j := slices.IndexFunc(known, func(c *cluster.Cluster) bool { return c == own || reflect.DeepEqual(c.Nodes, own.Nodes) }); j >= 0 {
			destinations[i].Clusters = known[j : j+1]
		} else {
			known = append(known, own)
		}
	}
}

func placeBundle(d check.Destination, b *gitops.Destination, name string) (*bundle.Bundle, error) {
	stage := stageFor(d, b.Files, manifest.NodesOf(b.Objects))
	inputs, _, err := placeFiles(stage, b.Files)
	errs := []error{err}
	for _, o := range b.Objects {
		_, result, err := stage.Object(o.Node)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: in what is built from line %d: %w", o.File, o.Line, err))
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
		m.Bundle = name
	}
	for _, g := range placed.Gaps {
		g.Bundle = name
	}
	placed.Gaps = slices.DeleteFunc(placed.Gaps, func(g *rewrite.Gap) bool {
		return (g.Why == rewrite.Rendered || g.Why == rewrite.Built) && b.IsFollowed(manifest.Origin{File: g.Input, Line: g.Line}, g.Kind, g.Name)
	})
	return placed, errors.Join(errs...)
}

// nameOf returns a bundle's name, or "" if there is no other bundle to tell it from.
func (all deployments) nameOf(name string) string {
	if len(all) <= 2 { // the last bundle holds the files
		return ""
	}
	return name
}

// notBuilt returns a problem for each thing that the builds have left out.
func (all deployments) notBuilt(accepted []string) []diagnose.Problem {
	var unreached []manifest.Unreached
	for _, b := range all {
		unreached = append(unreached, b.Unreached...)
	}
	return lists.Map(lists.Unique(unreached), func(u manifest.Unreached) diagnose.Problem {
		return diagnose.NotBuilt(accepted, u.File, u.Line, u.What, u.Remedy)
	})
}

// notRendered gives the reason for each release that was not rendered. The reasons are info, since one warning counts them all.
func (all deployments) notRendered() []diagnose.Problem {
	var unreached []manifest.Unreached
	for _, b := range all {
		for _, release := range b.Releases {
			if release.Obstacle != nil {
				unreached = append(unreached, *release.Obstacle)
			}
		}
	}
	return lists.Map(lists.Unique(unreached), func(u manifest.Unreached) diagnose.Problem {
		return diagnose.NotRendered(u.File, u.Line, u.What, u.Remedy)
	})
}
