package tree

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"placement.fn/set-placement/internal/pattern"
)

// A draft is the new text of a file, in a hidden file beside it. Its name has the ID of the process that writes it.

var draftName = pattern.Lazy(`^\.set-placement-(\d+)(-\d+)?$`)

func draftPattern() string {
	return fmt.Sprintf(".set-placement-%d-*", os.Getpid())
}

// RemoveDrafts deletes the drafts that a killed run has left beside the files. A run that is still at work keeps its own.
func RemoveDrafts(files []*File) {
	done := map[string]bool{}
	for _, f := range files {
		dir := filepath.Dir(RealPath(f.Path))
		if f.Stream == nil || done[dir] {
			continue
		}
		done[dir] = true
		entries, _ := os.ReadDir(dir) // what cannot be listed or removed is hidden, and harms no file
		for _, entry := range entries {
			match := draftName().FindStringSubmatch(entry.Name())
			if match == nil {
				continue
			}
			if pid, err := strconv.ParseInt(match[1], 10, 32); err != nil || int(pid) == os.Getpid() || !isRunning(int(pid)) {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
}
