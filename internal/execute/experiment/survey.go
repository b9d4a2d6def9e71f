package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
)

// aloneForEachFailure bounds the tests that are run alone for one kind of failure. A missing
// database fails hundreds in the same way, and after a few it is plain that company is not the cause.
const aloneForEachFailure = 3

// Survey runs the tests once, in order, to learn their results and what they are exposed to. It then settles those that failed.
func (s *Study) Survey(ctx context.Context, tests []string) {
	attempts := s.run(ctx, batch{name: "tracing", tests: tests, trace: true})
	// Each test's own duration bounds later waits, so the subjects appear only now.
	for _, a := range attempts {
		s.enrol(a)
	}
	for _, id := range tests {
		if !core.IsSetupID(id) || len(s.members[core.ContainerOf(id)]) == 0 {
			s.enrol(attempt{id: id, Summary: runner.Summary{Status: core.Missing}})
		}
	}
	for _, setup := range s.setups {
		s.longest = max(s.longest, setup)
	}
	s.notePasses(attempts)
	s.settleFailures(ctx, slices.DeleteFunc(attempts, func(a attempt) bool {
		return !a.failed() || !s.subjects[a.id].judged || s.subjects[a.id].Unfit != ""
	}))
}

func (s *Study) enrol(a attempt) {
	if s.subjects[a.id] != nil {
		return
	}
	subject := &Subject{ID: a.id, Baseline: a.Summary, Tried: map[core.Cause][]string{}, exposure: a.exposure,
		judged: s.Judged == nil || s.Judged(a.id), erratic: a.failed(), crashes: a.stuck || core.IsSetupID(a.id)}
	if a.hung {
		subject.Unfit = fmt.Sprintf("it gave no result within %s; raise --timeout if it is that slow", s.Silence)
	} else {
		s.longest = max(s.longest, a.Duration)
	}
	container := core.ContainerOf(a.id)
	s.subjects[a.id], s.order, s.members[container] = subject, append(s.order, a.id), append(s.members[container], a.id)
}

// settleFailures tells broken tests from those that the build's own order, chance or tracing failed.
func (s *Study) settleFailures(ctx context.Context, failed []attempt) {
	if len(failed) == 0 {
		return
	}
	for _, a := range failed {
		s.suspect(a, "the build's own order")
	}
	again := lastByID(s.run(ctx, batch{name: "checking failures", tests: idsOf(failed)}))
	alike := map[string][]string{}
	var kinds []string
	for _, a := range failed {
		if second := again[a.id]; second.failed() {
			kind := second.Failure.Signature()
			if alike[kind] = append(alike[kind], a.id); len(alike[kind]) == 1 {
				kinds = append(kinds, kind)
			}
		}
	}
	s.each(ctx, len(kinds), func(i int) {
		failures := 0
		for _, id := range alike[kinds[i]] {
			if failures >= aloneForEachFailure {
				return
			}
			if failures++; s.try(ctx, Trial{Test: id}, false).passed() {
				failures = -len(failed) // Company matters after all, so each gets its turn.
			}
		}
	})
	var always []string
	failed = slices.DeleteFunc(failed, func(a attempt) bool {
		neverPassed := s.snapshot(a.id).passed == nil
		if neverPassed && again[a.id].failed() {
			always = append(always, a.id)
		}
		return neverPassed
	})
	s.settleBroken(ctx, always)
	s.explainOrders(ctx, "the build's own order", failed)
}

// settleBroken calls tests broken, unless the user's own build tool passes them.
func (s *Study) settleBroken(ctx context.Context, ids []string) {
	underTool := s.underTool(ctx, ids)
	if ctx.Err() != nil {
		return
	}
	for _, id := range ids {
		subject, reason := s.subjects[id], "it failed in the suite, and again apart from it"
		if underTool != nil {
			switch outcome := underTool.Outcome(id, 0); {
			case outcome.Status == core.Passed && s.passesNowAndThen(ctx, id):
				s.explainChance(ctx, id)
				continue
			case outcome.Status == core.Passed:
				subject.Doubt, subject.Unfit = nil, fmt.Sprintf("it passes under %s, but fails under our launcher: %s", s.suite.Name(), subject.Baseline.Failure.Headline())
				continue
			case isFailure(outcome.Status):
				reason = "it failed in the suite, apart from it, and under " + s.suite.Name()
			}
		}
		subject.Broken, subject.Doubt = reason, nil
	}
}

func (s *Study) underTool(ctx context.Context, ids []string) *runner.Result {
	tool, isLaunched := s.suite.(runner.Launched)
	if !isLaunched || len(ids) == 0 {
		return nil
	}
	release, err := s.lab.acquire(ctx, map[string]bool{"build tool": true})
	if err != nil {
		return nil
	}
	defer release()
	result, err := tool.UnderTool(ctx, ids, proc.Limits{})
	if err != nil && ctx.Err() == nil {
		s.locked(func() { s.err = cmp.Or(s.err, err) })
	}
	return result
}
