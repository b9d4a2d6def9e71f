package jvm

import (
	"maps"
	"slices"
	"sync"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// Past either limit a plan gets the optimising compiler. They are judgements: code runs
// some seconds before that pays, and a long test may have a deadline that needs it.
const (
	longTest = 5 * time.Second
	longPlan = 30 * time.Second
)

// pace remembers how long tests take, to tell short plans from long ones.
type pace struct {
	mu sync.Mutex
	// took has each test's quickest pass, since whichever test comes first pays for loading the libraries.
	took map[string]time.Duration
}

func (p *pace) learn(entries []runner.Entry) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.took == nil {
		p.took = map[string]time.Duration{}
	}
	type run struct {
		id    string
		round int
	}
	took, failed := map[run]time.Duration{}, map[run]bool{}
	for _, entry := range entries {
		// The time of a class includes that of its tests.
		if !core.IsSetupID(entry.ID) {
			at := run{entry.ID, entry.Round}
			took[at], failed[at] = took[at]+entry.Duration, failed[at] || entry.Status != core.Passed
		}
	}
	for at, duration := range took {
		if known, isKnown := p.took[at.id]; !isKnown || duration < known && !failed[at] {
			p.took[at.id] = duration
		}
	}
}

// options keeps a short plan to the JVM's quick compiler, which halved the CPU time of two suites
// that we measured. A first run of the whole suite is left exactly as the build has it.
func (p *pace) options(plan runner.Plan) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var ids []string
	for _, step := range plan.Steps {
		ids = append(ids, step.Tests...)
	}
	if len(plan.Steps) == 0 {
		ids = slices.Collect(maps.Keys(p.took))
	}
	var total time.Duration
	for _, id := range ids {
		if total += p.took[id]; p.took[id] > longTest || total > longPlan {
			return nil
		}
	}
	if len(ids) == 0 {
		return nil
	}
	// The first option would otherwise shrink the second from this, its usual value.
	return []string{quickStart, "-XX:ReservedCodeCacheSize=240m"}
}
