package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/inventory"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// addBuildFlags is for the commands that take a directory for what it builds.
func (o *options) addBuildFlags() {
	o.addChartFlags()
	o.cmd.PreRunE = func(_ *cobra.Command, paths []string) error { return repository.CheckLinks(paths, o.exclude) }
}

func (o *options) addChartFlags() {
	o.cmd.Flags().StringVar(&o.charts, "charts", "", "look in the folder `DIR` for the charts of releases, by name and version")
	o.cmd.Flags().BoolVar(&o.pull, "pull", false, "let helm fetch the charts that are not at hand")
}

// findBundles builds the job's repository. With no directory among its paths, its files are one bundle as they are.
func (j *job) findBundles() error {
	if !slices.ContainsFunc(j.files, func(f *repository.File) bool { return f.Root != "" }) {
		j.bundles = []*build.Bundle{{Files: j.files}}
		return nil
	}
	options, err := j.buildOptions()
	if err != nil {
		return err
	}
	j.bundles, err = build.Repository(j.files, options)
	return err
}

func (j *job) buildOptions() (build.Options, error) {
	scope := process.ScopeOf(j.cmd.Context())
	options := build.Options{Charts: j.charts, Pull: j.pull, Scope: scope, Workers: kustomize.NewPool(scope), Compile: j.compileTransformer}
	var err error
	if _, statErr := os.ReadDir(j.charts); j.charts != "" && statErr != nil {
		return options, fmt.Errorf("--charts: %s: %w", j.charts, repository.WithoutPath(statErr))
	}
	options.Server, err = j.server()
	return options, err
}

// server returns what charts may know of the cluster.
func (j *job) server() (source.Server, error) {
	if j.live {
		return source.Kubectl{Scope: process.ScopeOf(j.cmd.Context()), Context: j.context}.Server(j.cmd.Context())
	}
	return source.Server{Version: inventory.Version(j.loader.Settings.Cluster)}, nil
}

// compileTransformer gives a kustomization's own SetPlacement the run's cluster, unless it has nodes.
func (j *job) compileTransformer(file string, object *yaml.Node) (*plan.Plan, error) {
	var loader config.Loader
	loader.Object(file, object)
	if len(loader.Settings.Nodes) == 0 {
		loader.Settings.Nodes, loader.Settings.Cluster = j.loader.Settings.Nodes, j.loader.Settings.Cluster
	}
	return loader.Plan()
}

// findAndRenderBundles is findBundles, with the manifests of their releases.
func (j *job) findAndRenderBundles() error {
	if err := j.findBundles(); err != nil {
		return err
	}
	progress := progressOn(j.cmd.ErrOrStderr())
	defer progress.erase()
	return build.Render(j.bundles, progress.counting("Rendering releases"))
}

// parts places each of the job's bundles, for a verdict alone.
func (j *job) parts(p *plan.Plan) ([]diagnose.Part, error) {
	return parallel.Try(j.bundles, func(b *build.Bundle) (diagnose.Part, error) {
		one := *j
		one.files = b.Files
		objects := make([]*yaml.Node, len(b.Objects))
		for i, o := range b.Objects {
			objects[i] = o.Node
		}
		one.stage = stageFor(p, b.Files, objects)
		errs := []error{one.place()}
		for _, o := range b.Objects {
			_, result, err := one.stage.Object(o.Node)
			if err != nil {
				errs = append(errs, fmt.Errorf("%s: in what is built from line %d: %w", o.File, o.Line, err))
			}
			repeat := one.stage.RepeatOf(func() ([]*yaml.Node, error) { return []*yaml.Node{o.Node}, nil })
			one.inputs = append(one.inputs, bundle.Input{File: o.File, Results: []*rewrite.Result{result}, Repeat: repeat})
		}
		part := diagnose.Part{Plan: withClustersOf(p, b.Plan), Bundle: bundle.New(one.inputs...)}
		part.Bundle.OnlyChecked = true
		for _, m := range part.Bundle.Moves {
			m.Bundle = j.nameAmongSeveral(b.Name)
		}
		for _, g := range part.Bundle.Gaps {
			g.Bundle = j.nameAmongSeveral(b.Name)
		}
		part.Bundle.Gaps = slices.DeleteFunc(part.Bundle.Gaps, func(g *rewrite.Gap) bool {
			return (g.Why == rewrite.Rendered || g.Why == rewrite.Built) && slices.Contains(b.Followed, build.Origin{File: g.Input, Line: g.Line})
		})
		return part, errors.Join(errs...)
	})
}

// nameAmongSeveral returns a bundle's name, or "" if there is no other to tell it from.
func (j *job) nameAmongSeveral(name string) string {
	if len(j.bundles) <= 2 { // the last is that of the files
		return ""
	}
	return name
}

// withClustersOf returns the run's plan, with the clusters of a bundle's own if the run has no real one.
func withClustersOf(p, own *plan.Plan) *plan.Plan {
	if own == nil || p.Real != nil || own.Real == nil && len(p.Samples) > 0 {
		return p
	}
	borrowed := *p
	borrowed.Real, borrowed.Samples = own.Real, own.Samples
	borrowed.With = func(addition plan.Addition) (*plan.Plan, error) {
		more, err := p.With(addition)
		return withClustersOf(more, own), err
	}
	return &borrowed
}

// notBuilt returns a problem for each thing that the job's builds have left out.
func (j *job) notBuilt(accepted []string) []diagnose.Problem {
	var problems []diagnose.Problem
	seen := map[build.Unreached]bool{}
	for _, b := range j.bundles {
		for _, u := range b.Unreached {
			if !seen[u] {
				problems = append(problems, diagnose.NotBuilt(accepted, u.File, u.Line, u.What, u.Remedy))
			}
			seen[u] = true
		}
	}
	return problems
}

// notRendered gives the reason for each release that was not. Those are info, since one warning counts them all.
func (j *job) notRendered() []diagnose.Problem {
	var problems []diagnose.Problem
	seen := map[build.Unreached]bool{}
	for _, b := range j.bundles {
		for _, release := range b.Releases {
			if u := release.Obstacle; u != nil && !seen[*u] {
				seen[*u] = true
				problems = append(problems, diagnose.NotRendered(u.File, u.Line, u.What, u.Remedy))
			}
		}
	}
	return problems
}
