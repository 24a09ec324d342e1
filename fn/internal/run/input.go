package run

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/lists"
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

	tools *tools // nil until the manifests are read
}

// An input is the manifests and the settings of a run, as they were read.
type input struct {
	Manifests
	settings // of a command that takes one SetPlacement
	fleet    *fleet
	files    []*tree.File
	runner   functionRunner
}

// read is for a command that takes one SetPlacement. It never returns nil: a function runner is answered after an error too.
func read(env Env, m Manifests) (*input, error) {
	listed, err := m.list()
	if err != nil {
		return &input{Manifests: m}, err
	}
	in, err := readWithFleet(env, m, listed)
	if err == nil {
		in.settings = in.fleet.only(in.folders())
		in.fleet = fleetOf(env, m.Sources, &in.settings, in.fleet.config)
	}
	return in, err
}

// list returns the files of the manifests, unread.
func (m Manifests) list() ([]*tree.File, error) {
	paths := m.Paths
	if len(paths) == 0 {
		paths = []string{tree.Stdin}
	}
	if err := m.guardStdin(slices.Compact(slices.Sorted(slices.Values(paths)))...); err != nil {
		return nil, err
	}
	return tree.List(paths, m.Exclude)
}

func readWithFleet(env Env, m Manifests, listed []*tree.File) (*input, error) {
	in := &input{Manifests: m.withTools(env)}
	file := in.tools.config
	if m.Config == "" && slices.ContainsFunc(listed, isFromDirectory) {
		file = configOf(tree.RepositoryOf(listed))
	}
	listed = file.setApartOwnFiles(listed)
	if err := tree.ReadListed(listed, env.Stdin); err != nil {
		return in, err
	}
	in.files = listed
	for _, f := range in.files {
		if f.Root == "" && f.Stream != nil && stream.IsTextForPeople(f.Text()) {
			return in, fmt.Errorf("%s: line 1: %w", tree.Name(f.Path), stream.ErrTextForPeople)
		}
	}
	if only := in.files[0]; len(in.files) == 1 && only.Stream != nil && only.Root == "" {
		in.runner = runnerOf(only.ResourceList())
	}
	if in.runner.sentList() && in.runner.FunctionConfig != nil {
		in.Object(tree.Name(in.files[0].Path)+": functionConfig", in.runner.FunctionConfig)
		in.Target = config.Target{} // a function has no destinations
	}
	in.fleet = loadFleet(env, in.Sources, in.settings, file)
	return in, nil
}

// folders returns the input's directories, from the root of the repository.
func (in *input) folders() []string {
	if !in.hasDirectory() {
		return nil
	}
	root := tree.RepositoryOf(in.files).Root
	return lists.Map(in.Paths, func(path string) string {
		below, _ := filepath.Rel(root, tree.RealPath(path)) // both are absolute
		return filepath.ToSlash(below)
	})
}

// readRepository is for the commands that take a directory for what it builds. Their settings are in the input's fleet.
func readRepository(env Env, m Manifests) (*input, error) {
	listed, err := m.list()
	if err := cmp.Or(tree.CheckLinks(m.Paths, listed), err); err != nil {
		return nil, err
	}
	in, err := readWithFleet(env, m, listed)
	if slices.ContainsFunc(in.files, mayHavePatches) {
		go in.tools.workers.WarmUp(lists.Count(in.files, (*tree.File).IsListedKustomization)) //nolint:errcheck // a real build tells of the same error
	}
	if err == nil && !in.hasDirectory() && len(in.fleet.members) == 1 { // files have no destination to match
		in.fleet.members[0].Target.Match = nil
	}
	return in, err
}

// destination compiles the settings. Empty manifests are one more mistake.
func (in *input) destination() (check.Destination, error) {
	d, err := in.Destination()
	return d, errors.Join(err, in.checkNotEmpty())
}

// validate returns the mistakes in the fleet's settings. Empty manifests are one more mistake.
func (in *input) validate() error {
	return errors.Join(in.fleet.validate(), in.checkNotEmpty())
}

func (in *input) checkNotEmpty() error {
	if !slices.ContainsFunc(in.files, func(f *tree.File) bool { return f.Stream == nil || !f.IsEmpty() }) {
		return fmt.Errorf("%s: the input is empty", tree.Name(in.files[0].Path))
	}
	return nil
}

func (in *input) hasDirectory() bool {
	return slices.ContainsFunc(in.files, isFromDirectory)
}

func isFromDirectory(f *tree.File) bool {
	return f.Root != ""
}

func mayHavePatches(f *tree.File) bool {
	return isFromDirectory(f) && f.Stream != nil && bytes.Contains(f.Text(), []byte("patches"))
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
