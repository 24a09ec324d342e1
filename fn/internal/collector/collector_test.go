package collector

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

// awaitLimit collects garbage until the memory has a limit.
func awaitLimit(t *testing.T, want int64) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); debug.SetMemoryLimit(-1) != want; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("got the limit %d, want %d", debug.SetMemoryLimit(-1), want)
		}
	}
}

func TestTheLimitRisesWithTheLiveHeapUpToTheUsersLimit(t *testing.T) {
	debug.SetMemoryLimit(300 * megabyte)
	Pace()
	awaitLimit(t, 56*megabyte)
	medium := make([]byte, 50*megabyte)
	awaitLimit(t, 200*megabyte)
	large := make([]byte, 100*megabyte)
	awaitLimit(t, 300*megabyte)
	runtime.KeepAlive(medium)
	runtime.KeepAlive(large)
}
