package rerun

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// threadsPerCore leaves a test about a fifth of a core.
const threadsPerCore = 4

// load keeps every core busy between start and stop. Its threads end with this process, whatever happens.
type load struct {
	mu       sync.Mutex
	stopped  atomic.Bool
	spinning sync.WaitGroup
	oldLimit int
}

func (l *load) start() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.stopped.Load() {
		return
	}
	threads := threadsPerCore * runtime.NumCPU()
	l.oldLimit = runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + threads)
	var started sync.WaitGroup
	started.Add(threads)
	for range threads {
		l.spinning.Go(func() {
			for started.Done(); !l.stopped.Load(); {
				continue
			}
		})
	}
	started.Wait()
}

func (l *load) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopped.Store(true)
	l.spinning.Wait()
	if l.oldLimit > 0 {
		runtime.GOMAXPROCS(l.oldLimit)
	}
}
