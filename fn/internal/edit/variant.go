package edit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/parallel"
)

// A variant is the expansion of a repository with other texts in some files. Only the charts that may deploy more are rendered.
type variant struct {
	*gitops.Expansion
	err          error
	destinations []*gitops.Destination
	sources      []*Source // with the sources of the files of values
	byKey        map[string]*Source
	sourcesOf    map[string][]*Source // that are built from each file
	rootsOf      map[string][]string  // the names of the roots that have a source in each file

	named map[*gitops.Root]map[string]bool // see namedBy
}

// variants expands one repository with different texts, each only once.
type variants struct {
	repository *tree.Repository
	options    gitops.Options
	built      map[[sha256.Size]byte]*variant
	charts     chartSurvey
}

func newVariants(repository *tree.Repository, options gitops.Options, charts chartSurvey) *variants {
	options.TraceLayers = true
	return &variants{repository, options, map[[sha256.Size]byte]*variant{}, charts}
}

// with returns a variant even if a root does not build: that root has its error.
func (v *variants) with(edited tree.Texts) *variant {
	digest := digestOf(edited)
	if v.built[digest] == nil {
		v.built[digest] = v.expand(edited)
	}
	return v.built[digest]
}

func (v *variants) expand(edited tree.Texts) *variant {
	built := &variant{
		Expansion: gitops.Build(v.repository.With(edited), v.options),
		byKey:     map[string]*Source{}, sourcesOf: map[string][]*Source{},
		rootsOf: map[string][]string{}, named: map[*gitops.Root]map[string]bool{},
	}
	mayDeployMore := func(r *gitops.Release) bool { return v.charts.mayDeployMore(built.Expansion, r) }
	parallel.Map(built.Releases(), mayDeployMore) // so that the charts are pulled at once
	built.err = cmp.Or(built.Follow(mayDeployMore, func(int, int) {}), built.Err())
	built.destinations = built.Destinations()
	sourcesIn := func(d *gitops.Destination) []*Source { return sourcesOf(d, built.Expansion, v.options.Deployers) }
	for _, s := range slices.Concat(parallel.Map(built.destinations, sourcesIn)...) {
		built.sources = append(built.sources, s.withValuesFiles()...)
	}
	for _, s := range built.sources {
		built.byKey[s.key] = s
		for _, path := range s.files() {
			built.sourcesOf[path] = append(built.sourcesOf[path], s)
			if roots := built.rootsOf[path]; !slices.Contains(roots, s.Destination.Root) {
				built.rootsOf[path] = append(roots, s.Destination.Root)
			}
		}
	}
	return built
}

// uses reports whether a source is built from a file.
func (v *variant) uses(real string) bool {
	return len(v.rootsOf[real]) > 0
}

func digestOf(texts tree.Texts) [sha256.Size]byte {
	hash := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		fmt.Fprintf(hash, "%q %d %s", path, len(texts[path]), texts[path])
	}
	return [sha256.Size]byte(hash.Sum(nil))
}
