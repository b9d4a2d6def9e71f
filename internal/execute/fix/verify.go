package fix

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/execute/runner"
)

// breaksSuite is the third verification.
func (m *module) breaksSuite(ctx context.Context, v version) *Check {
	if err := m.show(ctx, v); err != nil {
		return &Check{Compiles, err.Error()}
	}
	failures := m.failing(ctx, m.passing)
	if len(failures) > 0 && m.show(ctx, m.start) == nil {
		// Something outside the copy, such as a database, may have gone bad since the first run.
		anyway := m.failing(ctx, slices.Collect(maps.Keys(failures)))
		maps.DeleteFunc(failures, func(id string, _ runner.Summary) bool { return anyway.Has(id) && ctx.Err() == nil })
		if ctx.Err() == nil {
			m.passing = slices.DeleteFunc(m.passing, anyway.Has)
		}
		if err := m.show(ctx, v); err != nil {
			return &Check{Compiles, err.Error()}
		}
	}
	if len(failures) == 0 {
		return nil
	}
	return &Check{Suite, firstFailure(failures, "passed, and no longer does")}
}

// A test may fail by chance, so it has several runs of the suite in which to pass. A proven flake that fails half of the time
// misses all of its runs once in 256 times. Leaving it out would let a patch break it for good.
const (
	suiteRuns        = 2
	suiteRunsOfFlake = 8
)

// failing returns those of some tests that pass in none of their runs of the suite.
func (m *module) failing(ctx context.Context, tests []string) (failures experiment.Summaries) {
	isNoFlake := func(id string) bool {
		return !slices.ContainsFunc(m.repairs, func(r *repair) bool { return slices.Contains(r.tests(), id) })
	}
	for run := 0; len(tests) > 0 && (run < suiteRuns || run < suiteRunsOfFlake && !slices.ContainsFunc(tests, isNoFlake)); run++ {
		results := m.study.Outcomes(ctx, "running the tests", m.all)
		tests, failures = slices.DeleteFunc(slices.Clone(tests), func(id string) bool { return results[id].Status == core.Passed }), experiment.Summaries{}
		for _, id := range tests {
			failures[id] = results.Of(id)
		}
	}
	return failures
}

// verifySeries runs the slow verifications. If they refute a patch, it drops that and those after it, and reports false.
func (m *module) verifySeries(ctx context.Context) (bool, error) {
	if len(m.series) == 0 {
		return true, nil
	}
	m.progress("building the patched copy", 0, 1)
	if err := m.build(ctx, m.patched()); err != nil {
		m.refute(ctx, m.named(err.Error()), Check{Compiles, err.Error()})
		return false, m.build(ctx, m.patched())
	}
	if failed := m.breaksSuite(ctx, m.patched()); failed != nil {
		m.refute(ctx, m.series[len(m.series)-1], *failed)
		return false, m.study.Err()
	}
	m.otherFlakes = nil
	for _, p := range m.series {
		p.builder, p.suiteSize, p.conditions = m.suite.Name(), len(m.passing), 0
	}
	for _, group := range m.byOpenCauses() {
		if holds, err := m.huntAgain(ctx, group); !holds {
			return false, err
		}
	}
	return true, nil
}

// named returns the first patch whose file a build's complaint names, or else the last.
func (m *module) named(complaint string) *patch {
	for _, p := range m.series {
		if m.isNamedIn(complaint, p) {
			return p
		}
	}
	return m.series[len(m.series)-1]
}

func (m *module) isNamedIn(text string, p *patch) bool {
	return slices.ContainsFunc(m.changes(p.base, p.files), func(c Change) bool { return strings.Contains(text, path.Base(c.Name)) })
}

func (m *module) refute(ctx context.Context, p *patch, failed Check) {
	m.refuse(ctx, p, failed)
	p.repair.refuted = append(p.repair.refuted, m.diff(p.base, p.files))
	if at := slices.Index(m.series, p); at >= 0 {
		m.series = m.series[:at]
	}
}

// cohort is the mended tests that go through the same experiments.
type cohort struct {
	tests  []string
	causes []core.Cause
}

// byOpenCauses groups the mended tests. One that has another root cause without a patch is spared that experiment, whose answer is known.
func (m *module) byOpenCauses() (cohorts []cohort) {
	var tests []string
	for _, p := range m.series {
		tests = append(tests, p.tests()...)
	}
	for _, id := range runner.Distinct(tests) {
		causes := slices.DeleteFunc(core.Causes(), func(cause core.Cause) bool {
			return slices.ContainsFunc(m.repairs, func(r *repair) bool {
				return slices.ContainsFunc(r.Proofs, func(p Proof) bool { return p.Trial.Test == id && p.Cause == cause }) && !slices.Contains(m.mendedOf(r), id)
			})
		})
		at := slices.IndexFunc(cohorts, func(c cohort) bool { return slices.Equal(c.causes, causes) })
		if at < 0 {
			at, cohorts = len(cohorts), append(cohorts, cohort{causes: causes})
		}
		cohorts[at].tests = append(cohorts[at].tests, id)
	}
	return cohorts
}

// huntAgain puts mended tests through the experiments, in the company of the whole suite.
func (m *module) huntAgain(ctx context.Context, group cohort) (holds bool, err error) {
	subjects, err := m.hunt(ctx, m.all, group.tests, group.causes...)
	if err != nil {
		return false, err
	}
	series, holds := m.series, true
	for _, subject := range subjects {
		patches := slices.DeleteFunc(slices.Clone(series), func(p *patch) bool { return !slices.Contains(p.tests(), subject.ID) })
		conditions := 0
		for _, names := range subject.Tried {
			conditions += len(names)
		}
		for _, p := range patches {
			p.conditions = max(p.conditions, conditions)
		}
		if blamed, failed := m.judge(ctx, subject, patches, group.causes); blamed != nil {
			if holds = false; !slices.Contains(blamed.repair.refuted, m.diff(blamed.base, blamed.files)) {
				m.refute(ctx, blamed, failed)
			}
		}
	}
	return holds, m.show(ctx, m.patched())
}

// judge returns the patch, among a test's, that the last hunt refutes, or nil.
func (m *module) judge(ctx context.Context, subject *experiment.Subject, patches []*patch, causes []core.Cause) (*patch, Check) {
	name, last := core.ShortID(subject.ID), patches[len(patches)-1]
	for _, finding := range subject.Findings {
		failed := Check{Experiments, fmt.Sprintf("%s %s: %s", name, finding.Evidence, finding.Failure.Headline())}
		if !slices.Contains(causes, finding.Cause) {
			continue
		}
		for _, p := range patches {
			for r, tests := range p.mended {
				if !isAlike(r.Cause, finding.Cause) || !slices.Contains(tests, subject.ID) {
					continue
				}
				if r.learn(finding); r != p.repair { // The patch was only credited with this root cause, and stands for its own.
					delete(p.mended, r)
					p = &patch{repair: r, steps: p.steps, base: p.base, files: p.files}
				}
				return p, failed
			}
		}
		if finding.Guess || m.show(ctx, m.start) != nil || !hasFailed(m.study.Reproduce(ctx, finding.Trial)) {
			return last, failed
		}
		root := Root{Cause: finding.Cause, Message: finding.Root.Message, Place: hunt.Place{File: runner.Relative(m.path(m.name(finding.Root.Site.File)))}}
		m.otherFlakes = append(m.otherFlakes, Unfixed{ID: subject.ID, Module: last.repair.Module, Root: root, Tried: []Attempt{},
			Reason: "with or without the patches it also " + finding.Evidence + ", which the hunt had not found; hunt and fix again"})
	}
	switch {
	case subject.Broken != "" || !subject.Ran():
		return last, Check{Experiments, fmt.Sprintf("%s does not pass in the suite: %s", name, describe(subject.Baseline))}
	case subject.Doubt != nil && len(causes) == len(core.Causes()) && len(subject.Findings) == 0:
		return last, Check{Experiments, fmt.Sprintf("%s failed once, %s: %s", name, subject.Doubt.Condition, subject.Doubt.Failure.Headline())}
	}
	return nil, Check{}
}

// learn keeps a failure that a patch did not prevent, such as one after a second polluter, so that the next candidates must.
func (r *repair) learn(finding experiment.Finding) {
	trial := finding.Trial
	trial.Condition.Sites = nil // They are lines of the refuted patch.
	r.Proofs = append(r.Proofs, Proof{Trial: trial, Cause: finding.Cause, Polluters: finding.Polluters, Needs: finding.Needs, Delayed: finding.Margin})
	r.add(reproduction{[]experiment.Trial{trial}, []string{trial.Test}, min(max(trial.Tries, 1), passesForEachTry)})
}
