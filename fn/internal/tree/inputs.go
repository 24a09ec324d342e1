package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"placement.fn/set-placement/internal/pattern"
)

// This file looks at the paths that the user names, which need not be in a repository.

// Folder returns the files below a path, if it is a folder.
func Folder(path string) (_ fs.FS, isFolder bool) {
	info, err := os.Stat(path)
	return os.DirFS(path), err == nil && info.IsDir() && path != Stdin
}

// CheckFolder fails unless a path is a folder that can be listed.
func CheckFolder(path string) error {
	_, err := os.ReadDir(path)
	return WithoutPath(err)
}

// IsSameFile reports whether two paths lead to one file.
func IsSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// IsMissing reports whether nothing is at a path.
func IsMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// IsOnDisk reports whether a path names a regular file, and not a pipe or a descriptor as `<(sops -d secrets.yaml)` does.
func IsOnDisk(path string) bool {
	absolute, err := filepath.Abs(path)
	return err == nil && path != Stdin && isRegular(absolute) && !descriptorPath().MatchString(absolute)
}

var descriptorPath = pattern.Lazy(`^/(dev/stdin$|dev/fd/|proc/[^/]+/fd/)`)

// IsLink reports whether a path is a symbolic link.
func IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeSymlink
}
