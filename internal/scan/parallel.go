package scan

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// each calls work for 0 to n-1, started in that order, and stops at the first error.
func (s *Scanner) each(ctx context.Context, stage string, n int, work func(i int) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var next, done atomic.Int64
	worker := func() {
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			if err := guarded(func() error { return work(i) }); err != nil {
				stop(err)
			}
			if s.Progress != nil {
				s.Progress(stage, int(done.Add(1)), n)
			}
		}
	}
	workers := s.Jobs
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	var group sync.WaitGroup
	for range min(workers, n) - 1 {
		group.Go(worker)
	}
	worker()
	group.Wait()
	return context.Cause(ctx)
}

// panicError is a fault of ours that one input set off.
type panicError struct{ value any }

func (e panicError) Error() string { return fmt.Sprintf("internal error: %v", e.value) }

// guarded turns a panic into an error, so that one odd source does not end a scan.
func guarded(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = panicError{value}
		}
	}()
	return work()
}
