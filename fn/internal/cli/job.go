package cli

import (
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers"
)

// A job is one run over some manifests.
type job struct {
	*options
	files  []*repository.File
	host   host
	loader config.Loader

	edited []stream.Parts // by file; nil for one that was not placed
	inputs []transformers.Input
	review transformers.Review
}

// A placer is what a command does to each object.
type placer func(*yaml.Node) (*yaml.Node, transformers.Outcome, error)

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
	if only := j.files[0]; len(j.files) == 1 && only.Stream != nil {
		j.host = host{only.ResourceList()}
	}
	if j.host.sentList() && j.host.FunctionConfig != nil {
		j.loader.Object(repository.Name(j.files[0].Path)+": functionConfig", j.host.FunctionConfig)
	}
	o.loadSettings(&j.loader)
	return j, nil
}

// transformer returns the one for the job's settings and bundle.
func (j *job) transformer() (*transformers.Transformer, error) {
	t, err := j.loader.Transformer()
	if !slices.ContainsFunc(j.files, func(f *repository.File) bool { return f.Stream == nil || !f.IsEmpty() }) {
		err = errors.Join(err, fmt.Errorf("%s: the input is empty", repository.Name(j.files[0].Path)))
	}
	if err != nil {
		return nil, err
	}
	return t.Beside(func(kinds []string) (found []*yaml.Node) {
		for _, f := range j.files {
			if f.Kind == "" {
				found = append(found, f.Find(kinds)...)
			}
		}
		return found
	}), nil
}

// place works out what each file becomes. It changes nothing.
func (j *job) place(place placer) error {
	j.edited, j.inputs = make([]stream.Parts, len(j.files)), make([]transformers.Input, len(j.files))
	var errs []error
	for i, f := range j.files {
		j.inputs[i].PassedOver = f.Kind
		if f.Path != repository.Stdin {
			j.inputs[i].File = f.Path
		}
		var err error
		switch {
		case f.Kind == "":
			j.edited[i], j.inputs[i].Outcomes, err = stream.Rewrite(f.Stream, place)
		case f.Kind == transformers.ForeignFile && f.Stream != nil:
			err = f.Validate()
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", repository.Name(f.Path), err))
		}
	}
	return errors.Join(errs...)
}

// takeAsManifests has a file placed after all if it is sealed, since its workloads are then left alone and reported one by
// one, or if the user has named it and only its place or its keys speak against it.
func (j *job) takeAsManifests() {
	for _, f := range j.files {
		isNamed := f.Root == "" && (f.Kind == transformers.HelmTemplate || f.Kind == transformers.ForeignFile)
		if isNamed || f.Kind == transformers.SealedFile {
			f.Kind = ""
		}
	}
}

// lookIntoPatches learns which of them are for workloads. A patch need not be a valid object, so an error is no matter.
func (j *job) lookIntoPatches(place placer) {
	for i, f := range j.files {
		if f.Kind == transformers.KustomizePatch {
			j.inputs[i].Text = f.Text()
			_, j.inputs[i].Outcomes, _ = stream.Rewrite(f.Stream, place)
		}
	}
}

// conclude takes an error for the job's only findings, and returns the status that the job ends with, if it fails.
func (j *job) conclude(err error) error {
	if err != nil {
		j.review = transformers.Review{Findings: report.Errors(err), Entries: report.Errors(err)}
		return statusBadInput
	}
	fails := func(f transformers.Finding) bool {
		return f.Severity == transformers.Error || f.Severity == transformers.Warning && j.loader.Settings.Strict
	}
	if slices.ContainsFunc(j.review.Findings, fails) {
		return statusFindings
	}
	return nil
}
