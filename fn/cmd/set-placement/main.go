// Command set-placement rewrites where Kubernetes workloads may run, for a chosen kind of cluster.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"placement.fn/set-placement/fn"
)

func main() {
	paceCollector()
	os.Exit(fn.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// paceCollector puts the first garbage collection off until a size that most runs never reach, and then goes on as usual.
// A limit does that and not a high percentage, which would let the heap grow sevenfold if the cleanup came late.
func paceCollector() {
	const first, last = 48 << 20, 750 << 20 // the largest input needs more than half of 1 GB
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(first)
	runtime.AddCleanup(new(*int), func(limit int64) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, min(limit, last))
}
