package cli

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/build"
	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// A job is one run over some manifests.
type job struct {
	*options
	files   []*repository.File
	bundles []*build.Bundle // for the commands that judge what is built
	host    host
	loader  config.Loader

	stage  *rewrite.Stage
	edited []stream.Parts // by file; nil for one that was not placed
	inputs []bundle.Input
	review diagnose.Report
}

// load reads the manifests, and the settings from all their sources.
func (o *options) load(paths []string) (*job, error) {
	j := &job{options: o}
	if len(paths) == 0 {
		paths = []string{repository.Stdin}
	}
	err := o.guardStdin(slices.Compact(slices.Sorted(slices.Values(paths)))...)
	if err != nil {
		return j, err
	}
	if j.files, err = repository.Read(paths, o.exclude, o.cmd.InOrStdin()); err != nil {
		return j, err
	}
	if only := j.files[0]; len(j.files) == 1 && only.Stream != nil && only.Root == "" {
		j.host = host{only.ResourceList()}
	}
	if j.host.sentList() && j.host.FunctionConfig != nil {
		j.loader.Object(repository.Name(j.files[0].Path)+": functionConfig", j.host.FunctionConfig)
	}
	o.loadSettings(&j.loader)
	return j, nil
}

// prepare makes the stage for the job's settings and bundle.
func (j *job) prepare() error {
	p, err := j.loader.Plan()
	if !slices.ContainsFunc(j.files, func(f *repository.File) bool { return f.Stream == nil || !f.IsEmpty() }) {
		err = errors.Join(err, fmt.Errorf("%s: the input is empty", repository.Name(j.files[0].Path)))
	}
	if err != nil {
		return err
	}
	j.stage = stageFor(p, j.files, nil)
	return nil
}

// stageFor returns one that knows the other objects of a bundle: those in its files, and those that were built.
func stageFor(p *plan.Plan, files []*repository.File, built []*yaml.Node) *rewrite.Stage {
	stage := rewrite.Stage{Plan: p, Edit: editEmbedded}
	surroundings := slices.Clip(built)
	for _, f := range files {
		if f.Kind == "" {
			surroundings = append(surroundings, f.Find(stage.SurroundingKinds())...)
		}
	}
	return stage.Beside(surroundings)
}

func editEmbedded(text []byte, firstLine int, visit func(*yaml.Node) (*yaml.Node, rewrite.Result, error)) ([]byte, []rewrite.Result, error) {
	edited, results, err := stream.Rewrite(stream.Cut(text, firstLine), visit)
	return edited.Bytes(), results, err
}

// place works out what each file becomes. It changes nothing.
func (j *job) place() error {
	j.edited = make([]stream.Parts, len(j.files))
	return j.eachManifest(func(i int, f *repository.File) (err error) {
		j.edited[i], j.inputs[i].Results, err = stream.Rewrite(f.Stream, j.stage.Object)
		return err
	})
}

// eachManifest makes an input of each file, and has read fill in those of the plain manifests.
func (j *job) eachManifest(read func(i int, f *repository.File) error) error {
	j.inputs = make([]bundle.Input, len(j.files))
	var errs []error
	for i, f := range j.files {
		j.inputs[i].PassedOver = f.Kind
		if f.Path != repository.Stdin {
			j.inputs[i].File = f.Path
		}
		var err error
		switch {
		case f.Kind == "":
			j.inputs[i].Repeat = j.stage.RepeatOf(f.VisitedObjects)
			err = read(i, f)
		case f.Kind == bundle.Foreign && f.Stream != nil:
			err = f.Validate()
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", repository.Name(f.Path), err))
		}
	}
	return errors.Join(errs...)
}

// takeAsManifests has a file placed after all if it is sealed, or if the user has named it and only its place or its keys
// speak against it.
func (j *job) takeAsManifests() {
	j.takeSealedAsManifests()
	for _, f := range j.files {
		if f.Root == "" && (f.Kind == bundle.Templates || f.Kind == bundle.Foreign) {
			f.Kind = ""
		}
	}
}

// takeSealedAsManifests has the sealed files read, so that their workloads are left alone and reported one by one.
func (j *job) takeSealedAsManifests() {
	for _, f := range j.files {
		if f.Kind == bundle.Sealed {
			f.Kind = ""
		}
	}
}

// lookIntoPatches learns which of them are for workloads. A patch need not be a valid object, so an error is no matter.
func (j *job) lookIntoPatches() {
	for i, f := range j.files {
		if f.Kind == bundle.Patches {
			j.inputs[i].Text = f.Text()
			_, j.inputs[i].Results, _ = stream.Rewrite(f.Stream, j.stage.Object)
		}
	}
}

// conclude takes an error for the job's only findings, and returns the status that the job ends with, if it fails.
func (j *job) conclude(err error) error {
	if err != nil {
		j.review = diagnose.Report{Findings: report.Errors(err), Entries: report.Errors(err)}
		return statusBadInput
	}
	fails := func(f diagnose.Finding) bool {
		return f.Severity == diagnose.Error || f.Severity == diagnose.Warning && j.loader.Settings.Strict
	}
	if slices.ContainsFunc(j.review.Findings, fails) {
		return statusFindings
	}
	return nil
}
