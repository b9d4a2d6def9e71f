// Package parallel spreads independent steps over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls step for each index below n, in no fixed order, and returns when all are done.
// If a step panics, the remaining ones are dropped and For panics in the caller, who can recover.
func For(n int, step func(i int)) {
	var next atomic.Int64
	var failure atomic.Pointer[any]
	work := func() {
		defer func() {
			if value := recover(); value != nil {
				failure.CompareAndSwap(nil, &value)
				next.Store(int64(n))
			}
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			step(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	if value := failure.Load(); value != nil {
		panic(*value)
	}
}
