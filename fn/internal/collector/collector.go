// Package collector paces Go's garbage collector for a program that runs once and ends.
package collector

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const megabyte = 1 << 20

// A pace says when garbage is collected, while the live heap is no larger than mostLive.
type pace struct {
	mostLive int64
	limit    int64 // as GOMEMLIMIT
	factor   int   // by which the user's GOGC is multiplied
}

// paceFor returns the pace for a size of the live heap.
func paceFor(live int64) pace {
	for _, p := range []pace{
		{28 * megabyte, 56 * megabyte, 1},   // a rewrite makes garbage so fast that the heap would grow to three times what is live
		{100 * megabyte, 200 * megabyte, 3}, // the heap of a simulation costs more to collect
		{220 * megabyte, 330 * megabyte, 1},
	} {
		if live <= p.mostLive {
			return p
		}
	}
	return pace{math.MaxInt64, 750 * megabyte, 1} // the largest input needs more than half of 1 GB
}

// Pace puts the first collection off until a size that most runs never reach, and then chooses a pace after each collection.
// A limit does that and not a high percentage, which would let the heap grow sevenfold if the cleanup came late.
func Pace() {
	usersPercent, usersLimit := debug.SetGCPercent(-1), debug.SetMemoryLimit(40*megabyte)
	var (
		choose        func()
		earlier, most int64
	)
	choose = func() {
		latest := liveHeap()
		most = max(most, min(latest, earlier)) // a single collection may count much garbage as live
		earlier = latest
		p := paceFor(most)
		debug.SetGCPercent(p.factor * usersPercent)
		debug.SetMemoryLimit(min(p.limit, usersLimit))
		afterCollection(choose)
	}
	afterCollection(choose)
}

func liveHeap() int64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return int64(live[0].Value.Uint64())
}

func afterCollection(do func()) {
	runtime.AddCleanup(new(*int), func(do func()) { do() }, do)
}
