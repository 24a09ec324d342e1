package run

import (
	"errors"
	"fmt"
	"slices"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
)

// Manifests names the manifests of a run, and its settings.
type Manifests struct {
	Sources
	Paths   []string // of files and directories; none for stdin
	Exclude []string
	Charts  string // a folder; may be empty
	Pull    bool
}

// An input is the manifests and the settings of a run, as they were read.
type input struct {
	Manifests
	settings
	files  []*tree.File
	runner functionRunner
}

// read never returns nil: a function runner is answered after an error too.
func read(env Env, m Manifests) (*input, error) {
	in := &input{Manifests: m}
	paths := m.Paths
	if len(paths) == 0 {
		paths = []string{tree.Stdin}
	}
	err := m.guardStdin(slices.Compact(slices.Sorted(slices.Values(paths)))...)
	if err != nil {
		return in, err
	}
	if in.files, err = tree.Read(paths, m.Exclude, env.Stdin); err != nil {
		return in, err
	}
	for _, f := range in.files {
		if f.Root == "" && f.Stream != nil && stream.IsTextForPeople(f.Text()) {
			return in, fmt.Errorf("%s: line 1: %w", tree.Name(f.Path), stream.ErrTextForPeople)
		}
	}
	if only := in.files[0]; len(in.files) == 1 && only.Stream != nil && only.Root == "" {
		in.runner = functionRunner{only.ResourceList()}
	}
	if in.runner.sentList() && in.runner.FunctionConfig != nil {
		in.Object(tree.Name(in.files[0].Path)+": functionConfig", in.runner.FunctionConfig)
	}
	in.load(env, m.Sources)
	return in, nil
}

// readRepository is read for the commands that take a directory for what it builds.
func readRepository(env Env, m Manifests) (*input, error) {
	if err := tree.CheckLinks(m.Paths, m.Exclude); err != nil {
		return nil, err
	}
	return read(env, m)
}

// destination compiles the settings. Empty manifests are one more mistake.
func (in *input) destination() (check.Destination, error) {
	d, err := in.Destination()
	if !slices.ContainsFunc(in.files, func(f *tree.File) bool { return f.Stream == nil || !f.IsEmpty() }) {
		err = errors.Join(err, fmt.Errorf("%s: the input is empty", tree.Name(in.files[0].Path)))
	}
	return d, err
}

func (in *input) hasDirectory() bool {
	return slices.ContainsFunc(in.files, func(f *tree.File) bool { return f.Root != "" })
}

// takeAsManifests has a file placed after all if it is sealed, or if the user has named it and only its place or its keys
// speak against it.
func (in *input) takeAsManifests() {
	in.takeSealedAsManifests()
	for _, f := range in.files {
		if f.Root == "" && (f.Kind == bundle.Templates || f.Kind == bundle.Foreign) {
			f.Kind = ""
		}
	}
}

// takeSealedAsManifests has the sealed files read, so that their workloads are left alone and reported one by one.
func (in *input) takeSealedAsManifests() {
	for _, f := range in.files {
		if f.Kind == bundle.Sealed {
			f.Kind = ""
		}
	}
}
