package experiment

import (
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// slot is a test's place in a plan.
type slot struct {
	step int
	id   string
}

// read turns a process's entries into attempts, in the order of running. If the process
// got stuck, it also returns the steps that are left, without the test or container to blame.
func read(result *runner.Result, steps []runner.Step, condition *runner.Condition) (attempts []attempt, left []runner.Step) {
	slots, own, setups := sortEntries(result, steps)
	var ran []string
	for _, at := range slots {
		part := runner.Result{Entries: slices.Concat(own[at], setups[at.step]), Problem: result.Problem}
		a := attempt{id: at.id, Summary: part.Outcome(at.id, at.step), before: slices.Clip(ran), condition: condition}
		if at.step < len(steps) && steps[at.step].Condition != nil {
			a.condition = steps[at.step].Condition
		}
		a.stuck = result.Stuck == at.id && a.Status != core.Passed || result.Stuck == core.SetupID(core.ContainerOf(at.id)) && len(own[at]) == 0
		if a.hung = a.stuck && result.Stopped; a.stuck && !a.failed() {
			a.Status, a.Failure = core.Aborted, &testreport.Failure{Message: a.Reason}
		}
		if a.Status == core.Missing && len(own[at]) == 0 && result.Stuck != "" {
			left = addTo(left, steps[at.step], at.id)
			continue
		}
		for _, entry := range own[at] {
			a.exposure, a.delayed = merged(a.exposure, entry.Exposure), max(a.delayed, entry.Delayed)
		}
		attempts = append(attempts, a)
		if a.Status != core.Skipped && a.Status != core.Missing {
			ran = append(ran, at.id)
		}
	}
	attempts = append(attempts, failedTeardowns(own, setups, condition)...)
	whole := core.SetupID(core.ContainerOf(result.Stuck))
	if result.Stuck != "" && result.Stuck != whole && slices.ContainsFunc(steps, func(step runner.Step) bool { return slices.Contains(step.Tests, whole) }) {
		// Only running the container names its tests, so those after the one that got stuck cannot be asked for.
		attempts = append(attempts, attempt{id: whole, condition: condition,
			Summary: runner.Summary{Status: core.Missing, Reason: "any tests after " + result.Stuck + " did not run, as the process ended there"}})
	}
	if len(attempts) == 0 {
		return nil, nil // Another process would get no further.
	}
	return attempts, left
}

// failedTeardowns returns an attempt for each container that failed after a test of its own had passed.
// That leaves the test without a result, and the build red all the same.
func failedTeardowns(own map[slot][]runner.Entry, setups map[int][]runner.Entry, condition *runner.Condition) (attempts []attempt) {
	passedIn := map[slot]bool{}
	for at, entries := range own {
		if entries[0].Status == core.Passed {
			passedIn[slot{at.step, core.SetupID(core.ContainerOf(at.id))}] = true
		}
	}
	for _, step := range slices.Sorted(maps.Keys(setups)) {
		for _, entry := range setups[step] {
			if entry.Status == core.Failed && passedIn[slot{step, entry.ID}] {
				attempts = append(attempts, attempt{id: entry.ID, condition: condition, Summary: runner.Summary{Status: core.Failed, Failure: entry.Failure}})
			}
		}
	}
	return attempts
}

// sortEntries returns the slots that ran and then those that were only planned, with each one's entries and each step's set-up entries.
func sortEntries(result *runner.Result, steps []runner.Step) (slots []slot, own map[slot][]runner.Entry, setups map[int][]runner.Entry) {
	planned, hasCases := map[slot]bool{}, map[slot]bool{}
	for i, step := range steps {
		for _, id := range step.Tests {
			whole, _ := testreport.SplitID(id)
			planned[slot{i, id}], hasCases[slot{i, whole}] = true, true
		}
	}
	own, setups = map[slot][]runner.Entry{}, map[int][]runner.Entry{}
	started := map[slot]bool{}
	for _, entry := range result.Entries {
		if core.IsSetupID(entry.ID) {
			setups[entry.Round] = append(setups[entry.Round], entry)
			continue
		}
		at := slot{entry.Round, entry.ID}
		if asCase := (slot{entry.Round, entry.ID + entry.Case}); planned[asCase] {
			at = asCase
		} else if hasCases[at] && !planned[at] {
			continue // Only one of its cases was asked for.
		}
		if parent := (slot{entry.Round, parentOf(entry.ID)}); !planned[at] && planned[parent] {
			continue // Its parent's entry sums it up.
		}
		if own[at] == nil {
			slots = append(slots, at)
		}
		own[at], started[slot{entry.Round, core.SetupID(core.ContainerOf(entry.ID))}] = append(own[at], entry), true
	}
	for i, step := range steps {
		for _, id := range step.Tests {
			if at := (slot{i, id}); own[at] == nil && !started[at] {
				slots = append(slots, at)
			}
		}
	}
	return slots, own, setups
}

// parentOf returns the test that a subtest belongs to.
func parentOf(id string) string {
	container, name := core.SplitID(id)
	parent, _, _ := strings.Cut(name, "/")
	return core.JoinID(container, parent)
}

// addTo appends a test to the last step if that continues the same one.
func addTo(steps []runner.Step, from runner.Step, id string) []runner.Step {
	if n := len(steps); n > 0 {
		last := &steps[n-1]
		if last.Condition == from.Condition && core.ContainerOf(last.Tests[0]) == core.ContainerOf(id) && !slices.Contains(last.Tests, id) {
			last.Tests = append(last.Tests, id)
			return steps
		}
	}
	return append(steps, runner.Step{Tests: []string{id}, Condition: from.Condition})
}

// noteSetups gives each attempt the exposure of its container's set-up, which any of its tests sets off.
func (s *Study) noteSetups(result *runner.Result, attempts []attempt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	exposures := map[string]*runner.Exposure{}
	for _, entry := range result.Entries {
		if container := core.ContainerOf(entry.ID); core.IsSetupID(entry.ID) {
			exposures[container], s.setups[container] = merged(exposures[container], entry.Exposure), entry.Duration
		}
	}
	for i := range attempts {
		attempts[i].exposure = merged(attempts[i].exposure, exposures[core.ContainerOf(attempts[i].id)])
	}
}

// merged returns the union of two exposures, either of which may be nil. It changes neither.
func merged(a, b *runner.Exposure) *runner.Exposure {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	site := func(s runner.Site) string { return s.Key }
	type change struct {
		name   string
		filled bool
	}
	state := func(s runner.State) change { return change{s.Name, s.Filled} }
	return &runner.Exposure{
		Reads: union(a.Reads, b.Reads, state), Writes: union(a.Writes, b.Writes, state),
		Orders: union(a.Orders, b.Orders, site), Clocks: union(a.Clocks, b.Clocks, site),
		Zones: union(a.Zones, b.Zones, site), Locales: union(a.Locales, b.Locales, site),
		Tasks: union(a.Tasks, b.Tasks, site), Shared: union(a.Shared, b.Shared, site),
		Waits:      union(a.Waits, b.Waits, func(w runner.Wait) string { return w.Key }),
		Ports:      union(a.Ports, b.Ports, func(p runner.Port) int { return p.Number }),
		Files:      union(a.Files, b.Files, func(path string) string { return path }),
		ClockReads: max(a.ClockReads, b.ClockReads),
		FixedOrder: a.FixedOrder || b.FixedOrder,
	}
}

// union keeps the first item of each key.
func union[T any, K comparable](a, b []T, key func(T) K) []T {
	return distinct.By(slices.Concat(a, b), key)
}
