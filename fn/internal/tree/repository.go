package tree

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/kustomization"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/bundle"
)

// A Repository is a Tree with the files that a run was given. It is safe for concurrent use.
type Repository struct {
	Tree
	Files []*File

	base     string          // the folder that messages give paths from; empty for absolute paths
	remotes  []string        // their addresses
	branches []string        // that stand for the working tree
	excluded map[string]bool // by real path
}

var remoteURL = pattern.Lazy(`(?m)^\s*url\s*=\s*(\S+)`)

// RepositoryOf takes the root from the first folder among the files, or else from the first file.
func RepositoryOf(files []*File) *Repository {
	folder := filepath.Dir(files[0].Path)
	if i := slices.IndexFunc(files, func(f *File) bool { return f.Root != "" }); i >= 0 {
		folder = files[i].Root
	}
	r := &Repository{Files: files, excluded: map[string]bool{}}
	r.Tree, _ = Of(folder) // if a link leads the folder out of the tree, each read of it says so
	r.copies = &copies{}
	if !filepath.IsAbs(folder) {
		r.base = RealPath(".")
	}
	r.branches = append(gitBranches(r.Root), "HEAD", "main", "master")
	for _, match := range remoteURL().FindAllStringSubmatch(gitConfig(r.Root), -1) {
		r.remotes = append(r.remotes, match[1])
	}
	for _, f := range files {
		if f.Kind == bundle.Excluded {
			r.excluded[RealPath(f.Path)] = true
		}
	}
	return r
}

// With returns the repository as it would be with other texts in some files. Nothing is written.
func (r *Repository) With(edited Texts) *Repository {
	if len(edited) == 0 {
		return r
	}
	other := *r
	other.edited = Texts{}
	maps.Copy(other.edited, r.edited)
	maps.Copy(other.edited, edited)
	other.added = newEntriesFor(other.edited)
	other.Files = slices.Clone(r.Files)
	for i, f := range r.Files {
		if text, isEdited := edited[RealPath(f.Path)]; isEdited && f.Stream != nil {
			other.Files[i] = new(*f)
			other.Files[i].Stream = stream.Cut(text, 1)
		}
	}
	return &other
}

// repositoryName is the same for each spelling of a Git address, and for its forks.
func repositoryName(url string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(url), ".git"))
}

var schemeAndUser = pattern.Lazy(`^([a-z+]+://)?([^@/]*@)?`)

// hostAndPath is the same for the HTTPS and SSH spellings of a Git address.
func hostAndPath(url string) string {
	url = schemeAndUser().ReplaceAllString(strings.ToLower(url), "")
	return strings.TrimSuffix(strings.TrimRight(strings.Replace(url, ":", "/", 1), "/"), ".git")
}

// MayBeAt reports whether a Git address could be this repository's. The address and the remotes may be unknown.
func (r *Repository) MayBeAt(url string) bool {
	return url == "" || len(r.remotes) == 0 || strings.Contains(url, "${") || slices.Contains(lists.Map(r.remotes, repositoryName), repositoryName(url))
}

// IsAt reports whether a Git address is the address of one of this repository's remotes.
func (r *Repository) IsAt(url string) bool {
	return url != "" && slices.Contains(lists.Map(r.remotes, hostAndPath), hostAndPath(url))
}

// IsWorkingTree reports whether a source's revision stands for the files as they are. The revision may be empty or unknown.
func (r *Repository) IsWorkingTree(revision string) bool {
	return revision == "" || strings.Contains(revision, "${") || slices.Contains(r.branches, strings.TrimPrefix(revision, "refs/heads/"))
}

// Display returns what messages call the file at a real path.
func (r *Repository) Display(real string) string {
	if around, isInCopy := r.copies.around(real); isInCopy {
		below, _ := filepath.Rel(around.Dir, real) // both are absolute
		return around.Prefix + filepath.ToSlash(below)
	}
	if relative, err := filepath.Rel(r.base, real); r.base != "" && err == nil {
		return relative
	}
	return real
}

// A Portable name starts with one of these.
const (
	fromRoot = "//"
	asGiven  = "="
)

// Portable returns a name for a file that is the same in each copy of the repository. It takes what messages call the file.
func (r *Repository) Portable(name string) string {
	below, err := filepath.Rel(r.Root, filepath.Join(r.base, name))
	if err != nil || !filepath.IsLocal(below) || r.FromPortable(fromRoot+below) != name {
		return asGiven + name
	}
	return fromRoot + below
}

// FromPortable undoes Portable.
func (r *Repository) FromPortable(portable string) string {
	if below, isFromRoot := strings.CutPrefix(portable, fromRoot); isFromRoot {
		return r.Display(filepath.Join(r.Root, below))
	}
	return strings.TrimPrefix(portable, asGiven)
}

// ExcludesFile reports whether the run passes over a file.
func (r *Repository) ExcludesFile(name string) bool {
	return len(r.excluded) > 0 && r.excluded[RealPath(name)]
}

// Excludes reports whether the run passes over a file, or over a folder's kustomization.
func (r *Repository) Excludes(real string) bool {
	file, _ := r.KustomizationFile(real)
	return r.excluded[real] || r.ExcludesFile(file)
}

// Whole returns the repository with all its files, hidden overlays included. That is r itself if the run was given them all.
func (r *Repository) Whole() (*Repository, error) {
	isOfRoot := func(f *File) bool { return f.Root != "" && RealPath(f.Root) == r.Root }
	isHiddenOverlay := func(f *File) bool { return f.Kind == bundle.Hidden && kustomization.IsFile(f.Path) }
	if len(r.excluded) == 0 && slices.ContainsFunc(r.Files, isOfRoot) && !slices.ContainsFunc(r.Files, isHiddenOverlay) {
		return r, nil
	}
	paths := []string{r.Display(r.Root)}
	listed, _ := List(paths, nil) // reading them tells of any error
	for _, f := range listed {
		if isHiddenOverlay(f) {
			paths = append(paths, filepath.Dir(f.Path))
		}
	}
	for _, f := range r.Files {
		if path := cmp.Or(f.Root, f.Path); f.Kind != bundle.Excluded && !slices.Contains(paths, path) {
			paths = append(paths, path) // it may be in a hidden folder
		}
	}
	files, err := r.readInside(paths...)
	switch {
	case err != nil:
		return nil, err
	case len(files) == 0:
		return r, nil
	}
	return RepositoryOf(files), nil
}

// FilesAround returns the files of a file's Git repository, then the files of its folder, and then the file itself.
func (r *Repository) FilesAround(file *File) []*File {
	dirs := []string{filepath.Dir(file.Path)}
	if _, err := os.Lstat(filepath.Join(r.Root, ".git")); err == nil {
		dirs = slices.Insert(dirs, 0, r.Root)
	}
	var all []*File
	for _, dir := range dirs {
		files, _ := r.readInside(dir) // a broken file elsewhere is no matter
		all = append(all, files...)
	}
	return append(all, file)
}

// readInside is Read, without the files that are links out of the repository.
func (r *Repository) readInside(paths ...string) ([]*File, error) {
	files, err := Read(paths, nil, nil)
	return slices.DeleteFunc(files, func(f *File) bool { return !r.Holds(RealPath(f.Path)) }), err
}

// IsInSubmodule reports whether a file is in another Git repository, inside this Git repository.
func (r *Repository) IsInSubmodule(real string) bool {
	root := GitRoot(real)
	return root != r.Root && root != "" && IsBelow(r.Root, root) && GitRoot(r.Root) == r.Root
}
