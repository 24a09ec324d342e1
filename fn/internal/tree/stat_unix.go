//go:build unix

package tree

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives draft the owner and group of the file that it replaces, as far as the user may.
func keepOwner(draft *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = draft.Chown(-1, int(stat.Gid))
		_ = draft.Chown(int(stat.Uid), -1)
	}
}

// hardLinks returns how many hard links a file has.
func hardLinks(file fs.FileInfo) uint64 {
	if stat, ok := file.Sys().(*syscall.Stat_t); ok {
		return uint64(stat.Nlink) //nolint:unconvert // it is narrower on some systems
	}
	return 1
}

func isRunning(pid int) bool {
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
