package hunt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// NewReport returns the report of a hunt that ran nothing.
func NewReport() *Report {
	return &Report{Schema: schema, Results: []Result{}, RootCauses: []RootCause{}, Unconfirmed: []Unconfirmed{}, NotReached: []Unreached{}, Coverage: []Coverage{}}
}

// summary builds a Report from the studies.
type summary struct {
	Options
	*Report
	// rootAt is the index of each root cause, by its key.
	rootAt map[string]int
}

func (o Options) report(ctx context.Context, modules []*module) *Report {
	s := summary{o, NewReport(), map[string]int{}}
	s.Seed = o.Study.Seed
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.Stopped = ByBudget
	} else if ctx.Err() != nil {
		s.Stopped = ByInterrupt
	}
	for _, cause := range slices.Concat(stages...) {
		if o.wants(cause) {
			s.Coverage = append(s.Coverage, Coverage{Cause: cause, Conditions: []string{}, NotPossible: []string{}})
		}
	}
	for _, m := range modules {
		s.addModule(m)
	}
	slices.SortStableFunc(s.Results, func(a, b Result) int { return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), cmp.Compare(a.ID, b.ID)) })
	slices.SortStableFunc(s.RootCauses, func(a, b RootCause) int { return cmp.Compare(len(b.Tests), len(a.Tests)) })
	return s.Report
}

func (s *summary) addModule(m *module) {
	for i := range s.Coverage {
		if row := &s.Coverage[i]; !m.study.Possible(row.Cause) && !slices.Contains(row.NotPossible, m.suite.Name()) {
			row.NotPossible = append(row.NotPossible, m.suite.Name())
		}
	}
	subjects := m.study.Subjects()
	for _, subject := range subjects {
		s.addSubject(m, subject)
	}
	if len(subjects) > 0 {
		return
	}
	for _, id := range m.tests {
		if s.Judged == nil || s.Judged(m.suite, id) {
			s.NotReached = append(s.NotReached, Unreached{Test: m.describe(id), Reason: s.whyNot("it did not run")})
		}
	}
}

func (m *module) describe(id string) Test {
	return Test{ID: id, File: runner.Relative(m.suite.File(id)), Module: runner.Relative(m.suite.Module()), Runner: m.suite.Name()}
}

// whyNot blames whatever stopped the hunt, if anything did.
func (s *summary) whyNot(otherwise string) string {
	return cmp.Or(map[Stop]string{ByBudget: "the budget ran out", ByInterrupt: "the hunt was interrupted"}[s.Stopped], otherwise)
}

func (s *summary) addSubject(m *module, subject *experiment.Subject) {
	test := m.describe(subject.ID)
	switch {
	case subject.Baseline.Status == core.Skipped:
		s.Skipped++
		return
	case !subject.Ran():
		reason := cmp.Or(subject.Unfit, s.whyNot(subject.Baseline.Reason), "it did not run")
		s.NotReached = append(s.NotReached, Unreached{Test: test, Reason: reason})
		return
	}
	s.Tests++
	survived, missed := s.cover(m, subject)
	attempt := testreport.Attempt{Outcome: core.Passed, Duration: subject.Baseline.Duration, Failure: subject.Baseline.Failure}
	if subject.Baseline.Status != core.Passed {
		attempt.Outcome = core.Failed
	}
	switch {
	case len(subject.Findings) > 0:
		s.addFlake(m, Result{Test: test, Attempt: attempt, AlwaysFailsHere: !subject.HasPassed()}, subject.Findings)
	case subject.Broken != "":
		s.Results = append(s.Results, Result{Test: test, Verdict: core.Broken, Reason: subject.Broken, Causes: []core.Cause{}, Findings: []Finding{},
			Failures: []Failure{s.failureOf(test, subject.Baseline.Failure)}, Reproduce: s.Line(m.suite, experiment.Trial{Test: subject.ID}), Attempt: attempt})
	case subject.Doubt != nil:
		s.Unconfirmed = append(s.Unconfirmed, Unconfirmed{test, subject.Doubt.Condition, subject.Doubt.Failure.Headline()})
	case len(missed) > 0:
		s.NotReached = append(s.NotReached, Unreached{test, s.whyNot("it gave no result in them"), missed})
	default:
		s.Survivors = append(s.Survivors, Survivor{test, survived, attempt})
	}
}

// cover counts a test in the coverage, and returns the conditions that it met and the experiments that it missed.
func (s *summary) cover(m *module, subject *experiment.Subject) (met []string, missed []core.Cause) {
	for i := range s.Coverage {
		row := &s.Coverage[i]
		if !m.study.Exposed(subject, row.Cause) {
			continue
		}
		if row.Exposed++; m.study.Covered(subject, row.Cause) {
			row.Covered++
		} else {
			missed = append(missed, row.Cause)
		}
		for _, name := range subject.Tried[row.Cause] {
			if met = append(met, name); !slices.Contains(row.Conditions, name) {
				row.Conditions = append(row.Conditions, name)
			}
		}
	}
	return met, missed
}

func (s *summary) addFlake(m *module, result Result, findings []experiment.Finding) {
	var reasons []string
	for _, f := range findings {
		finding := Finding{Cause: f.Cause, Evidence: f.Describe(), Polluters: append([]string{}, f.Polluters...), Needs: append([]string{}, f.Needs...),
			Condition: experiment.FormatCondition(f.Trial.Condition), DelaySeconds: f.Margin.Seconds(),
			Failures: f.Failures, Runs: f.Runs, ControlPasses: f.ControlPasses, Reproduce: s.Line(m.suite, f.Trial),
			// One field that is polluted and that also fails a repeat is still one thing to mend.
			RootKey: cmp.Or(f.Root.State, f.Root.Key)}
		result.Findings, result.Causes, reasons = append(result.Findings, finding), append(result.Causes, f.Cause), append(reasons, finding.Evidence)
		if failure := s.failureOf(result.Test, f.Failure); !slices.ContainsFunc(result.Failures, func(other Failure) bool { return other.Signature == failure.Signature }) {
			result.Failures = append(result.Failures, failure)
		}
		s.addToRoot(f, finding)
	}
	result.Verdict, result.CauseIsGuess = core.Flake, findings[0].Guess
	result.Reason, result.Reproduce = "it "+strings.Join(reasons, "; it "), result.Findings[0].Reproduce
	s.Results = append(s.Results, result)
}

func (s *summary) addToRoot(proven experiment.Finding, finding Finding) {
	root, key := proven.Root, finding.RootKey
	at, known := s.rootAt[key]
	if !known {
		at, s.rootAt[key] = len(s.RootCauses), len(s.RootCauses)
		s.RootCauses = append(s.RootCauses, RootCause{Cause: proven.Cause, Place: placeOf(root.Site), Message: root.Message, State: root.State, Key: key,
			Evidence: finding.Evidence, Failure: proven.Failure.Headline(), Reproduce: finding.Reproduce})
		if origin := root.Site.Origin; origin != nil && origin.File != "" {
			s.RootCauses[at].Origin = new(placeOf(*origin))
		}
	}
	if tests := &s.RootCauses[at].Tests; !slices.Contains(*tests, proven.Test) {
		*tests = append(*tests, proven.Test)
	}
}

func placeOf(site runner.Site) Place { return Place{runner.Relative(site.File), site.Line} }

func (s *summary) failureOf(test Test, failure *testreport.Failure) Failure {
	if s.Pin != nil {
		s.Pin(failure, test.File)
	}
	return Failure{failure.Signature(), failure.Headline(), failure.Text}
}
