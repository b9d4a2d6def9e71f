package parallel

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
)

func TestForVisitsEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		visits := make([]int, n)
		For(n, func(i int) { visits[i]++ })
		for i, count := range visits {
			if count != 1 {
				t.Fatalf("n=%d: index %d visited %d times", n, i, count)
			}
		}
	}
}

func TestAPanicOnAnyGoroutineReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	defer func() {
		if value := recover(); value != "step failed" {
			t.Errorf("recovered %v", value)
		}
	}()
	var started sync.WaitGroup
	started.Add(2)
	For(2, func(int) {
		started.Done()
		started.Wait() // So one of the two steps is on a helper.
		panic("step failed")
	})
}

func TestTryStopsAtTheFirstErrorOrAnInterrupt(t *testing.T) {
	broken, steps := errors.New("broken"), 0
	err := TryOn(t.Context(), 1, 10, func(i int) error {
		if steps++; i == 2 {
			return broken
		}
		return nil
	})
	if !errors.Is(err, broken) || steps != 3 {
		t.Errorf("%v after %d steps", err, steps)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Try(ctx, 10, func(int) error { return broken }); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}
