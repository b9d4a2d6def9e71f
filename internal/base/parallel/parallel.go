// Package parallel spreads independent steps over all cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls step for each index below n, and returns when all are done.
// If a step panics, the remaining ones are dropped and For panics in the caller, who can recover.
func For(n int, step func(i int)) {
	spread(0, n, func(i int) bool {
		step(i)
		return true
	})
}

// Try is For with steps that can fail. It starts no more after the first error, or once ctx is done.
func Try(ctx context.Context, n int, step func(i int) error) error { return TryOn(ctx, 0, n, step) }

// TryOn is Try on so many goroutines, or with 0 on one for each core. Steps start in the order of their indices.
func TryOn(ctx context.Context, workers, n int, step func(i int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	spread(workers, n, func(i int) bool {
		if ctx.Err() != nil {
			return false
		}
		if err := step(i); err != nil {
			stop(err)
		}
		return true
	})
	return context.Cause(ctx)
}

func spread(workers, n int, step func(i int) (goOn bool)) {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	var next atomic.Int64
	var failure atomic.Pointer[any]
	work := func() {
		defer func() {
			if value := recover(); value != nil {
				failure.CompareAndSwap(nil, &value)
				next.Store(int64(n))
			}
		}()
		for {
			if i := int(next.Add(1)) - 1; i >= n || !step(i) {
				return
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(n, workers) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	if value := failure.Load(); value != nil {
		panic(*value)
	}
}
