package repository

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/kustomization"
)

// Root returns the top of the Git repository that a file is in, or else the current directory.
func Root(path string) string {
	return cmp.Or(gitRoot(path), resolve("."))
}

// gitRoot returns the top of the Git repository that a file is in, or "".
func gitRoot(path string) string {
	for dir := resolve(path); filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// PatchedBy returns the directory of a kustomization that names the file as a patch, or "". It looks above the file, and
// in all of its repository.
func PatchedBy(path string) string {
	dirs := slices.Collect((&File{Path: path}).directories())
	target := resolve(path)
	root := Root(path)
	if (&File{Path: path, Root: root}).isOutsideRoot() {
		root = filepath.Dir(target)
	}
	_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error { // what cannot be read is not built either
		switch {
		case err != nil || entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case kustomization.IsFile(name):
			dirs = append(dirs, filepath.Dir(name))
		}
		return nil
	})
	for _, dir := range dirs {
		if slices.ContainsFunc(kustomization.PatchFiles(dir, textOf), func(patch string) bool { return resolve(patch) == target }) {
			return dir
		}
	}
	return ""
}

// HasKustomization reports whether a directory that a file names has one, and whether that directory was found at all.
// Its path counts from the top of the Git repository. Without one, the current directory and the file's own are tried.
func HasKustomization(file, dir string) (has, found bool) {
	roots := []string{".", filepath.Dir(file)}
	if root := gitRoot(file); root != "" {
		roots = []string{root}
	}
	for _, root := range roots {
		if info, err := os.Stat(filepath.Join(root, dir)); err == nil && info.IsDir() {
			_, has = kustomization.In(filepath.Join(root, dir), textOf)
			return has, true
		}
	}
	return false, false
}

// textOf returns "" for what is no file, or cannot be read.
func textOf(path string) string {
	if !isRegular(path) {
		return ""
	}
	text, _ := ReadText(path, nil, stream.MaxInput)
	return string(text)
}
