package rerun

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"neuroflake/internal/base/parallel"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// starvedFactor replaces hangFactor while we starve a test of CPU, since being slow then is no fault of its own.
const starvedFactor = 40

// The beginnings of a condition's note.
const (
	notRun      = "not run: "
	notCounted  = "not counted: "
	notPossible = "not possible with "
)

// condition is one way to run a test.
type condition struct {
	// experiment is empty for a run alone.
	experiment core.Cause
	name       string
	experiment.Trial
	// copies is the number of processes at once, when above 1.
	copies int
	loaded bool
}

// inquiry is one experiment on one test. After an error it runs nothing more, and all counts are empty.
type inquiry struct {
	*session
	t     *subject
	cause core.Cause
	// explaining is false while the only question is whether the test is flaky at all.
	explaining bool
	// sought is the result that the isolated runs did not lead us to expect, or Failed if they were mixed.
	sought core.Outcome
	// pass counts the earlier studies of the same conditions with other seeds.
	pass int
	err  error
}

func (q *inquiry) condition(name string, trial experiment.Trial) condition {
	trial.Test = q.t.ID
	return condition{experiment: q.cause, name: name, Trial: trial}
}

func (q *inquiry) control() condition {
	return condition{name: controlName, Trial: experiment.Trial{Test: q.t.ID}}
}

// finished reports whether the experiment has its answer or cannot go on.
func (q *inquiry) finished() bool {
	return q.err != nil || q.t.hasFinding(q.cause) || !q.explaining && q.t.isFlaky()
}

// can reports whether the runner has any of some abilities, and otherwise leaves a note under a condition's name.
func (q *inquiry) can(name string, abilities runner.Ability) bool {
	if q.suiteOf(q.t).Abilities().Has(abilities) {
		return true
	}
	q.cannot(name)
	return false
}

func (q *inquiry) cannot(name string) {
	note := notPossible + q.t.module.Name() + " here"
	if q.t.whyUnderTool != "" {
		note = notRun + q.t.whyUnderTool
	}
	q.t.row(q.cause, name).Note = note
}

// try runs a condition once, in a fresh process for each copy, and counts the results.
func (q *inquiry) try(ctx context.Context, c condition) (counted tally) {
	if q.err != nil {
		return counted
	}
	q.announce(q.t, c.name)
	if c.loaded {
		defer q.load()()
	}
	c.Tries = 1
	summaries, timeout, started := make([]runner.Summary, max(c.copies, 1)), q.timeout(q.t.module), time.Now()
	q.err = parallel.TryOn(ctx, len(summaries), len(summaries), func(i int) error {
		// A lab of its own for each copy, since one lab would keep them apart.
		study := experiment.NewLab(1).Study(q.suiteOf(q.t), experiment.Options{})
		summaries[i] = study.Reproduce(ctx, c.Trial)
		return study.Err()
	})
	if q.err != nil {
		return counted
	}
	elapsed := time.Since(started)
	starved := (c.loaded || c.copies > 1) && elapsed >= timeout && elapsed < starvedFactor*q.t.slowest
	for _, summary := range summaries {
		if summary.Status == core.Aborted && q.t.isToBlame(elapsed >= timeout, elapsed) && !starved {
			summary.Status = core.Failed
		}
		counted.add(q.t.count(c.experiment, c.name, summary, func() string { return q.reproduce(q.t, c) }))
	}
	return counted
}

// reproduce prefers the runner's own command.
func (s *session) reproduce(t *subject, c condition) string {
	_, testCase := testreport.SplitID(t.ID)
	suite, isPlain := t.module.suite, !c.loaded && c.copies <= 1
	if isPlain && len(c.Before) == 0 && c.Repeat <= 1 && experiment.FormatCondition(c.Condition) == "" {
		return t.Runner.Command(t.ID)
	}
	if quoter, canQuote := suite.(runner.Quoter); canQuote && isPlain && c.Tries <= 1 {
		if line := quoter.Quote(experiment.NewLab(1).Study(suite, experiment.Options{}).Plan(c.Trial)); line != "" {
			return line
		}
	}
	if isPlain && testCase == "" && len(c.Before) <= maxSuspects {
		return s.Line(suite, c.Trial)
	}
	flags := []string{"--experiment", string(cmp.Or(c.experiment, core.Timing)), "--seed", strconv.Itoa(s.Seed)}
	if len(c.Before) <= maxSuspects && !slices.Contains(c.Before, t.ID) {
		for _, id := range c.Before {
			flags = append(flags, "--suspect", id)
		}
	}
	return s.Invocation(t.subject(), flags...)
}
