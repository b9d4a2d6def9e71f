package rerun

import (
	"context"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// maxBatch bounds the classes in one call of a build tool, and so what a hang or an interrupt can waste.
const maxBatch = 12

// classKey is equal for tests that a build tool would run in one process.
func classKey(id string) string {
	class, _, _ := strings.Cut(core.ContainerOf(id), "$")
	return class
}

func (t *subject) batchSize() int {
	if t.unbatched || !t.module.built || !t.module.Abilities().Has(runner.Batches) {
		return 1
	}
	return maxBatch
}

// batchFor adds to a test those that can share a call of the tool, though not a process.
func (s *session) batchFor(first *subject, others []*subject) []*subject {
	batch := []*subject{first}
	for _, t := range others[:min(len(others), 100*maxBatch)] {
		if len(batch) >= first.batchSize() {
			break
		}
		sameClass := func(member *subject) bool { return classKey(member.ID) == classKey(t.ID) }
		if t.module == first.module && s.needsRun(t) && !t.unbatched && !slices.ContainsFunc(batch, sameClass) {
			batch = append(batch, t)
		}
	}
	return batch
}

// isolate runs each test of a batch alone, and returns each one's share of the runner's start-up.
// If their module is not built yet, it does only that, because the build decides how large a batch may be.
func (s *session) isolate(ctx context.Context, batch []*subject) (startUp time.Duration) {
	first := batch[0]
	if wasBuilt := first.module.built; !s.build(ctx, first) || !wasBuilt {
		return 0
	}
	request := runner.Request{ID: first.ID, Limits: proc.Limits{Timeout: s.timeout(first.module)}}
	for _, t := range batch[1:] {
		request.Batch = append(request.Batch, t.ID)
	}
	s.spend(ctx, first, func(ctx context.Context) {
		s.announce(first, Alone)
		result, err := first.module.Run(ctx, request)
		if err != nil {
			if ctx.Err() == nil {
				s.giveUp(first, err)
			}
			return
		}
		startUp = result.Elapsed
		for _, t := range batch {
			outcome := result.Outcome(t.ID, 0)
			hung := result.Stopped && (len(batch) == 1 || classKey(result.Stuck) == classKey(t.ID))
			if hung && outcome.Status == core.Passed {
				outcome = runner.Summary{Status: core.Missing, Reason: result.Problem}
			}
			// Another member may have kept it from running.
			if t.unbatched = t.unbatched || len(batch) > 1 && outcome.Status == core.Missing; len(batch) == 1 || hung || !t.unbatched {
				s.addIsolated(t, outcome, result)
			}
			startUp -= outcome.Duration
		}
	})
	return max(startUp, 0) / time.Duration(len(batch))
}

// addIsolated records an isolated run. One that does not count ends the runs: it may hide a failure.
func (s *session) addIsolated(t *subject, outcome runner.Summary, result *runner.Result) {
	t.tried = true
	switch outcome.Status {
	case core.Passed:
		for _, aborted := range t.held {
			t.countIsolated(aborted)
		}
		t.held, t.slowest = nil, max(t.slowest, result.Elapsed)
		t.countIsolated(outcome)
	case core.Failed:
		t.countIsolated(outcome)
	case core.Aborted:
		if t.blames(result) {
			t.countIsolated(outcome)
			return
		}
		if t.held = append(t.held, outcome); result.Stopped || len(t.held)+t.isolated.runs() >= s.Runs {
			t.unusable = outcome.Reason
		}
	default:
		t.unusable = outcome.Reason
	}
}

// blames reports whether an aborted run is a failure: the test has passed, and in far less time than it was given.
func (t *subject) blames(result *runner.Result) bool {
	return t.isolated.passes > 0 && (!result.Stopped || result.Elapsed > 4*t.slowest)
}

func (t *subject) countIsolated(outcome runner.Summary) {
	attempt := testreport.Attempt{Outcome: core.Passed, Duration: outcome.Duration}
	if outcome.Status != core.Passed {
		outcome.Status, attempt.Outcome, attempt.Failure = core.Failed, core.Failed, outcome.Failure
	}
	t.isolated.add(outcome.Status)
	t.attempts = append(t.attempts, attempt)
	t.observe(condition{name: Alone}, outcome, func() string { return t.Runner.Command(runner.Request{ID: t.ID}) })
}
