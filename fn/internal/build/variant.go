package build

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/stream"
)

// texts stand in for files, by real path.
type texts map[string][]byte

func (t texts) digest() [sha256.Size]byte {
	hash := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(hash, "%q %d %s", path, len(t[path]), t[path])
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// A variant is the build of some files with other texts in their place.
type variant struct {
	repo     *repo
	bundles  []*Bundle
	releases map[string]*Release // by key
}

// variants builds some files with different texts, each only once.
type variants struct {
	files   []*repository.File
	options Options
	built   map[[sha256.Size]byte]*variant
}

func newVariants(files []*repository.File, options Options) *variants {
	options.TraceLayers = true
	return &variants{files, options, map[[sha256.Size]byte]*variant{}}
}

// with leaves the charts unread. A bundle that does not build has its error.
func (v *variants) with(edited texts) *variant {
	digest := edited.digest()
	if v.built[digest] != nil {
		return v.built[digest]
	}
	r := newRepo(v.files, v.options)
	r.edited = edited
	files := slices.Clone(v.files)
	for i, f := range files {
		if len(edited) == 0 {
			break
		}
		if text, isEdited := edited[repository.RealPath(f.Path)]; isEdited && f.Stream != nil {
			files[i] = new(*f)
			files[i].Stream = stream.Cut(text, 1)
		}
	}
	built := &variant{repo: r, bundles: r.bundlesWithErrors(files), releases: map[string]*Release{}}
	for _, release := range ReleasesOf(built.bundles) {
		built.releases[release.key()] = release
	}
	v.built[digest] = built
	return built
}
