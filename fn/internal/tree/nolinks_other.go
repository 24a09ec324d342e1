//go:build !linux

package tree

import (
	"os"
	"path/filepath"
)

func evalSymlinks(path string) (string, error) {
	return filepath.EvalSymlinks(path)
}

func openInRoot(root, below string) (*os.File, error) {
	return os.OpenInRoot(root, below)
}
