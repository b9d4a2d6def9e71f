package rerun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
)

// maxLastingRuns bounds the runs that show a change to be for good. One pass and then so many failures give p = 0.04.
const maxLastingRuns = 24

func (s *session) diagnosesAll() bool { return s.Diagnose || len(s.Experiments) > 0 }

// planned returns the experiments that a test gets although it passes alone.
func (s *session) planned(t *subject) []core.Cause {
	switch {
	case s.Experiments != nil:
		return slices.DeleteFunc(core.Causes(), func(cause core.Cause) bool { return !slices.Contains(s.Experiments, cause) })
	case s.Diagnose:
		return core.Causes()
	case len(t.expected()) > 0:
		return t.expected()
	}
	// Without a prediction, try the commonest causes that isolated runs cannot show.
	return []core.Cause{core.EnvLeak, core.Ordering}
}

// probe runs the experiments without which a test cannot be called STABLE or BROKEN.
func (s *session) probe(ctx context.Context, t *subject) {
	if t.unusable != "" || t.cutShort != "" || t.isFlaky() || s.diagnosesAll() {
		return
	}
	causes := s.planned(t)
	if t.isolated.passes == 0 && s.Experiments == nil {
		causes = []core.Cause{core.Ordering}
	}
	if s.experiment(ctx, t, causes, false) {
		t.finishProbe(t.expected())
	}
}

// finishProbe withholds a verdict if the experiment for a required cause went wrong.
func (t *subject) finishProbe(required []core.Cause) {
	t.probed = true
	for _, cause := range required {
		runs, problem := 0, ""
		for _, row := range t.conditions {
			if row.Experiment != cause {
				continue
			}
			runs += row.Runs
			if strings.HasPrefix(row.Note, notRun) || strings.HasPrefix(row.Note, notCounted) {
				problem = cmp.Or(problem, row.Note)
			}
		}
		if runs == 0 && problem != "" && t.isolated.passes > 0 {
			t.unusable = fmt.Sprintf("passed alone, but the %s experiment was %s", cause, problem)
		}
	}
}

// diagnose runs all experiments on a flake, and on any other test if the user asked.
func (s *session) diagnose(ctx context.Context, t *subject) {
	if t.diagnosed || !t.isFlaky() && (t.unusable != "" || t.cutShort != "" || !s.diagnosesAll()) {
		return
	}
	causes := core.Causes()
	if s.Experiments != nil {
		causes = s.planned(t)
	}
	if t.diagnosed = s.experiment(ctx, t, causes, true); !t.diagnosed {
		return
	}
	t.finishProbe(slices.Concat(t.expected(), s.Experiments))
}

// experiment runs the experiments for some causes, and reports whether there was time for them all.
func (s *session) experiment(ctx context.Context, t *subject, causes []core.Cause, explaining bool) (complete bool) {
	sought := core.Failed
	if t.isolated.passes == 0 {
		sought = core.Passed
	}
	if len(causes) == 0 {
		return true
	}
	s.spend(ctx, t, func(ctx context.Context) {
		for _, cause := range causes {
			q := &inquiry{session: s, t: t, cause: cause, explaining: explaining, sought: sought}
			q.conduct(ctx)
			if ctx.Err() != nil {
				return
			}
			if q.err != nil {
				t.row(cause, "the rest of "+string(cause)).Note = notRun + q.err.Error()
			}
		}
		complete = true
	})
	return complete
}

// conduct runs the experiment for one cause, unless its answer is known.
func (q *inquiry) conduct(ctx context.Context) {
	q.lastingChange(ctx)
	if q.finished() {
		return
	}
	if q.cause == core.Ordering {
		q.reorder(ctx)
	} else {
		q.vary(ctx)
	}
	// A runner that cannot set one of the engine's conditions can still bear load.
	if _, isUnavailable := errors.AsType[runner.Unavailable](q.err); isUnavailable && (q.cause == core.Timing || q.cause == core.DataRace) {
		q.t.row(q.cause, "a part of "+string(q.cause)).Note, q.err = notRun+q.err.Error(), nil
	}
	switch q.cause {
	case core.Timing:
		q.loadCPU(ctx)
	case core.DataRace:
		q.runAtOnce(ctx)
	}
	q.lastingChange(ctx)
}

// lastingChange recognises state that outlives the process, such as a file: alone, the test gave one
// result up to some point, and only the other since. No control can undo that, so the order is the evidence.
func (q *inquiry) lastingChange(ctx context.Context) {
	t := q.t
	if !q.explaining || t.firstDifferedIn == nil || len(t.findings) > 0 || q.t.unbrokenFrom() == 0 {
		return
	}
	blamed, story := core.EnvLeak, "it was repeated without clean-up"
	if *t.firstDifferedIn == core.Ordering {
		blamed, story = core.Ordering, "it ran with other tests"
	} else if *t.firstDifferedIn != "" && *t.firstDifferedIn != core.EnvLeak || t.alone[0] == core.Failed {
		return
	}
	if blamed != q.cause {
		return
	}
	p := func() float64 { return fisher(t.unbrokenFrom(), t.unbrokenFrom(), 0, len(t.alone)-t.unbrokenFrom()) }
	for t.unbrokenFrom() > 0 && p() > strongLevel && len(t.alone)-t.unbrokenFrom() < maxLastingRuns {
		if q.try(ctx, q.control()).runs() == 0 {
			return
		}
	}
	if before := t.unbrokenFrom(); before > 0 && q.err == nil {
		finding := Finding{Cause: blamed, Strength: Moderate, P: p()}
		finding.Evidence = fmt.Sprintf("%s %d of %d runs alone until %s, then %s %d in a row: some state outlives the process",
			t.alone[0], before, before, story, t.alone[before], len(t.alone)-before)
		t.addFinding(finding, "")
	}
}

// unbrokenFrom returns where the results alone change, if they change exactly once, and otherwise 0.
func (t *subject) unbrokenFrom() int {
	change := slices.IndexFunc(t.alone, func(s core.Outcome) bool { return s != t.alone[0] })
	if change < 0 || slices.Contains(t.alone[change:], t.alone[0]) {
		return 0
	}
	return change
}
