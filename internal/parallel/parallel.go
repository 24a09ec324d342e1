// Package parallel spreads work over all processors, and keeps its order.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Try maps a list on all processors. It stops at an error, and returns the error of the item that is first in the list.
func Try[In, Out any](list []In, do func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(list))
	errs := make([]error, len(list))
	var (
		next    atomic.Int64
		workers sync.WaitGroup
	)
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(list); i = int(next.Add(1)) - 1 {
			if results[i], errs[i] = do(list[i]); errs[i] != nil {
				next.Store(int64(len(list)))
			}
		}
	}
	for range min(runtime.GOMAXPROCS(0), len(list)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// Map is Try for work that cannot fail.
func Map[In, Out any](list []In, do func(In) Out) []Out {
	results, _ := Try(list, func(item In) (Out, error) { return do(item), nil })
	return results
}

// Each is Map for work with no result.
func Each[In any](list []In, do func(In)) {
	Map(list, func(item In) struct{} {
		do(item)
		return struct{}{}
	})
}

// Counter returns a function to call, from any goroutine, as each of so many pieces of work ends.
func Counter(total int, progress func(done, total int)) func() {
	var (
		lock sync.Mutex
		done int
	)
	return func() {
		lock.Lock()
		defer lock.Unlock()
		done++
		progress(done, total)
	}
}
