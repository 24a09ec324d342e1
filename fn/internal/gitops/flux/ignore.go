package flux

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"placement.fn/set-placement/fn/internal/tree"
)

// sourceFiles are the files of the repository that a source's artifact has. They are not for concurrent use.
type sourceFiles struct {
	*tree.Repository
	ignore   string                         // of the source's spec
	patterns map[string][]gitignore.Pattern // of each folder that was read, by its path from the root
}

func (s sourceSpec) filesIn(repository *tree.Repository) sourceFiles {
	return sourceFiles{repository, s.Ignore, map[string][]gitignore.Pattern{}}
}

// manifestsIn returns the entries of the kustomization that Flux writes for a folder that has none. Flux fails on YAML that is no
// manifest, so that is an entry too, unless the folder may be another repository's.
func (f sourceFiles) manifestsIn(dir string, isGuess bool) []string {
	var entries []string
	hasKustomization := func(folder string) bool {
		file, exists := f.KustomizationFile(folder)
		return exists && !f.ignores(file)
	}
	for _, entry := range f.EntriesIn(dir, func(folder string) bool { return !hasKustomization(folder) }) {
		name := filepath.Join(dir, entry)
		isYAML := filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml"
		if isGuess && isYAML && !strings.Contains(f.TextOf(name), "kind") {
			continue
		}
		if hasKustomization(name) || isYAML && !f.ignores(name) {
			entries = append(entries, "./"+entry)
		}
	}
	return entries
}

// checkHas fails for a file that a build has read, and that the source's artifact lacks.
func (f sourceFiles) checkHas(name string) error {
	if name == f.Root || !tree.IsBelow(f.Root, name) || !f.ignores(name) {
		return nil
	}
	if info, err := f.Stat(name); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: a kustomization needs it, but Flux leaves it out of the source. See .sourceignore, and the source's ignore", f.Display(name))
	}
	return nil
}

// ignores reports whether the artifact lacks a file. Flux's default patterns hold only if there are no others.
func (f sourceFiles) ignores(name string) bool {
	below, _ := filepath.Rel(f.Root, name) // both are absolute
	segments := strings.Split(filepath.ToSlash(below), "/")
	var patterns []gitignore.Pattern
	for i := range segments {
		patterns = append(patterns, f.patternsIn(segments[:i])...)
	}
	patterns = append(patterns, patternsOf(f.ignore, nil)...)
	if len(patterns) == 0 {
		patterns = defaultPatterns()
	}
	return sourceignore.NewMatcher(patterns).Match(segments, false)
}

func (f sourceFiles) patternsIn(segments []string) []gitignore.Pattern {
	dir := filepath.Join(segments...)
	if _, isRead := f.patterns[dir]; !isRead {
		f.patterns[dir] = patternsOf(f.TextOf(filepath.Join(f.Root, dir, sourceignore.IgnoreFile)), segments)
	}
	return f.patterns[dir]
}

func patternsOf(text string, folder []string) []gitignore.Pattern {
	if text == "" {
		return nil
	}
	return sourceignore.ReadPatterns(strings.NewReader(text), folder)
}

var defaultPatterns = sync.OnceValue(func() []gitignore.Pattern { return sourceignore.DefaultPatterns(nil) })
