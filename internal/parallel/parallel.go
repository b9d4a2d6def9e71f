// Package parallel spreads independent steps over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls step for each index below n, in no fixed order, and returns when all are done.
func For(n int, step func(i int)) {
	var next atomic.Int64
	work := func() {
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
}
