package kustomize

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/pattern"
)

// This file takes out of a kustomization what needs the network or a program.

var (
	// address matches a resource that kustomize would fetch, by HTTP or with git.
	address = pattern.Lazy(`(?is)^([a-z][a-z0-9+.-]*://|git::|github\.com[/:]|[a-z][a-z0-9-]*@.*[:/])`)
	// download matches any other file that it would fetch.
	download = pattern.Lazy(`(?i)^https?:`)
)

// restrict takes out of a kustomization what needs the network or a program, and prepares the rest. It returns the
// SetPlacements among its transformers.
func (run *buildRun) restrict(k *types.Kustomization, file string, overlay *Overlay) ([]manifest.Object, error) {
	if len(k.OpenAPI) > 0 { // kustomize keeps it in a global, which builds share
		run.leaveOut(file, "openapi", "its openapi", "Pipe in `kustomize build`.")
		k.OpenAPI = nil
	}
	if err := run.prepareFiles(k, file); err != nil {
		return nil, err
	}
	rendered, err := run.inflate(k, file)
	if err != nil {
		return nil, err
	}
	var errs [5]error
	k.Resources, errs[0] = run.prepareResources(k.Resources, file)
	k.Resources = append(k.Resources, rendered...)
	k.Components, errs[1] = run.prepareResources(k.Components, file)
	var configs []manifest.Object
	k.Transformers, configs, errs[2] = run.preparePlugins(k.Transformers, file)
	k.Generators, _, errs[3] = run.preparePlugins(k.Generators, file)
	k.Validators = nil // they change nothing
	errs[4] = run.markPatches(k, file, overlay)
	return configs, cmp.Or(errs[:]...)
}

// leaveOut notes what is not built, at the line of a file that has some text.
func (run *buildRun) leaveOut(file, text, what, remedy string) {
	run.note(manifest.Unreached{Origin: run.placeOf(text, file), What: what, Remedy: remedy})
}

func (run *buildRun) note(u manifest.Unreached) {
	run.isPartial = true
	if !slices.Contains(run.record.Unreached, u) {
		run.record.Unreached = append(run.record.Unreached, u)
	}
}

// placeOf returns the first line of a file that has some text, or else its first.
func (b *Builder) placeOf(text, file string) manifest.Origin {
	origin := manifest.Origin{File: b.Display(file), Line: 1}
	if before, _, found := strings.Cut(b.TextOf(file), text); found {
		origin.Line += strings.Count(before, "\n")
	}
	return origin
}

// prepareResources returns the entries that are in the repository, or were pulled. If some are not, the patches and other parts of
// the build may fail for want of them.
func (run *buildRun) prepareResources(entries []string, file string) ([]string, error) {
	var kept []string
	for _, entry := range entries {
		if address().MatchString(entry) {
			pulled, isPulled := run.pull(entry, file, manifest.RemoteBase, run.Remotes.Base)
			if !isPulled {
				continue
			}
			run.record.Reached[Source{run.placeOf(entry, file), entry}] = true
			entry = pulled
		}
		switch err := run.prepareResource(entry, file); {
		case err == nil:
			kept = append(kept, entry)
		case run.Excludes(namedBy(file, entry)):
			run.isPartial = true
		default:
			return nil, err
		}
	}
	return kept, nil
}

func (run *buildRun) prepareResource(entry, file string) error {
	real := namedBy(file, entry)
	info, err := run.Stat(real)
	switch {
	case filepath.IsAbs(entry):
		return fmt.Errorf("%s: %s: want a relative path", run.Display(file), entry)
	case err != nil:
		return fmt.Errorf("%s: %s: %w", run.Display(file), run.displayEntry(entry, real), err)
	case info.IsDir():
		_, err := run.prepare(real, nil)
		return err
	}
	run.record.Used[real] = true
	text, err := run.readMarked(real)
	if err != nil {
		return fmt.Errorf("%s: %w", run.Display(real), err)
	}
	run.served[real] = append(slices.Clip(text), '\n')
	if run.objects += bytes.Count(text, []byte(originKey)); run.objects > maxObjects {
		return fmt.Errorf("%s: the build has more than the limit of %d objects", run.Display(file), maxObjects)
	}
	return nil
}
