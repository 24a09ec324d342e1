package flux

import (
	"path/filepath"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"placement.fn/set-placement/fn/internal/gitops"
)

// manifestsIn returns the entries of the kustomization that Flux writes for a folder that has none.
func (s sourceSpec) manifestsIn(dir string, env gitops.Env) []string {
	var entries []string
	for _, entry := range env.EntriesIn(dir, func(folder string) bool { return !env.HasKustomization(folder) }) {
		name := filepath.Join(dir, entry)
		isFolder := env.HasKustomization(name)
		if (isFolder || env.MayHoldManifests(name, ".yaml", ".yml")) && !s.ignores(name, isFolder, env) {
			entries = append(entries, "./"+entry)
		}
	}
	return entries
}

// ignores reports whether the source's artifact lacks a file or a folder. Flux's default patterns hold only if there are no others.
func (s sourceSpec) ignores(name string, isFolder bool, env gitops.Env) bool {
	below, _ := filepath.Rel(env.Root, name) // both are absolute
	segments := strings.Split(filepath.ToSlash(below), "/")
	var patterns []gitignore.Pattern
	for i := range segments {
		text := env.TextOf(filepath.Join(env.Root, filepath.Join(segments[:i]...), sourceignore.IgnoreFile))
		patterns = append(patterns, sourceignore.ReadPatterns(strings.NewReader(text), segments[:i])...)
	}
	patterns = append(patterns, sourceignore.ReadPatterns(strings.NewReader(s.Ignore), nil)...)
	if len(patterns) == 0 {
		patterns = sourceignore.DefaultPatterns(nil)
	}
	return sourceignore.NewMatcher(patterns).Match(segments, isFolder)
}
