// Package gcpace fits the garbage collector to a heap that mostly stays alive.
// Go's default lets such a heap double, and collects a small one needlessly often.
package gcpace

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	// The heap may grow by this much between collections, within the two percentages.
	// The values are a judgement; bench/scan shows their effect on time and memory.
	headroom     = 64 << 20
	leastPercent = 15
	mostPercent  = 800
	period       = 50 * time.Millisecond
)

var allowed atomic.Uint64

// Allow lets the heap reach a size without a collection, for work that is known to need it. It lasts until the pacing stops.
func Allow(bytes int) { allowed.Store(uint64(bytes)) }

// Start paces the collector until stop is called. It leaves a user's GOGC or GOMEMLIMIT alone.
func Start() (stop func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	done, ticker := make(chan struct{}), time.NewTicker(period)
	go func() {
		live, current := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, mostPercent
		defer debug.SetGCPercent(debug.SetGCPercent(current))
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			metrics.Read(live)
			if next := percentFor(live[0].Value.Uint64()); next != current {
				current = next
				debug.SetGCPercent(current)
			}
		}
	}()
	return func() {
		allowed.Store(0)
		close(done)
	}
}

func percentFor(liveBytes uint64) int {
	if size := allowed.Load(); liveBytes < size/2 {
		return int(100 * size / max(liveBytes, headroom))
	}
	return int(min(max(100*headroom/max(liveBytes, 1), leastPercent), mostPercent))
}
