package experiment

import (
	"context"
	"slices"
	"sync"
)

// Lab shares the cores between studies, and keeps apart the processes that would disturb each other.
type Lab struct {
	jobs int

	mu      sync.Mutex
	running []*claim
	// freed is closed and replaced whenever a process ends.
	freed chan struct{}
}

// NewLab returns a Lab that runs at most jobs processes at once.
func NewLab(jobs int) *Lab { return &Lab{jobs: max(jobs, 1), freed: make(chan struct{})} }

// claim is what one process needs for itself: files, ports, or its whole module.
type claim struct{ resources map[string]bool }

func (c *claim) conflicts(other *claim) bool {
	for resource := range c.resources {
		if other.resources[resource] {
			return true
		}
	}
	return false
}

// acquire waits for a core and for the resources.
func (l *Lab) acquire(ctx context.Context, resources map[string]bool) (release func(), err error) {
	own := &claim{resources}
	for ctx.Err() == nil {
		l.mu.Lock()
		if len(l.running) < l.jobs && !slices.ContainsFunc(l.running, own.conflicts) {
			l.running = append(l.running, own)
			l.mu.Unlock()
			return func() { l.release(own) }, nil
		}
		freed := l.freed
		l.mu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

func (l *Lab) release(own *claim) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running = slices.DeleteFunc(l.running, func(c *claim) bool { return c == own })
	close(l.freed)
	l.freed = make(chan struct{})
}
