//go:build !unix

package tree

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do where a new file takes its rights from its directory.
func keepOwner(*os.File, fs.FileInfo) {}

// hardLinks returns 1 where a file's information doesn't tell of its hard links.
func hardLinks(fs.FileInfo) uint64 {
	return 1
}

func isRunning(pid int) bool {
	_, err := os.FindProcess(pid)
	return err == nil
}
