package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

type patches struct {
	*options
	delivery

	// The file of --into, and its objects.
	intoFile *repository.File
	objects  []*yaml.Node

	// These are info, and yet always shown.
	removals, untried []diagnose.Problem
}

func patchesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "patches [flags] [FILE|DIR ...]",
		Short: "Give the change as patches, for Flux, Argo CD or kubectl apply -k",
		Long: `patches takes rendered manifests, and prints the change that a rewrite would make
as a kustomize Component, which needs no function.

Each patch first tests the fields that it writes and the rules that gave the class,
so a later release that changes them fails the build. A renamed workload fails
nothing: run with --into FILE --diff --exit-code in CI.

--into builds FILE with the new patches where it can, and fails if one takes no effect.`,
		Example: `  helm template app CHART | set-placement patches --profile k0s --into helmrelease.yaml
  helm template app CHART | set-placement patches --profile k0s --into helmrelease.yaml --diff --exit-code
  set-placement patches --profile k0s driver.yaml > placement/kustomization.yaml`,
	}
	p := &patches{options: addRunFlags(cmd)}
	cmd.Flags().StringVar(&p.into, "into", "",
		"write them into the Flux HelmRelease or Kustomization, FluxInstance, Argo CD Application or kustomization in `FILE`")
	p.addFlags(cmd, "writing the file of --into")
	p.addChartFlags()
	p.runOnManifests(p.run)
	return cmd
}

func (p *patches) run(paths []string) error {
	j, carrier, err := p.compose(paths)
	failure := j.conclude(err)
	p.tell(j.review.Entries)
	if err := p.writeReport(j.review.Findings); err != nil {
		return err
	}
	switch {
	case failure != nil:
		return failure
	case p.intoFile == nil:
		return write(p.cmd.OutOrStdout(), document.Format(carrier))
	}
	edits, err := p.edit(carrier)
	if err != nil {
		return fmt.Errorf("%s: %w", p.into, err)
	}
	p.write = !p.diff
	p.tellInfo(p.untried)
	if err := p.deliver(p.cmd.OutOrStdout(), []*repository.File{p.intoFile}, edits); err != nil || p.diff {
		return err
	}
	p.tellInfo(p.removals)
	return nil
}

// tellInfo shows problems that --verbose has not.
func (p *patches) tellInfo(problems []diagnose.Problem) {
	if !p.verbose {
		_, _ = p.cmd.ErrOrStderr().Write(report.Text(diagnose.FindingsOf(problems)))
	}
}

// compose returns the object that carries the patches.
func (p *patches) compose(paths []string) (*job, *yaml.Node, error) {
	if err := errors.Join(p.validate(), p.readIntoFile()); err != nil {
		return &job{}, nil, err
	}
	j, err := p.load(paths)
	if err != nil {
		return j, nil, err
	}
	if err := j.buildDirectories(); err != nil {
		return j, nil, err
	}
	j.takeAsManifests()
	if err := j.prepare(); err != nil {
		return j, nil, err
	}
	carrier, err := p.carrier(j.stage.Plan)
	if err != nil {
		return j, nil, err
	}
	trial, err := p.openTrial(j, carrier)
	if err != nil {
		return j, nil, err
	}
	changes, err := j.changes(carrier)
	if err != nil {
		return j, nil, err
	}
	j.lookIntoPatches()
	b := bundle.New(j.inputs...)
	if p.into != "" && len(b.Moves) == 0 {
		return j, nil, fmt.Errorf("%s: the input has no workload that can be placed, so its patches stay as they are. "+
			"Check the command that renders the input, and for an operator's resources set `operators`", p.into)
	}
	written, untried, err := trial.write(j, carrier, changes)
	if err != nil {
		return j, nil, err
	}
	p.removals = diagnose.Removals(p.into, written.Removed)
	p.untried = untried
	j.review = diagnose.Review(j.stage.Plan, b, slices.Concat(diagnose.PatchProblems(written.Problems), p.removals, untried)...)
	return j, written.Object, nil
}

// carrier returns the object of --into, or else a new Component.
func (p *patches) carrier(settings *plan.Plan) (*patch.Carrier, error) {
	if settings.Embedded {
		return nil, errors.New("a patch cannot reach into the text of an embedded manifest; turn `embedded` off, or rewrite the manifests")
	}
	if p.into == "" {
		return patch.Component(), nil
	}
	carrier, err := patch.CarrierIn(p.into, p.objects, func(dir string) (has, found bool) { return repository.HasKustomization(p.into, dir) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.into, err)
	}
	return carrier, nil
}

// changes returns what becomes of each object of the manifests.
func (j *job) changes(carrier *patch.Carrier) ([]*patch.Change, error) {
	var all []*patch.Change
	err := j.eachManifest(func(i int, f *repository.File) error {
		_, changes, err := stream.Rewrite(f.Stream, func(object *yaml.Node) (*yaml.Node, *patch.Change, error) {
			change, err := carrier.Change(j.stage, object)
			return object, change, err
		})
		j.inputs[i].Results = make([]*rewrite.Result, len(changes))
		for object, change := range changes {
			if change != nil {
				change.Subject.Input = j.inputs[i].File
				j.inputs[i].Results[object] = change.Result
				all = append(all, change)
			}
		}
		return err
	})
	return all, err
}

func (p *patches) readIntoFile() error {
	switch {
	case p.into == "" && p.diff:
		return errors.New("--diff needs --into, the file to compare with")
	case p.into == "":
		return nil
	}
	if err := repository.CanReplace(p.into); err != nil {
		return fmt.Errorf("--into: %w", err)
	}
	if dir := repository.PatchedBy(p.into); dir != "" {
		return fmt.Errorf("%s: it is a patch of the kustomization in %s, so its list of patches would replace its base's. "+
			"Write them into the file that has the whole object", p.into, dir)
	}
	text, err := repository.ReadText(p.into, nil, stream.MaxInput)
	if err == nil {
		p.intoFile = &repository.File{Stream: stream.Cut(text, 1), Path: p.into}
		p.objects, err = p.intoFile.Objects()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", p.into, err)
	}
	return nil
}

// edit puts the carrier in the place of the object that it derives from.
func (p *patches) edit(carrier *yaml.Node) ([]repository.Edit, error) {
	if slices.Contains(p.objects, carrier) {
		return nil, nil
	}
	edited, _, err := stream.Rewrite(p.intoFile.Stream, func(object *yaml.Node) (*yaml.Node, struct{}, error) {
		if object.Line == carrier.Line && object.Column == carrier.Column {
			object = carrier
		}
		return object, struct{}{}, nil
	})
	return []repository.Edit{{File: p.intoFile, Edited: edited.Bytes()}}, err
}
