//go:build unix && !linux

package process

import (
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// This file reads the table of processes. A process that has ended has no children and no memory.

const measuringInterval = 200 * time.Millisecond

func childrenOf(pid int) []int {
	var children []int
	text, _ := exec.Command("/usr/bin/pgrep", "-P", strconv.Itoa(pid)).Output()
	for field := range strings.FieldsSeq(string(text)) {
		if child, err := strconv.Atoi(field); err == nil {
			children = append(children, child)
		}
	}
	return children
}

func residentBytes(pid int) int64 {
	text, _ := exec.Command("/bin/ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kibibytes, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return kibibytes << 10
}
