package flux

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/tree"
)

// manifestsIn returns the entries of the kustomization that Flux writes for a folder that has none. Flux fails on YAML that is no
// manifest, so that is an entry too, unless the folder may be another repository's.
func (s sourceSpec) manifestsIn(dir string, isGuess bool, env gitops.Env) []string {
	var entries []string
	hasKustomization := func(folder string) bool {
		file, exists := env.KustomizationFile(folder)
		return exists && !s.ignores(file, env)
	}
	for _, entry := range env.EntriesIn(dir, func(folder string) bool { return !hasKustomization(folder) }) {
		name := filepath.Join(dir, entry)
		isYAML := filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml"
		if isGuess && isYAML && !strings.Contains(env.TextOf(name), "kind") {
			continue
		}
		if hasKustomization(name) || isYAML && !s.ignores(name, env) {
			entries = append(entries, "./"+entry)
		}
	}
	return entries
}

// checkHas fails for a file that a build has read, and that the source's artifact lacks.
func (s sourceSpec) checkHas(name string, env gitops.Env) error {
	if info, err := env.Stat(name); err == nil && !info.IsDir() && tree.IsBelow(env.Root, name) && s.ignores(name, env) {
		return fmt.Errorf("%s: a kustomization needs it, but Flux leaves it out of the source. See .sourceignore, and the source's ignore", env.Display(name))
	}
	return nil
}

// ignores reports whether the source's artifact lacks a file. Flux's default patterns hold only if there are no others.
func (s sourceSpec) ignores(name string, env gitops.Env) bool {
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
	return sourceignore.NewMatcher(patterns).Match(segments, false)
}
