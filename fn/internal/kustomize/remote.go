package kustomize

import (
	"errors"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"placement.fn/set-placement/fn/internal/fetch"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
)

// This file puts the path of a pulled copy in the place of each address in a kustomization.

// pull returns the entry for a copy of what an address names. Without a copy, the Record has the reason.
func (run *buildRun) pull(address, file string, kind manifest.SourceKind, get func(string) (fetch.Remote, error)) (entry string, isPulled bool) {
	remote, err := get(address)
	if err == nil {
		run.Include(remote.Copy)
		entry, err = filepath.Rel(filepath.Dir(file), remote.Path)
	}
	if err == nil {
		return entry, true
	}
	u := manifest.Unreached{Origin: run.placeOf(address, file), Kind: kind, What: fetch.WithoutLogin(address)}
	if kind == manifest.RemoteFile {
		u.What = "what is built with " + u.What
	}
	if errors.Is(err, fetch.ErrNotPulled) {
		u.Flag = "--pull"
		u.Remedy = "Give --pull, or keep a copy in the repository, or pipe in `kustomize build`."
	} else {
		u.What += ", which was not pulled: " + err.Error()
		u.Remedy = "Correct that, or keep a copy in the repository."
	}
	run.note(u)
	return "", false
}

// prepareFiles pulls the remote files of a kustomization, other than its resources. A build cannot go on without such a file.
func (run *buildRun) prepareFiles(k *types.Kustomization, file string) error {
	paths, sources := filesRead(k)
	for _, path := range paths {
		if err := run.prepareFile(path, file); err != nil {
			return err
		}
	}
	for _, source := range sources {
		path := withoutKey(*source)
		key := strings.TrimSuffix(*source, path)
		if err := run.prepareFile(&path, file); err != nil {
			return err
		}
		*source = key + path
	}
	return nil
}

func (run *buildRun) prepareFile(path *string, file string) error {
	if download().MatchString(*path) {
		entry, isPulled := run.pull(*path, file, manifest.RemoteFile, run.Remotes.File)
		if !isPulled {
			return errUnreached
		}
		*path = entry
	}
	if *path != "" {
		run.record.Used[namedBy(file, *path)] = true
	}
	return nil
}

// filesRead returns the fields of a kustomization that name a file, other than its resources and plugins. A source may be KEY=PATH.
//
//nolint:staticcheck // repositories still have the deprecated lists
func filesRead(k *types.Kustomization) (paths, sources []*string) {
	paths = append(pointersTo(k.Crds), pointersTo(k.Configurations)...)
	for _, patches := range [][]types.Patch{k.Patches, k.PatchesJson6902} {
		for i := range patches {
			paths = append(paths, &patches[i].Path)
		}
	}
	for i := range k.PatchesStrategicMerge {
		paths = append(paths, (*string)(&k.PatchesStrategicMerge[i]))
	}
	for i := range k.Replacements {
		paths = append(paths, &k.Replacements[i].Path)
	}
	for _, generator := range k.ConfigMapGenerator {
		paths = append(paths, pointersTo(generator.EnvSources)...)
		sources = append(sources, pointersTo(generator.FileSources)...)
	}
	for _, generator := range k.SecretGenerator {
		paths = append(paths, pointersTo(generator.EnvSources)...)
		sources = append(sources, pointersTo(generator.FileSources)...)
	}
	return paths, sources
}

func pointersTo(texts []string) []*string {
	pointers := make([]*string, len(texts))
	for i := range texts {
		pointers[i] = &texts[i]
	}
	return pointers
}

// withoutKey returns the path of a generator's file, which may be KEY=PATH.
func withoutKey(source string) string {
	return source[strings.Index(source, "=")+1:]
}

// displayEntry names a pulled entry by its address.
func (b *Builder) displayEntry(entry, real string) string {
	if b.Holds(real) && !tree.IsBelow(b.Root, real) {
		return b.Display(real)
	}
	return entry
}
