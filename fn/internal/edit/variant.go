package edit

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/tree"
)

// A variant is the expansion of a repository with other texts in some files. Its charts are not opened.
type variant struct {
	*gitops.Expansion
	releases map[string]*gitops.Release // by key
}

// variants expands one repository with different texts, each only once.
type variants struct {
	repository *tree.Repository
	options    gitops.Options
	built      map[[sha256.Size]byte]*variant
}

func newVariants(repository *tree.Repository, options gitops.Options) *variants {
	options.TraceLayers = true
	return &variants{repository, options, map[[sha256.Size]byte]*variant{}}
}

// with returns a variant even if a root does not build: that root has its error.
func (v *variants) with(edited tree.Texts) *variant {
	digest := digestOf(edited)
	if v.built[digest] == nil {
		built := &variant{gitops.Build(v.repository.With(edited), v.options), map[string]*gitops.Release{}}
		for _, release := range built.Releases() {
			built.releases[release.Key()] = release
		}
		v.built[digest] = built
	}
	return v.built[digest]
}

func digestOf(texts tree.Texts) [sha256.Size]byte {
	hash := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		fmt.Fprintf(hash, "%q %d %s", path, len(texts[path]), texts[path])
	}
	return [sha256.Size]byte(hash.Sum(nil))
}
