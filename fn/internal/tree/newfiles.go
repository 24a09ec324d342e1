package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/transformers/bundle"
)

// This file has a Tree show the edited files that are not on the disk yet, and their folders.

// NewFile returns an empty file that an Edit may create at an absolute path. It returns nil if something is there, or if the path
// is hidden, leads through a link, or leaves the repository.
func (r *Repository) NewFile(path string) *File {
	below, err := filepath.Rel(r.Root, path)
	isHidden := func(name string) bool { return strings.HasPrefix(name, ".") }
	if err != nil || slices.ContainsFunc(strings.Split(below, string(filepath.Separator)), isHidden) || !isMissing(path) {
		return nil
	}
	parent := filepath.Dir(path)
	for isMissing(parent) {
		parent = filepath.Dir(parent)
	}
	if RealPath(parent) != parent || !r.IsDir(parent) {
		return nil
	}
	return &File{Stream: stream.Cut(nil, 1), Path: r.Display(path), Kind: bundle.Foreign, IsNew: true}
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// A newEntry is a file or a folder that only a Tree has.
type newEntry struct {
	name  string
	isDir bool
}

func (e newEntry) Name() string       { return e.name }
func (e newEntry) IsDir() bool        { return e.isDir }
func (e newEntry) Size() int64        { return 0 }
func (e newEntry) ModTime() time.Time { return time.Time{} }
func (e newEntry) Sys() any           { return nil }

func (e newEntry) Mode() fs.FileMode {
	if e.isDir {
		return fs.ModeDir | newFolderMode
	}
	return newFileMode
}

const (
	newFileMode   fs.FileMode = 0o644
	newFolderMode fs.FileMode = 0o755
)

// newEntriesFor returns the files and folders that some texts add, by their paths.
func newEntriesFor(edited Texts) map[string]newEntry {
	entries := map[string]newEntry{}
	for file := range edited {
		for path := file; isMissing(path); path = filepath.Dir(path) {
			entries[path] = newEntry{filepath.Base(path), path != file}
		}
	}
	return entries
}

func (t Tree) newEntriesIn(folder string) []fs.DirEntry {
	var entries []fs.DirEntry
	for path, entry := range t.added {
		if filepath.Dir(path) == folder {
			entries = append(entries, fs.FileInfoToDirEntry(entry))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}
