package rerun

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// minStall is the least silence after which a test in company is taken to hang.
const minStall = 30 * time.Second

// condition is one way to run a test.
type condition struct {
	// experiment is empty for a run alone.
	experiment core.Cause
	name       string
	via        runner.Runner
	request    runner.Request
	// copies is the number of processes at once, when above 1.
	copies int
	loaded bool
}

// lab runs one experiment on one test. After an error it runs nothing more, and all counts are empty.
type lab struct {
	*session
	t          *subject
	experiment core.Cause
	// explaining is false while the only question is whether the test is flaky at all.
	explaining bool
	// sought is the result that the isolated runs did not lead us to expect, or Failed if they were mixed.
	sought core.Outcome
	err    error
}

func (l *lab) condition(name string, via runner.Runner, request runner.Request) condition {
	request.ID = l.t.ID
	return condition{experiment: l.experiment, name: name, via: via, request: request}
}

func (l *lab) control(via runner.Runner) condition {
	return condition{name: controlName, via: via, request: runner.Request{ID: l.t.ID}}
}

// finished reports whether the experiment has its answer or cannot go on.
func (l *lab) finished() bool {
	return l.err != nil || l.t.hasFinding(l.experiment) || !l.explaining && l.t.isFlaky()
}

// execute runs a condition once, and returns a result for each copy.
func (l *lab) execute(ctx context.Context, c condition) []*runner.Result {
	if l.err != nil {
		return nil
	}
	l.announce(l.t, c.name)
	request := c.request
	request.Timeout = l.timeout(l.t.module)
	if request.Company != runner.Alone {
		request.Stall = max(minStall, 10*l.t.slowest)
	}
	if request.Company == runner.InSuite && l.Search && !l.explaining {
		// A long suite must not take the time of the search.
		request.Timeout = min(request.Timeout, l.left(l.t.module)/4)
	}
	if c.loaded {
		var load load
		defer load.stop()
		request.Ready = load.start
	}
	results, err := together(ctx, c.via, request, max(c.copies, 1))
	if l.err = err; err != nil {
		return nil
	}
	return results
}

// together starts copies of a run, and holds each at its start until all are ready.
func together(ctx context.Context, via runner.Runner, request runner.Request, copies int) ([]*runner.Result, error) {
	results, errs := make([]*runner.Result, copies), make([]error, copies)
	var ready, done sync.WaitGroup
	ready.Add(copies)
	for i := range copies {
		own, arrive := request, sync.OnceFunc(ready.Done)
		if copies > 1 {
			own.Ready = func() { arrive(); ready.Wait() }
		}
		done.Go(func() {
			defer arrive()
			results[i], errs[i] = via.Run(ctx, own)
		})
	}
	done.Wait()
	return results, cmp.Or(errs...)
}

// count records what a round of a result says about the test, and returns Passed, Failed or Missing.
func (l *lab) count(c condition, result *runner.Result, round int) core.Outcome {
	outcome := result.Outcome(l.t.ID, round)
	// Being slow while we starve it of CPU is no fault of the test.
	starved := result.Stopped && (c.loaded || c.copies > 1) && result.Elapsed < 40*l.t.slowest
	if outcome.Status == core.Aborted && l.t.blames(result) && !starved {
		outcome.Status = core.Failed
	}
	if outcome.Status != core.Passed && outcome.Status != core.Failed {
		l.t.row(c.experiment, c.name).Note = "not counted: " + outcome.Reason
		return core.Missing
	}
	l.t.observe(c, outcome, func() string { return l.reproduce(c) })
	return outcome.Status
}

// try runs a condition once and counts its last round.
func (l *lab) try(ctx context.Context, c condition) (counted tally) {
	for _, result := range l.execute(ctx, c) {
		counted.add(l.count(c, result, max(c.request.Repeat, 1)-1))
	}
	return counted
}

// shows runs a condition once, and reports whether the sought result came.
func (l *lab) shows(ctx context.Context, c condition) bool { return l.try(ctx, c).of(l.sought) > 0 }

// reproduce prefers the runner's own command.
func (l *lab) reproduce(c condition) string {
	if command := c.via.Command(c.request); command != "" && !c.loaded && c.copies <= 1 {
		return command
	}
	flags := []string{"--experiment", string(c.experiment), "--seed", strconv.Itoa(l.Seed)}
	if len(c.request.Before) <= maxSuspects && !slices.Contains(c.request.Before, l.t.ID) {
		for _, id := range c.request.Before {
			flags = append(flags, "--suspect", id)
		}
	}
	return l.Invocation(l.t.subject(), flags...)
}

// runnerFor returns the runner for experiments that need any of some abilities, or nil with a note.
// A build tool's JVM is replayed where possible, which is several times quicker and can order tests.
func (l *lab) runnerFor(ctx context.Context, name string, needs runner.Ability) runner.Runner {
	via, err := l.replayed(ctx)
	switch {
	case ctx.Err() != nil:
		l.err = ctx.Err()
	case l.err != nil:
	case needs == 0 || via.Abilities().Has(needs):
		return via
	case err != nil:
		l.t.row(l.experiment, name).Note = notRun + err.Error()
	default:
		l.t.row(l.experiment, name).Note = notPossible + via.Name() + " here"
	}
	return nil
}

// The beginnings of a condition's note.
const (
	notRun      = "not run: "
	notPossible = "not possible with "
)

// replayed returns the module's own runner, and perhaps the reason, when there is no trustworthy replay.
func (l *lab) replayed(ctx context.Context) (runner.Runner, error) {
	m, t := l.t.module, l.t
	replayer, ok := m.Runner.(runner.Replayer)
	if !ok {
		return m.Runner, nil
	}
	if m.replay == nil && m.replayErr == nil {
		l.announce(t, "recording how its JVM starts")
		if replay, err := replayer.Replay(ctx, t.ID); err == nil {
			m.replay = replay
		} else {
			m.replayErr = err
		}
	}
	if m.replayErr == nil && !t.replayChecked {
		t.replayChecked, t.unfaithful = true, l.checkReplay(ctx, m.replay)
	}
	if err := cmp.Or(m.replayErr, t.unfaithful); err != nil {
		return m.Runner, err
	}
	return m.replay, nil
}

// checkReplay checks that the test does nothing in a replayed JVM that it does not do under its
// build tool. Otherwise a flaw of the replay would pass for a flake, so those runs are not counted.
func (l *lab) checkReplay(ctx context.Context, replay runner.Runner) error {
	var results []*runner.Result
	var last runner.Summary
	familiar := func() bool {
		if last.Status == core.Failed {
			return slices.ContainsFunc(l.t.attempts, func(a testreport.Attempt) bool { return a.Failure != nil && a.Failure.Type == last.Failure.Type })
		}
		return last.Status == core.Passed && l.t.isolated.passes > 0
	}
	for len(results) < 3 && !familiar() {
		if results = append(results, l.execute(ctx, l.control(replay))...); l.err != nil {
			return l.err
		}
		last = results[len(results)-1].Outcome(l.t.ID, 0)
	}
	if !familiar() {
		// The test itself may have changed its ways, through state that earlier runs left behind.
		native := l.try(ctx, l.control(l.t.Runner))
		if last.Status != core.Passed && last.Status != core.Failed || native.of(last.Status) == 0 || l.t.isolated.of(last.Status) > 0 {
			detail := last.Reason
			if last.Failure != nil {
				detail = last.Failure.Headline()
			}
			return fmt.Errorf("the test behaves otherwise outside %s (%s)", replay.Name(), cmp.Or(detail, "it passes"))
		}
	}
	for _, result := range results {
		l.count(l.control(replay), result, 0)
	}
	return nil
}
