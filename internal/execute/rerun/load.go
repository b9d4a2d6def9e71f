package rerun

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
)

// These are judgements of what a busy CI machine does to a test.
const (
	// threadsPerCore leaves a test about a fifth of a core.
	threadsPerCore = 4
	loadTrials     = 5
	copiesAtOnce   = 4
	copiesTrials   = 2
)

func (q *inquiry) underLoad() condition {
	c := q.condition("under CPU load", experiment.Trial{})
	c.experiment, c.loaded = core.Timing, true
	return c
}

// loadCPU and runAtOnce change the machine and not the process, so they work with every runner.
func (q *inquiry) loadCPU(ctx context.Context) { q.screen(ctx, q.underLoad(), q.control(), loadTrials) }

func (q *inquiry) runAtOnce(ctx context.Context) {
	c, control := q.condition(fmt.Sprintf("with %d at once", copiesAtOnce), experiment.Trial{}), q.control()
	if q.finished() || !q.can(c.name, runner.Concurrent) {
		return
	}
	c.copies = copiesAtOnce
	if q.t.hasFinding(core.Timing) {
		// Copies load the CPU too, so they must do worse than load alone.
		control = q.underLoad()
	}
	q.screen(ctx, c, control, copiesTrials)
}

// startLoad keeps every core busy until stop is called. Its threads end with this process, whatever happens.
func startLoad() (stop func()) {
	threads := threadsPerCore * runtime.NumCPU()
	oldLimit := runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + threads)
	var stopped atomic.Bool
	var started, spinning sync.WaitGroup
	started.Add(threads)
	for range threads {
		spinning.Go(func() {
			for started.Done(); !stopped.Load(); {
				continue
			}
		})
	}
	started.Wait()
	return func() {
		stopped.Store(true)
		spinning.Wait()
		runtime.GOMAXPROCS(oldLimit)
	}
}
