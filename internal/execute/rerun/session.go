package rerun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
)

// Options say how much evidence to gather.
type Options struct {
	// Runs is the number of isolated runs that a verdict needs.
	Runs int
	// Search spends the Budget where flakes are likeliest, with up to MaxRuns isolated runs a test.
	// Otherwise every test gets Runs, in the order given.
	Search  bool
	MaxRuns int
	Budget
	// Timeout limits one process of the runner.
	Timeout time.Duration
	// Diagnose runs all experiments whatever the verdict.
	Diagnose bool
	// Experiments, if not nil, replaces the choice of experiments. It may be empty.
	Experiments []core.Cause
	// NoSuite keeps tests of other classes from running, except suspects.
	NoSuite bool
	// UnderTool has the build tool make the isolated runs, where a launcher of ours would.
	UnderTool bool
	Shuffles  int
	Seed      int
	// Invocation returns a command that reruns a test with further flags.
	Invocation func(test Subject, flags ...string) string
	// Line returns a command that runs a trial, for one that the runner cannot be told itself.
	Line func(runner.Suite, experiment.Trial) string
	// load starts the load on the CPU. Tests replace it.
	load func() (stop func())
	// Progress is told what is about to run, and how many tests have a verdict. It may be nil.
	Progress func(activity string, done, total int)
}

// module is a Runner with what its tests share.
type module struct {
	runner.Runner
	wallet   *wallet
	built    bool
	suite    runner.Suite
	buildErr error
	subjects map[string]*subject
	// order lists the subjects' ids.
	order []string
	// studies holds the study of each container, and under "" that of the suite.
	studies map[string]*study
	// sighted lists the subjects that newly failed in one.
	sighted []*subject
}

type session struct {
	Options
	subjects []*subject
	wallet   *wallet
	// open counts the tests that still lack a verdict.
	open     int
	failures []error
}

// Run investigates the candidates. When ctx or the budget ends, it reports the results
// so far. An error comes with a full report too, and means that a runner could not work at all.
func Run(ctx context.Context, candidates []Candidate, options Options) (*Report, error) {
	s := newSession(candidates, options)
	if s.Search {
		s.search(ctx)
	} else {
		s.runAll(ctx)
	}
	return s.report(ctx), errors.Join(s.failures...)
}

func newSession(candidates []Candidate, options Options) *session {
	s := &session{Options: options, wallet: &wallet{limit: options.Total, name: "the budget"}}
	if s.load == nil {
		s.load = startLoad
	}
	modules, wallets := map[runner.Runner]*module{}, map[string]*wallet{}
	for _, candidate := range candidates {
		t := &subject{Candidate: candidate, evidence: evidence{unusable: candidate.NotFound}, tried: candidate.Runner == nil}
		if r := candidate.Runner; r != nil {
			if modules[r] == nil {
				modules[r] = &module{Runner: r, wallet: options.walletOf(r.Module(), wallets), subjects: map[string]*subject{}, studies: map[string]*study{}}
			}
			t.module = modules[r]
			t.module.subjects[t.ID], t.module.order = t, append(t.module.order, t.ID)
			s.open++
		}
		s.subjects = append(s.subjects, t)
	}
	return s
}

// runAll makes all isolated runs first, since experiments run other tests too and may leave state behind.
func (s *session) runAll(ctx context.Context) {
	for _, t := range s.subjects {
		for s.needsRun(t) {
			s.isolate(ctx, t)
		}
	}
	for _, t := range s.subjects {
		s.probe(ctx, t)
	}
	for _, t := range s.subjects {
		if t.module != nil {
			s.diagnose(ctx, t)
			s.open--
		}
	}
}

func (s *session) needsRun(t *subject) bool {
	return t.unusable == "" && t.cutShort == "" && t.isolated.runs() < s.Runs
}

func (s *session) announce(t *subject, activity string) {
	if s.Progress != nil {
		s.Progress(t.ID+": "+activity, len(s.subjects)-s.open, len(s.subjects))
	}
}

// build compiles a test's module the first time, and reports whether the test can run.
func (s *session) build(ctx context.Context, t *subject) bool {
	if m := t.module; !m.built {
		s.spend(ctx, t, func(ctx context.Context) {
			s.announce(t, "building")
			m.suite, m.buildErr = m.Build(ctx)
			m.built = ctx.Err() == nil
		})
	}
	if t.module.built && t.module.buildErr != nil {
		s.giveUp(t, t.module.buildErr)
	}
	t.underTool = t.underTool || s.UnderTool && t.isLaunched()
	return t.module.built && t.module.buildErr == nil
}

// giveUp ends the work on a test whose runner returned an error.
func (s *session) giveUp(t *subject, err error) {
	t.unusable, t.tried = err.Error(), true
	_, expected := errors.AsType[runner.Unavailable](err)
	if !expected && !slices.ContainsFunc(s.failures, func(known error) bool { return errors.Unwrap(known).Error() == err.Error() }) {
		s.failures = append(s.failures, fmt.Errorf("%s: %w", t.module.Name(), err))
	}
}

func (s *session) report(ctx context.Context) *Report {
	report := &Report{Schema: schema, Results: []Result{}, NotReached: []Unreached{}, Seed: s.Seed}
	stop := s.wallet.exhausted(ctx)
	for _, t := range s.subjects {
		t.cutShort = cmp.Or(t.cutShort, stop)
		if t.cutShort != "" {
			report.Stopped = "budget"
		}
		// A flake always gets a cause, unless the user chose the experiments or stopped them.
		if t.isFlaky() && len(t.findings) == 0 && (t.likely != nil || s.Experiments == nil && ctx.Err() == nil) {
			t.findings = []Finding{t.guess()}
		}
		t.tried = t.tried || t.isFlaky()
		if !t.tried {
			report.NotReached = append(report.NotReached, Unreached{t.subject(), t.cutShort})
		}
		if t.tried || t.Named {
			report.Results = append(report.Results, t.result(s.Runs))
		}
	}
	if ctx.Err() != nil {
		report.Stopped = "interrupt"
	}
	return report
}
