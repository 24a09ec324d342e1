package build

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	sigsyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/redact"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/kustomization"
)

// A kustomizeRun is one build. It reads each kustomization first, and gives kustomize a copy without what must not run.
type kustomizeRun struct {
	*repo
	bundle          *Bundle
	served          map[string][]byte // manifests and patches by real path, in the place of the file
	prepared        map[string][]byte // kustomizations by their file, which may be a link that several folders share
	open            []string          // the folders that are being read
	visits, objects int
	isPartial       bool // something was left out
}

// errUnreached ends a build that would need the network. The bundle has the reason.
var errUnreached = errors.New("the build needs the network")

// kustomize builds a folder. If edit is not nil, it changes the folder's kustomization first, or an empty one if it has none.
// The host may be nil.
func (r *repo) kustomize(b *Bundle, dir string, h *host, edit func(k *types.Kustomization, exists bool)) ([]Object, error) {
	run := r.newRun(b)
	file, err := run.prepare(dir, h, edit)
	var objects []Object
	if err == nil {
		objects, err = run.build(dir, file)
	}
	if errors.Is(err, errUnreached) {
		return nil, nil
	}
	return objects, err
}

func (r *repo) newRun(b *Bundle) *kustomizeRun {
	return &kustomizeRun{repo: r, bundle: b, served: map[string][]byte{}, prepared: map[string][]byte{}}
}

// ReadFile is the only way in which kustomize reads a file. A kustomization that was not prepared reads as empty.
func (run *kustomizeRun) ReadFile(name string) ([]byte, error) {
	if kustomization.IsFile(name) {
		if text, isPrepared := run.prepared[name]; isPrepared {
			return text, nil
		}
		_, err := run.stat(name)
		return nil, err
	}
	real := repository.RealPath(name)
	if text, isServed := run.served[real]; isServed {
		return text, nil
	}
	run.bundle.used[real] = true
	return run.read(real)
}

// CleanedAbs returns a real folder, or the folder and the name of a file. It is the only way in which kustomize finds either.
func (run *kustomizeRun) CleanedAbs(name string) (filesys.ConfirmedDir, string, error) {
	real, err := run.tree.Resolve(name)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("%s: %w", name, err)
	case run.isDir(real):
		return filesys.ConfirmedDir(real), "", nil
	}
	return filesys.ConfirmedDir(filepath.Dir(real)), filepath.Base(real), nil
}

func (run *kustomizeRun) build(dir, file string) ([]Object, error) {
	text, err := run.Workers.Build(run, dir)
	failure, isFailure := errors.AsType[kustomize.Failure](err)
	switch {
	case isFailure && run.isPartial: // a patch may be for what was left out
		run.leaveOut(file, "", "this kustomization, which does not build without what is left out", "Pipe in `kustomize build`.")
		return nil, errUnreached
	case isFailure:
		return nil, fmt.Errorf("%s: kustomize: %s", run.display(file), run.withoutValues(failure))
	case err != nil:
		return nil, fmt.Errorf("%s: kustomize: %w", run.display(file), err)
	}
	return parseMarked(text, Origin{run.display(file), 1})
}

func parseKustomization(text []byte) (k types.Kustomization, err error) {
	if err := k.Unmarshal(text); err != nil {
		filter := redact.NewFilter(nil)
		hideValuesOf(filter, text)
		return k, errors.New(filter.Apply(err.Error()))
	}
	return k, nil
}

// kustomizationFile returns the folder's, or the name that it would have.
func (r *repo) kustomizationFile(dir string) (file string, exists bool) {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if _, err := r.stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name), true
		}
	}
	return filepath.Join(dir, konfig.DefaultKustomizationFileName()), false
}

// namedBy returns the real path of an entry of a kustomization.
func namedBy(file, entry string) string {
	if !filepath.IsAbs(entry) {
		entry = filepath.Join(filepath.Dir(file), entry)
	}
	return repository.RealPath(entry)
}

// prepare reads a folder's kustomization and all that it names, and returns its file.
func (run *kustomizeRun) prepare(dir string, h *host, edit func(*types.Kustomization, bool)) (string, error) {
	file, exists := run.kustomizationFile(dir)
	fail := func(err error) (string, error) { return file, fmt.Errorf("%s: %w", run.display(file), err) }
	switch run.visits++; {
	case slices.Contains(run.open, dir):
		return fail(errors.New("it is in a cycle of kustomizations that name each other"))
	case run.visits > maxVisits:
		return fail(fmt.Errorf("the build takes more than the limit of %d kustomizations", maxVisits))
	case !exists && edit == nil:
		return fail(errors.New("there is no such file"))
	}
	run.open = append(run.open, dir)
	defer func() { run.open = run.open[:len(run.open)-1] }()
	run.bundle.used[dir], run.bundle.used[repository.RealPath(file)] = true, true

	var k types.Kustomization
	if exists {
		text, err := run.readText(file)
		if err == nil {
			k, err = parseKustomization(text)
		}
		if err != nil {
			return fail(err)
		}
	}
	k.FixKustomization()
	if edit != nil {
		edit(&k, exists)
	}
	configs, err := run.restrict(&k, file, h)
	if err == nil {
		err = run.serve(file, k)
	}
	if err == nil && len(configs) > 0 {
		err = run.carryOut(configs, dir, file, k.Kind)
	}
	return file, err
}

// serve has kustomize read a kustomization in the place of a file.
func (run *kustomizeRun) serve(file string, k types.Kustomization) error {
	k.BuildMetadata = nil
	if k.Resources == nil {
		k.Resources = []string{}
	}
	if k.CheckEmpty() != nil || len(k.Resources) == 0 { // all that it had may be out of reach
		k.MetaData = &types.ObjectMeta{Name: "placement"}
	}
	text, err := sigsyaml.Marshal(k)
	run.prepared[file] = text
	return err
}

var (
	// address matches a resource that kustomize would fetch, by HTTP or with git.
	address = regexp.MustCompile(`(?is)^([a-z][a-z0-9+.-]*://|git::|github\.com[/:]|[a-z][a-z0-9-]*@.*[:/])`)
	// download matches any other file that it would fetch.
	download = regexp.MustCompile(`(?i)^https?:`)
)

// restrict takes out of a kustomization what needs the network or a program, and prepares the rest. It returns the
// SetPlacements among its transformers.
func (run *kustomizeRun) restrict(k *types.Kustomization, file string, h *host) ([]Object, error) {
	if len(k.HelmCharts)+len(k.HelmChartInflationGenerator) > 0 {
		run.leaveOut(file, "helmCharts", "its helmCharts", "Pipe in `kustomize build --enable-helm`.")
		k.HelmCharts, k.HelmChartInflationGenerator = nil, nil
	}
	if len(k.OpenAPI) > 0 { // kustomize keeps it in a global, which builds share
		run.leaveOut(file, "openapi", "its openapi", "Pipe in `kustomize build`.")
		k.OpenAPI = nil
	}
	for _, name := range filesRead(k) {
		if download.MatchString(name) {
			run.leaveOut(file, name, "what is built with "+name, "Pipe in `kustomize build`.")
			return nil, errUnreached
		}
		run.bundle.used[namedBy(file, name)] = true
	}
	var errs [5]error
	k.Resources, errs[0] = run.prepareResources(k.Resources, file)
	k.Components, errs[1] = run.prepareResources(k.Components, file)
	var configs []Object
	k.Transformers, configs, errs[2] = run.preparePlugins(k.Transformers, file)
	k.Generators, _, errs[3] = run.preparePlugins(k.Generators, file)
	k.Validators = nil // they change nothing
	errs[4] = run.markPatches(k, file, h)
	return configs, cmp.Or(errs[:]...)
}

// filesRead returns those that a kustomization names, other than its resources and plugins.
func filesRead(k *types.Kustomization) []string {
	names := slices.Concat(k.Crds, k.Configurations, patchFiles(k))
	for _, replacement := range k.Replacements {
		names = append(names, replacement.Path)
	}
	for _, generator := range k.ConfigMapGenerator {
		names = slices.Concat(names, withoutKeys(generator.FileSources), generator.EnvSources)
	}
	for _, generator := range k.SecretGenerator {
		names = slices.Concat(names, withoutKeys(generator.FileSources), generator.EnvSources)
	}
	return names
}

// withoutKeys returns the paths of a generator's files, each of which may be KEY=PATH.
func withoutKeys(sources []string) []string {
	paths := make([]string, len(sources))
	for i, source := range sources {
		paths[i] = source[strings.Index(source, "=")+1:]
	}
	return paths
}

func patchFiles(k *types.Kustomization) []string {
	var names []string
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) { //nolint:staticcheck // repositories still have them
		names = append(names, patch.Path)
	}
	for _, entry := range k.PatchesStrategicMerge { //nolint:staticcheck // likewise
		names = append(names, string(entry))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// leaveOut notes what is not built, at the line of a file that has some text.
func (run *kustomizeRun) leaveOut(file, text, what, remedy string) {
	run.isPartial = true
	if u := (Unreached{run.placeOf(text, file), what, remedy}); !slices.Contains(run.bundle.Unreached, u) {
		run.bundle.Unreached = append(run.bundle.Unreached, u)
	}
}

// placeOf returns the first line of a file that has some text, or else its first.
func (r *repo) placeOf(text, file string) Origin {
	origin := Origin{r.display(file), 1}
	if before, _, found := strings.Cut(r.textOf(file), text); found {
		origin.Line += strings.Count(before, "\n")
	}
	return origin
}

// prepareResources returns the entries that are in the repository. If some are not, the patches and other parts of
// the build may fail for want of them.
func (run *kustomizeRun) prepareResources(entries []string, file string) ([]string, error) {
	var kept []string
	for _, entry := range entries {
		if address.MatchString(entry) {
			run.leaveOut(file, entry, entry, "Pipe in `kustomize build`, or keep a copy in the repository.")
			continue
		}
		switch err := run.prepareResource(entry, file); {
		case err == nil:
			kept = append(kept, entry)
		case run.excludes(namedBy(file, entry)):
			run.isPartial = true
		default:
			return nil, err
		}
	}
	return kept, nil
}

func (run *kustomizeRun) prepareResource(entry, file string) error {
	real := namedBy(file, entry)
	info, err := run.stat(real)
	switch {
	case filepath.IsAbs(entry):
		return fmt.Errorf("%s: %s: want a relative path", run.display(file), entry)
	case err != nil:
		return fmt.Errorf("%s: %s: %w", run.display(file), entry, err)
	case info.IsDir():
		_, err := run.prepare(real, nil, nil)
		return err
	}
	run.bundle.used[real] = true
	text, err := run.readMarked(real)
	if err != nil {
		return fmt.Errorf("%s: %w", run.display(real), err)
	}
	run.served[real] = append(slices.Clip(text), '\n')
	if run.objects += bytes.Count(text, []byte(originKey)); run.objects > maxObjects {
		return fmt.Errorf("%s: the build has more than the limit of %d objects", run.display(file), maxObjects)
	}
	return nil
}
