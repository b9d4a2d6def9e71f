package experiment

import (
	"fmt"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// Subject is a test with the evidence about it.
type Subject struct {
	ID string
	// Baseline is its result in the survey.
	Baseline runner.Summary
	// Findings has at most one for each cause. A guess is the only one.
	Findings []Finding
	// Broken says how a test was seen to fail always, or is empty.
	Broken string
	// Doubt is a failure that could not be made to happen again, or nil.
	Doubt *Doubt
	// Unfit says why experiments on it would mean nothing, or is empty.
	Unfit string
	// Tried names the conditions under which it gave a result, by the cause that they test for.
	Tried map[core.Cause][]string

	judged bool
	// exposure includes that of its container's set-up. It is nil where nothing was traced.
	exposure *runner.Exposure
	// passed is its latest pass with nothing changed but its company, or nil.
	passed *attempt
	// erratic marks a test that has failed with nothing changed, so that a condition needs more runs to take the blame.
	erratic bool
	// byChance marks one that is known to fail whatever its company, so that no other test is blamed for it.
	byChance bool
	// crashes marks a test that ends or stalls its process, or a whole container that fails. It is kept out of company.
	crashes bool
	// mindsOurOrders marks a test that has failed only in company that no build would give it.
	mindsOurOrders bool
	// due holds the causes for which an experiment has picked it.
	due []core.Cause
	// inquiries counts the searches for an order that fails it.
	inquiries int
}

// Ran reports whether the survey got a pass or a failure out of the test that counts.
func (s *Subject) Ran() bool {
	return s.Unfit == "" && (s.Baseline.Status == core.Passed || isFailure(s.Baseline.Status))
}

// HasPassed reports whether it ever passed with nothing changed but its company.
func (s *Subject) HasPassed() bool { return s.passed != nil }

// repeatsCleanly reports whether a process can run the test again and again, as far as is known.
func (s *Subject) repeatsCleanly() bool { return !s.proven(core.EnvLeak) && !s.proven(core.Ordering) }

func (s *Subject) proven(cause core.Cause) bool {
	return slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.Cause == cause && !f.Guess })
}

// isFailure counts a hang, a crash and a failed set-up too: each turns a build red.
func isFailure(outcome core.Outcome) bool { return outcome == core.Failed || outcome == core.Aborted }

// Doubt is a failure without proof.
type Doubt struct {
	// Condition is the name of what it failed under.
	Condition string
	Failure   *testreport.Failure
}

// Finding is the proof that a test is flaky for one cause.
type Finding struct {
	Test  string
	Cause core.Cause
	// Guess is true when the test fails by chance, and no condition is known to matter.
	Guess bool
	// Polluters make the test fail when they run first, and Needs make it pass.
	Polluters, Needs []string
	// Evidence says in words what fails it.
	Evidence string
	// Margin is the least delay that was seen to fail it, or 0.
	Margin time.Duration
	Root   Root
	Proof
}

// Describe returns the evidence, with the delay that it took.
func (f Finding) Describe() string {
	if f.Margin == 0 {
		return f.Evidence
	}
	return fmt.Sprintf("%s (with %s of delay in all)", f.Evidence, max(f.Margin.Round(time.Millisecond), time.Millisecond))
}

// Root is the one thing to mend. Findings with equal keys share it.
type Root struct {
	Key, Message string
	// Site is just a test's file when no line of the project is known.
	Site runner.Site
	// State names the field, property or file that carries an order dependency.
	State string
}

// add records a finding. A proven cause replaces a guess, a doubt and a verdict of broken.
func (s *Study) add(finding Finding) {
	if finding.Root.Site.File == "" { // It lies in a library, which the test called through a rule or a thread.
		finding.Root.Site = runner.Site{File: s.suite.File(finding.Test)}
	}
	isNew := false
	s.locked(func() {
		subject := s.subjects[finding.Test]
		if subject.proven(finding.Cause) || finding.Guess && len(subject.Findings) > 0 {
			return
		}
		subject.Findings = append(slices.DeleteFunc(subject.Findings, func(f Finding) bool { return f.Guess }), finding)
		subject.Broken, subject.Doubt, isNew = "", nil, true
	})
	if isNew && s.OnFinding != nil {
		s.OnFinding(finding)
	}
}

// suspect notes a failure before its proof is tried, so that it is reported even if the time runs out.
func (s *Study) suspect(failed attempt, condition string) {
	s.locked(func() {
		subject := s.subjects[failed.id]
		if subject.mindsOurOrders && s.isUnlikeABuild(failed) {
			return
		}
		if subject.Doubt == nil && len(subject.Findings) == 0 && subject.Broken == "" {
			subject.Doubt = &Doubt{condition, failed.Failure}
		}
	})
}

// tried notes which tests gave a result under a named condition.
func (s *Study) tried(cause core.Cause, name string, attempts []attempt) {
	s.locked(func() {
		for _, a := range attempts {
			subject := s.subjects[a.id]
			if subject != nil && (a.passed() || a.failed()) && !slices.Contains(subject.Tried[cause], name) {
				subject.Tried[cause] = append(subject.Tried[cause], name)
			}
		}
	})
}

// snapshot returns a copy that is safe to read while other experiments go on.
func (s *Study) snapshot(id string) Subject {
	s.mu.Lock()
	defer s.mu.Unlock()
	subject := *s.subjects[id]
	subject.Findings = slices.Clone(subject.Findings)
	return subject
}
