package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ErrOutside is the error for a path that a Tree does not hold.
var ErrOutside = errors.New("it is outside the repository")

// A Tree is the files that builds and charts may read: the files below a root, without git's own folder, where a CI system
// keeps its token. Its errors don't name the file.
type Tree struct {
	Root   string // a real path
	edited Texts
	added  map[string]newEntry // what the edited texts add, by path
	copies *copies
}

// Texts stand in for files, by real path.
type Texts map[string][]byte

// Of returns the Tree for a path that the user gave. Its root is git's, or else the current directory. A folder that is
// in neither is its own root.
//
// A link in a repository may be a stranger's. If a link on the path leaves its repository, Of returns the Tree of
// that repository, and an error.
func Of(path string) (Tree, error) {
	path = filepath.Clean(path)
	current := RealPath(".")
	reached := current
	if top := filepath.VolumeName(path) + string(filepath.Separator); strings.HasPrefix(path, top) {
		reached, path = top, path[len(top):]
	}
	for name := range strings.SplitSeq(path, string(filepath.Separator)) {
		next := filepath.Join(reached, name)
		target := RealPath(next)
		if target != next {
			if around := (Tree{Root: rootAround(reached, current)}); around.Root != "" && !around.Holds(target) {
				return around, errors.New("it is reached by a link that leads out of the repository. Name the link's target itself")
			}
		}
		reached = target
	}
	if isRegular(reached) {
		reached = filepath.Dir(reached)
	}
	return Tree{Root: cmp.Or(rootAround(reached, current), reached)}, nil
}

// rootAround returns git's root for a real path, or else the current directory if the path is in it, or else "".
func rootAround(real, current string) string {
	root := GitRoot(real)
	if below, err := filepath.Rel(current, real); root == "" && err == nil && filepath.IsLocal(below) {
		return current
	}
	return root
}

// Holds reports whether a real path is in the Tree.
func (t Tree) Holds(real string) bool {
	below, err := filepath.Rel(t.rootOf(real), real)
	return err == nil && filepath.IsLocal(below) && !IsOfGit(below)
}

// Resolve returns the real path of a file that exists in the Tree. The name is absolute.
func (t Tree) Resolve(name string) (string, error) {
	if _, isAdded := t.added[name]; isAdded {
		return name, nil
	}
	real, err := evalSymlinks(name)
	switch {
	case err == nil && t.Holds(real):
		return real, nil
	case err == nil || !t.Holds(name):
		return "", ErrOutside
	}
	return "", WithoutPath(err)
}

// Stat follows links.
func (t Tree) Stat(name string) (fs.FileInfo, error) {
	if entry, isAdded := t.added[name]; isAdded {
		return entry, nil
	}
	real, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(real)
	return info, WithoutPath(err)
}

// Open opens a regular file or a folder. To open a pipe would be to wait for ever.
func (t Tree) Open(name string) (*os.File, error) {
	real, err := t.Resolve(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(real); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	root := t.rootOf(real)
	below, _ := filepath.Rel(root, real) // Resolve has checked it
	file, err := openInRoot(root, below)
	return file, WithoutPath(err)
}

// ReadFile returns the bytes of a file that has at most limit.
func (t Tree) ReadFile(name string, limit int64) ([]byte, error) {
	if len(t.edited) > 0 {
		if text, isEdited := t.edited[RealPath(name)]; isEdited {
			return text, nil
		}
	}
	file, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, WithoutPath(err)
	case info.IsDir():
		return nil, errors.New("it is not a regular file")
	case info.Size() > limit:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	text := make([]byte, info.Size())
	_, err = io.ReadFull(file, text)
	return text, WithoutPath(err)
}

// ReadDir returns the entries of a folder, in no order.
func (t Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	if t.added[name].isDir {
		return t.newEntriesIn(name), nil
	}
	folder, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	entries, err := folder.ReadDir(-1)
	return append(entries, t.newEntriesIn(name)...), WithoutPath(err)
}

// FS returns the files that the Tree holds below a folder.
func (t Tree) FS(dir string) fs.FS {
	return folderFS{t, dir}
}

type folderFS struct {
	tree Tree
	dir  string
}

func (f folderFS) Open(name string) (fs.File, error) {
	file, err := f.tree.Open(filepath.Join(f.dir, name))
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file, nil
}
