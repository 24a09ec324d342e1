package tree

import (
	"path/filepath"
	"sync"
)

// A Copy is a folder outside the repository that a run has filled, with another revision or with a remote base.
type Copy struct {
	Dir    string // a real path
	Prefix string // what messages put before the path of a file in Dir
}

// copies has each Copy that a Tree holds, by its Dir. The nil value has none.
type copies struct {
	byDir sync.Map
}

func (c *copies) around(real string) (Copy, bool) {
	for dir := real; c != nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found, isThere := c.byDir.Load(dir); isThere {
			return found.(Copy), true
		}
	}
	return Copy{}, false
}

// rootOf returns the folder that a read of a real path is confined to.
func (t Tree) rootOf(real string) string {
	if around, isInCopy := t.copies.around(real); isInCopy {
		return around.Dir
	}
	return t.Root
}

// Include lets builds and charts of the repository read a Copy, and returns a repository whose root is that Copy.
func (r *Repository) Include(c Copy) *Repository {
	r.copies.byDir.Store(c.Dir, c)
	other := *r
	other.Root = c.Dir
	return &other
}

// Unedited returns the files as they are on the disk.
func (t Tree) Unedited() Tree {
	t.edited = nil
	t.added = nil
	return t
}

// IsInCopy reports whether a file is in a Copy.
func (r *Repository) IsInCopy(real string) bool {
	_, isInCopy := r.copies.around(real)
	return isInCopy
}
