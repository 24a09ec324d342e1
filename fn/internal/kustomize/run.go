package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/redact"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/lists"
)

// Limits on what is read before kustomize starts. Package limit bounds the build itself.
const (
	maxVisits  = 2000  // to kustomizations in one build, since a kustomization that names two others doubles the work
	maxObjects = 10000 // in one build, since kustomize compares each with every other
)

// A buildRun is one build. It reads each kustomization first, and gives kustomize a copy without what must not run.
type buildRun struct {
	*Builder
	record          *Record
	served          map[string][]byte // manifests and patches by real path, in the place of the file
	prepared        map[string][]byte // kustomizations by their file, which may be a link that several folders share
	open            []string          // the folders that are being read
	deployer        string            // as in the Overlay
	refusesHelm     bool              // likewise
	namespace       string            // of the nearest open kustomization that has a namespace
	visits, objects int
	patches         int  // that were marked
	isPartial       bool // something was left out
}

func (b *Builder) newRun(record *Record) *buildRun {
	return &buildRun{Builder: b, record: record, served: map[string][]byte{}, prepared: map[string][]byte{}}
}

// ReadFile is the only way in which kustomize reads a file. A kustomization that was not prepared reads as empty.
func (run *buildRun) ReadFile(name string) ([]byte, error) {
	if kustomization.IsFile(name) {
		if text, isPrepared := run.prepared[name]; isPrepared {
			return text, nil
		}
		if text, isServed := run.served[tree.RealPath(name)]; isServed { // a manifest with that name
			return text, nil
		}
		_, err := run.Stat(name)
		return nil, err
	}
	if text, isServed := run.served[name]; isServed {
		return text, nil
	}
	real := tree.RealPath(name)
	if text, isServed := run.served[real]; isServed {
		return text, nil
	}
	run.record.Used[real] = true
	return run.Repository.ReadFile(real, stream.MaxInput)
}

// CleanedAbs returns a real folder, or the folder and the name of a file. It is the only way in which kustomize finds either.
func (run *buildRun) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	real, err := run.Resolve(name)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("%s: %w", name, err)
	case run.IsDir(real):
		return filesys.ConfirmedDir(real), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(real)), filepath.Base(real), nil
}

func (run *buildRun) build(dir, file string) ([]manifest.Object, error) {
	text, err := run.Workers.build(job{files: run, root: run.Root, dir: dir, expected: run.expectedRequests()})
	failure, isFailure := errors.AsType[BuildError](err)
	switch {
	case isFailure && run.isPartial && run.targetMergePatches():
		return run.build(dir, file)
	case isFailure && run.isPartial: // a replacement may be for what was left out
		run.leaveOut(file, "", "this kustomization, which does not build without what is left out", "Pipe in `kustomize build`.")
		return nil, errUnreached
	case isFailure:
		return nil, fmt.Errorf("%s: kustomize: %s", run.Display(file), run.withoutValues(failure))
	case err != nil:
		return nil, fmt.Errorf("%s: kustomize: %w", run.Display(file), err)
	}
	return run.parseMarked(text, manifest.Origin{File: run.Display(file), Line: 1})
}

// expectedRequests returns what kustomize asks of each prepared folder and each served file.
func (run *buildRun) expectedRequests() []request {
	var requests []request
	for _, file := range slices.Sorted(maps.Keys(run.prepared)) {
		dir := filepath.Dir(file)
		requests = append(requests, textOf(dir), request{Path: dir})
		for _, name := range konfig.RecognizedKustomizationFileNames() {
			requests = append(requests, textOf(filepath.Join(dir, name)))
		}
	}
	return append(requests, lists.Map(slices.Sorted(maps.Keys(run.served)), textOf)...)
}

func parseKustomization(text []byte) (k types.Kustomization, err error) {
	if err := k.Unmarshal(text); err != nil {
		filter := redact.NewFilter(nil)
		hideValuesOf(filter, text)
		return k, errors.New(filter.Apply(err.Error()))
	}
	return k, nil
}

// namedBy returns the real path of an entry of a kustomization.
func namedBy(file, entry string) string {
	if !filepath.IsAbs(entry) {
		entry = filepath.Join(filepath.Dir(file), entry)
	}
	return tree.RealPath(entry)
}

// prepare reads a folder's kustomization and all that it names, and returns its file.
func (run *buildRun) prepare(dir string, overlay *Overlay) (string, error) {
	file, exists := run.KustomizationFile(dir)
	fail := func(err error) (string, error) { return file, fmt.Errorf("%s: %w", run.Display(file), err) }
	switch run.visits++; {
	case slices.Contains(run.open, dir):
		return fail(errors.New("it is in a cycle of kustomizations that name each other"))
	case run.visits > maxVisits:
		return fail(fmt.Errorf("the build takes more than the limit of %d kustomizations", maxVisits))
	case !exists && overlay == nil:
		return fail(errors.New("there is no such file"))
	}
	run.open = append(run.open, dir)
	defer func() { run.open = run.open[:len(run.open)-1] }()
	run.record.Used[dir] = true
	run.record.Used[tree.RealPath(file)] = true

	var k types.Kustomization
	if exists {
		text, err := run.ReadText(file)
		if err == nil {
			k, err = parseKustomization(text)
		}
		if err != nil && text != nil && overlay != nil && overlay.IsLenient && sigsyaml.Unmarshal(text, &k) == nil {
			err = nil
		}
		if err != nil {
			return fail(err)
		}
	}
	k.FixKustomization()
	if overlay != nil {
		overlay.Edit(&k, exists)
		k.Patches = slices.Concat(k.Patches, overlay.Patches)
	}
	outer := run.namespace
	defer func() { run.namespace = outer }()
	run.namespace = cmp.Or(k.Namespace, outer)
	configs, err := run.restrict(&k, file, overlay)
	if err == nil {
		err = run.serve(file, k)
	}
	if err == nil && len(configs) > 0 {
		err = run.carryOut(configs, dir, file, k.Kind)
	}
	return file, err
}

// serve has kustomize read a kustomization in the place of a file.
func (run *buildRun) serve(file string, k types.Kustomization) error {
	k.BuildMetadata = nil
	if k.Resources == nil {
		k.Resources = []string{}
	}
	if k.CheckEmpty() != nil || len(k.Resources) == 0 { // all that it had may be out of reach
		k.MetaData = &types.ObjectMeta{Name: "placement"}
	}
	text, err := json.Marshal(k)
	run.prepared[file] = text
	return err
}
