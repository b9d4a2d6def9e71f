package scan

import (
	"context"
	"fmt"
	"sync/atomic"

	"neuroflake/internal/base/parallel"
)

// each calls work for 0 to n-1, started in that order, and stops at the first error.
func (s *Scanner) each(ctx context.Context, stage string, n int, work func(i int) error) error {
	var done atomic.Int64
	return parallel.TryOn(ctx, s.Jobs, n, func(i int) error {
		err := guarded(func() error { return work(i) })
		if s.Progress != nil {
			s.Progress(stage, int(done.Add(1)), n)
		}
		return err
	})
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
