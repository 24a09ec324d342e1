package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// This file has the kernel tell in one call that a path has no symbolic link. Else each name on the path takes a call.

func openWithoutLinks(path string, flags uint64) (int, error) {
	return unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: flags | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
}

// evalSymlinks is filepath.EvalSymlinks.
func evalSymlinks(path string) (string, error) {
	switch fd, err := openWithoutLinks(path, unix.O_PATH); {
	case err == nil:
		return filepath.Clean(path), unix.Close(fd)
	case errors.Is(err, unix.ENOTDIR), errors.Is(err, unix.ENOENT) && path != "":
		return "", &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	return filepath.EvalSymlinks(path)
}

// openInRoot opens a real path below a root. It fails if a link that was put on the path meanwhile leaves the root.
func openInRoot(root, below string) (*os.File, error) {
	real := filepath.Join(root, below)
	if fd, err := openWithoutLinks(real, unix.O_RDONLY); err == nil {
		return os.NewFile(uintptr(fd), real), nil
	}
	return os.OpenInRoot(root, below)
}
