// Command set-placement rewrites where Kubernetes workloads may run, for a chosen kind of cluster.
package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"placement.fn/set-placement/fn"
)

func main() {
	paceCollector()
	os.Exit(fn.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// paceCollector puts the first garbage collection off until a size that most runs never reach, and then hands over to staySmall.
// A limit does that and not a high percentage, which would let the heap grow sevenfold if the cleanup came late.
func paceCollector() {
	const first, last = 40 << 20, 750 << 20 // the largest input needs more than half of 1 GB
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(first)
	afterCollection(func() {
		debug.SetGCPercent(percent)
		staySmall(min(limit, last))
	})
}

// staySmall holds the memory down for as long as the live heap leaves room, and then sets the limit. A rewrite makes garbage
// so fast that the heap would grow to three times what is live.
func staySmall(limit int64) {
	const small, mostLive = 56 << 20, 28 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	if metrics.Read(live); live[0].Value.Uint64() > mostLive {
		debug.SetMemoryLimit(limit)
		return
	}
	debug.SetMemoryLimit(min(limit, small))
	afterCollection(func() { staySmall(limit) })
}

func afterCollection(do func()) {
	runtime.AddCleanup(new(*int), func(do func()) { do() }, do)
}
