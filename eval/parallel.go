package eval

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// inParallel calls work for 0 to n-1 on all cores, and stops at the first error.
func inParallel(ctx context.Context, n int, work func(i int) error) error {
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && failed.Err() == nil; i++ {
		group.Go(func() error { return work(i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
