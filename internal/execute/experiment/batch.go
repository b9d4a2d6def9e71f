package experiment

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

const (
	// After the survey, a process has hung once it is silent for this long plus some multiples of the slowest
	// test. Both are judgements: enough for a cold start on a busy machine, and little of a ten-minute budget.
	leastSilence  = 20 * time.Second
	silenceFactor = 5
)

// batch is tests to run in order, in one process if none of them ends it.
type batch struct {
	// name is the activity to show. A batch without one shows no progress.
	name      string
	tests     []string
	condition runner.Condition
	// own, if set, has a condition for each of tests that replaces the batch's. Neighbours may share one.
	own   []*runner.Condition
	trace bool
}

// attempt is one test's result in a batch.
type attempt struct {
	id string
	runner.Summary
	exposure *runner.Exposure
	delayed  time.Duration
	// before lists what its process ran earlier.
	before []string
	// condition points to the batch's, or to the test's own.
	condition *runner.Condition
	// crowded is true when its process ran tests under other conditions first.
	crowded bool
	// stuck is true when the process ended at this test, and hung when it had to be stopped.
	stuck, hung bool
}

func (a attempt) passed() bool { return a.Status == core.Passed }
func (a attempt) failed() bool { return isFailure(a.Status) }

func idsOf(attempts []attempt) []string {
	ids := make([]string, len(attempts))
	for i, a := range attempts {
		ids[i] = a.id
	}
	return ids
}

func lastByID(attempts []attempt) map[string]attempt {
	last := map[string]attempt{}
	for _, a := range attempts {
		last[a.id] = a
	}
	return last
}

// run returns an attempt for each test that a process reached. After a hang or a crash, a fresh process takes the rest.
func (s *Study) run(ctx context.Context, b batch) []attempt {
	var attempts []attempt
	for steps := s.steps(b); len(steps) > 0; {
		result := s.execute(ctx, b, steps)
		if result == nil {
			break
		}
		var reached []attempt
		reached, steps = read(result, steps, &b.condition)
		attempts = append(attempts, reached...)
		if b.trace {
			s.noteSetups(result, reached)
		}
	}
	s.tell(b, attempts)
	if isPlain(b.condition) && b.own == nil {
		s.notePasses(attempts)
	}
	return attempts
}

func (s *Study) execute(ctx context.Context, b batch, steps []runner.Step) *runner.Result {
	release, err := s.lab.acquire(ctx, s.resources(steps))
	if err != nil {
		return nil
	}
	defer release()
	plan := runner.Plan{Steps: steps, Condition: b.condition, Trace: b.trace && s.can(runner.Traces), OnEntry: s.progress(b)}
	plan.Stall = s.Silence
	if len(s.order) > 0 {
		plan.Stall = leastSilence + silenceFactor*s.longest
	}
	result, err := s.suite.Execute(ctx, plan)
	if err == nil {
		err = s.restore(steps, result)
	}
	if err != nil && !errors.Is(err, ctx.Err()) {
		s.locked(func() { s.err = cmp.Or(s.err, err) })
	}
	return result
}

func (s *Study) progress(b batch) func(runner.Entry) {
	if s.OnProgress == nil || b.name == "" {
		return nil
	}
	s.OnProgress(b.name, 0, len(b.tests))
	done, last := 0, ""
	return func(entry runner.Entry) {
		if entry.ID != last && !core.IsSetupID(entry.ID) {
			done, last = done+1, entry.ID
			s.OnProgress(b.name, min(done, len(b.tests)), len(b.tests))
		}
	}
}

// notePasses remembers a company in which each test passes, to search it for what the test needs.
func (s *Study) notePasses(attempts []attempt) {
	s.locked(func() {
		for _, a := range attempts {
			if subject := s.subjects[a.id]; subject != nil && a.passed() && (subject.passed == nil || len(a.before) < len(subject.passed.before)) {
				subject.passed = &a
			}
		}
	})
}

// steps groups neighbours of one container, so that they share its set-up as they would in a build.
// A test whose container declares its order always comes with those before it: breaking that order proves nothing.
func (s *Study) steps(b batch) []runner.Step {
	var steps []runner.Step
	var inStep map[string]bool
	for i, id := range b.tests {
		var own *runner.Condition
		if b.own != nil {
			own = b.own[i]
		}
		last := len(steps) - 1
		if last < 0 || inStep[id] || steps[last].Condition != own || core.ContainerOf(steps[last].Tests[0]) != core.ContainerOf(id) {
			steps, inStep = append(steps, runner.Step{Condition: own}), map[string]bool{}
		}
		step := &steps[len(steps)-1]
		for _, member := range s.withLeaders(id) {
			if !inStep[member] {
				step.Tests, inStep[member] = append(step.Tests, member), true
			}
		}
	}
	return steps
}

func (s *Study) hasFixedOrder(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	subject := s.subjects[id]
	return subject != nil && subject.exposure != nil && subject.exposure.FixedOrder
}

// withLeaders returns a test after those that its container's declared order puts before it.
func (s *Study) withLeaders(id string) []string {
	if !s.hasFixedOrder(id) {
		return []string{id}
	}
	members := s.members[core.ContainerOf(id)]
	return members[:slices.Index(members, id)+1]
}
