package rerun

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
)

// leastSilence is the least time without a result after which a test in company is taken to hang. It is a judgement.
const leastSilence = 30 * time.Second

// Where no seed is sure to reverse an order, the engine's three seeds are tried hashPasses times over, passStride apart.
// Nine miss a dependence on the order of two elements once in 512 times.
const hashPasses, passStride = 3, 100

const repeatName = "repeated in one process"

// study is one of the engine's studies, whose runs count as evidence about the tests that it judges.
type study struct {
	*experiment.Study
	// cause is the experiment that its runs belong to at the moment.
	cause core.Cause
	// survey is how long its tests took, and reordered whether it has tried them in other orders.
	survey    time.Duration
	reordered bool
}

// newStudy surveys some tests. It judges the subjects that judged picks, and calls the others its scope, such as "class".
func (q *inquiry) newStudy(ctx context.Context, scope string, tests []string, judged func(id string) bool) *study {
	m, suite := q.t.module, q.suiteOf(q.t)
	own := &study{cause: q.cause}
	options := experiment.Options{Judged: judged, Seed: q.Seed - 1 + q.pass*passStride, Shuffles: max(q.Shuffles-1, 1), Now: time.Now(),
		OnRun: func(run experiment.Run) { q.countRun(m.subjects[run.Test], own.cause, scope, run) },
		OnProgress: func(activity string, done, _ int) {
			if done == 0 {
				q.announce(q.t, activity)
			}
		}}
	if scope != "" {
		options.Silence = max(leastSilence, 10*q.t.slowest)
	}
	// One process at a time: the user asked about these tests alone, and not beside each other.
	own.Study = experiment.NewLab(1).Study(suite, options)
	started := time.Now()
	own.Survey(ctx, tests)
	own.survey = time.Since(started)
	return own
}

// countRun records one of a study's results. A failure that our own instruments may have caused counts only once it is proven.
func (s *session) countRun(t *subject, cause core.Cause, scope string, run experiment.Run) {
	if t.underTool {
		return
	}
	c := condition{experiment: cause, Trial: experiment.Trial{Test: t.ID, Before: run.Before, Condition: run.Condition}}
	switch setting := experiment.FormatCondition(run.Condition); {
	case run.Variation != "":
		c.name = run.Variation
	case setting != "":
		return // The control of a variation.
	case len(run.Before) == 0:
		c.experiment, c.name = "", controlName
	case !slices.ContainsFunc(run.Before, func(id string) bool { return id != t.ID }):
		c.experiment, c.name = core.EnvLeak, repeatName
		c.Before, c.Repeat = nil, len(run.Before)+1
	default:
		c.name = "with other tests of its " + cmp.Or(scope, "class")
	}
	if run.Status == core.Aborted && t.isToBlame(run.Hung, min(leastSilence, s.timeout(t.module)/hangFactor)) {
		run.Status = core.Failed
	}
	instrumented := run.Disturbed || run.Condition.Clock != (runner.Clock{}) || run.Condition.Delay.Where != "" || run.Condition.BusyPorts != nil
	if run.Status == core.Failed && instrumented {
		t.row(c.experiment, c.name).unproven++
		return
	}
	wasFlaky := t.isFlaky()
	t.count(c.experiment, c.name, run.Summary, func() string { return s.reproduce(t, c) })
	if !wasFlaky && run.Status == core.Failed {
		t.module.sighted = append(t.module.sighted, t)
	}
}

// vary has the engine run the test alone under the conditions for a cause.
func (q *inquiry) vary(ctx context.Context) {
	name := map[core.Cause]string{core.EnvLeak: repeatName, core.Clock: "with another clock, zone or locale", core.HashOrder: "in shuffled hash order",
		core.Timing: "with its threads delayed", core.DataRace: "with its threads interleaved"}[q.cause]
	if !experiment.NewLab(1).Study(q.suiteOf(q.t), experiment.Options{}).Possible(q.cause) {
		if q.cause != core.Timing && q.cause != core.DataRace { // Load and copies stand in for those.
			q.cannot(name)
		}
		return
	}
	passes := 1
	if q.cause == core.HashOrder && !q.t.module.suite.Abilities().Has(runner.Traces) {
		passes = hashPasses
	}
	for q.pass = 0; q.pass < passes && !q.finished() && ctx.Err() == nil; q.pass++ {
		q.varyOnce(ctx, name)
	}
}

func (q *inquiry) varyOnce(ctx context.Context, name string) {
	alone := q.newStudy(ctx, "", []string{q.t.ID}, func(id string) bool { return id == q.t.ID })
	q.recall(ctx, alone)
	switch evidence := alone.Evidence(q.t.ID); {
	case evidence == nil || ctx.Err() != nil:
	case evidence.Ran() && !alone.Exposed(evidence, q.cause):
		q.t.row(q.cause, name).Note = "not needed: tracing saw nothing that this could change"
	default:
		alone.Conduct(ctx, q.cause)
	}
	q.adopt(ctx, alone)
}

// recall tells a study how the test did alone.
func (q *inquiry) recall(ctx context.Context, s *study) {
	var failed *runner.Summary
	for _, attempt := range q.t.attempts {
		if attempt.Failure != nil {
			failed = &runner.Summary{Status: core.Failed, Failure: attempt.Failure}
		}
	}
	s.Recall(ctx, q.t.ID, q.t.isolated.passes > 0, failed)
}

// adopt weighs what a study has found about the test. The engine stops at the few runs that convince it; rerun states a strength.
func (q *inquiry) adopt(ctx context.Context, s *study) {
	defer func() { q.err = cmp.Or(q.err, s.Err()) }()
	evidence := s.Evidence(q.t.ID)
	if evidence == nil {
		return
	}
	for _, found := range evidence.Findings {
		if found.Guess || q.t.hasFinding(found.Cause) || slices.Contains(q.t.weighed, found.Root.Key+found.Evidence) {
			continue
		}
		q.t.weighed = append(q.t.weighed, found.Root.Key+found.Evidence)
		treated, control := q.sidesOf(found)
		if treated.name == controlName {
			continue // State on disk, for which lastingChange gathers the evidence.
		}
		finding := Finding{Cause: found.Cause, Polluters: found.Polluters, Needs: found.Needs}
		if !q.confirm(ctx, treated, control, finding) && !q.t.contradictsItselfAlone() {
			// The engine's few runs are then all there is.
			q.t.count(found.Cause, treated.name, runner.Summary{Status: q.sought, Failure: found.Failure}, func() string { return q.reproduce(q.t, treated) })
			finding.Strength, finding.Reproduce = Guess, q.reproduce(q.t, treated)
			finding.Evidence = fmt.Sprintf("likely, though too few runs showed it: it %s", found.Evidence)
			q.t.likely = cmp.Or(q.t.likely, &finding)
		}
	}
	// A failure at a date that never came again says more about the date: a certificate may have expired by then.
	if doubt := evidence.Doubt; doubt != nil && q.cause != core.Clock && ctx.Err() == nil && q.t.overall.failures == 0 {
		q.t.doubt = fmt.Sprintf("it failed once (%s), but not again: %s", doubt.Condition, doubt.Failure.Headline())
	}
}

// sidesOf returns the condition that brings the sought result, and its control.
func (q *inquiry) sidesOf(found experiment.Finding) (treated, control condition) {
	sides := make([]condition, 2)
	for i, trial := range []experiment.Trial{found.Trial, found.Control} {
		sides[i] = q.condition(nameOf(q.t.ID, trial), trial)
		if sides[i].experiment = found.Cause; sides[i].name == controlName {
			sides[i].experiment = ""
		}
	}
	if found.Cause != core.Ordering && found.Cause != core.EnvLeak {
		sides[0].name = strings.TrimPrefix(found.Evidence, "fails ")
	}
	if q.sought == core.Passed {
		return sides[1], sides[0]
	}
	return sides[0], sides[1]
}

func nameOf(id string, trial experiment.Trial) string {
	switch setting := experiment.FormatCondition(trial.Condition); {
	case setting != "":
		return "under " + setting
	case len(trial.Before) == 0:
		return controlName
	case slices.Equal(trial.Before, []string{id}):
		return "in round 2 of one process"
	case len(trial.Before) > maxSuspects:
		return fmt.Sprintf("after %d other tests", len(trial.Before))
	}
	return "after " + strings.Join(trial.Before, " and ")
}
