package supervise

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/buildtool"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// Test is a test with its attempts in all executions.
type Test struct {
	buildtool.Test
	Key   history.Key
	Place checkout.Place

	retries int
	// isHeld marks a test that may have been skipped because another failed.
	isHeld bool
}

// IsFailing reports whether the test's last attempt failed.
func (t *Test) IsFailing() bool { return isFailing(t.Test.Test) }

func isFailing(test *testreport.Test) bool {
	for _, attempt := range slices.Backward(test.Attempts) {
		if attempt.Outcome != core.Skipped {
			return attempt.Outcome.Unsuccessful()
		}
	}
	return false
}

// ledger joins the results of several executions.
type ledger struct {
	project *checkout.Checkout
	module  string
	tests   []*Test
	byKey   map[history.Key]*Test
}

func (l *ledger) filter(keep func(*Test) bool) (kept []*Test) {
	for _, test := range l.tests {
		if keep(test) {
			kept = append(kept, test)
		}
	}
	return kept
}

// failed returns the tests with a failure of their own, and failing those of them that have not passed since.
func (l *ledger) failed() []*Test {
	return l.filter(func(t *Test) bool { return len(t.Failures()) > 0 })
}

func (l *ledger) failing() []*Test {
	return l.filter(func(t *Test) bool { return t.IsFailing() && len(t.Failures()) > 0 })
}

func (l *ledger) held() []*Test { return l.filter(func(t *Test) bool { return t.isHeld }) }

// container is a class or a file in its module.
type container struct{ name, module string }

func (t *Test) container() container { return container{core.ContainerOf(t.ID), t.Key.Module} }

// unrunContainers returns the failing set-ups that may have kept tests from running: all but plain teardowns.
func (l *ledger) unrunContainers() []*Test {
	ran, skipped := map[container]bool{}, map[container]bool{}
	for _, test := range l.tests {
		if test.Outcome() == core.Skipped {
			skipped[test.container()] = true
		} else if !test.Setup {
			ran[test.container()] = true
		}
	}
	return l.filter(func(t *Test) bool { return t.Setup && t.IsFailing() && (!ran[t.container()] || skipped[t.container()]) })
}

// round is one execution's results.
type round struct {
	tests []*Test
	// failingKeys, failingIDs and failingSetups are of tests whose last attempt failed.
	failingKeys, failingIDs map[history.Key]bool
	failingSetups, passedIn map[container]bool
}

func (l *ledger) read(ctx context.Context, reports []*testreport.Report) *round {
	r := &round{failingKeys: map[history.Key]bool{}, failingIDs: map[history.Key]bool{}, failingSetups: map[container]bool{}, passedIn: map[container]bool{}}
	for _, report := range reports {
		locator := report.Locator(l.project, l.module)
		for _, reported := range report.Tests {
			place := locator.Place(ctx, reported)
			test := &Test{Test: buildtool.Test{Test: reported, Report: report.Path}, Key: history.KeyOf(reported, place), Place: place}
			r.tests = append(r.tests, test)
			if test.IsFailing() {
				r.failingKeys[test.Key], r.failingIDs[test.function()] = true, true
				r.failingSetups[test.container()] = r.failingSetups[test.container()] || test.Setup
			} else if test.Outcome() != core.Skipped {
				r.passedIn[test.container()] = true
			}
		}
	}
	return r
}

func (t *Test) function() history.Key { return history.Key{ID: t.ID, Module: t.Key.Module} }

// counts reports whether a result adds to what is known of its test. A pass does not when it may be that of another:
// one class can run in two tasks or with two settings, and tests can share a name.
func (r *round) counts(test, known *Test, purpose Purpose) bool {
	switch {
	case known == nil && purpose == Retry && test.Outcome() == core.Skipped:
		return false
	case known != nil && purpose != First && (test.Cached || test.Outcome() == core.Skipped):
		return false
	case test.IsFailing():
		return true
	case r.failingKeys[test.Key]:
		return false
	case known != nil && known.IsFailing():
		return purpose != Rest && (!known.Namesake || !r.failingIDs[test.function()])
	}
	return true
}

// add takes in an execution's reports, and returns them with only the results that count.
func (l *ledger) add(ctx context.Context, reports []*testreport.Report, purpose Purpose, number int) []*testreport.Report {
	r := l.read(ctx, reports)
	if l.byKey == nil {
		l.byKey = make(map[history.Key]*Test, len(r.tests))
	}
	ignored := map[*testreport.Test]bool{}
	for _, test := range r.tests {
		known := l.byKey[test.Key]
		switch {
		case !r.counts(test, known, purpose):
			ignored[test.Test.Test] = true
		case known == nil:
			test.isHeld = len(r.failingKeys) > 0 && l.waitsForAnother(test)
			l.byKey[test.Key], l.tests = test, append(l.tests, test)
		default:
			known.join(test)
		}
		if known != nil && known.isHeld && (known.Outcome() != core.Skipped || purpose != Rest && len(r.failingKeys) == 0) {
			known.isHeld = false
		}
	}
	if purpose == Retry || purpose == Again {
		l.passSetups(r)
	}
	counted := make([]*testreport.Report, len(reports))
	for i, report := range reports {
		counted[i] = new(*report)
		counted[i].Tests = slices.DeleteFunc(slices.Clone(report.Tests), func(t *testreport.Test) bool { return ignored[t] })
		if purpose != First {
			// A report may be the same to the byte, and is still new evidence.
			counted[i].Digest += fmt.Sprintf(" in execution %d", number)
		}
	}
	return counted
}

// join adds later attempts, and leaves the reports' own tests as they are.
func (t *Test) join(later *Test) {
	joined := *t.Test.Test
	joined.Attempts = slices.Concat(joined.Attempts, later.Attempts)
	if t.Test.Test = &joined; later.IsFailing() {
		t.Report = later.Report
	}
}

// passSetups gives a pass to each failed set-up whose tests have now run without it failing: reports list a set-up only when it fails.
func (l *ledger) passSetups(r *round) {
	for _, test := range l.failing() {
		if test.Setup && r.passedIn[test.container()] && !r.failingSetups[test.container()] {
			test.join(&Test{Test: buildtool.Test{Test: &testreport.Test{Attempts: []testreport.Attempt{{Outcome: core.Passed}}}}})
		}
	}
}

var (
	dependentSkip   = regexp.MustCompile(`(?i)depends on (?:not successfully|\S*test)|(?:previous|earlier) (?:test|step|failure)`)
	dependentSource = regexp.MustCompile(`dependsOn(?:Methods|Groups)|@Stepwise`)
	orderedSource   = regexp.MustCompile(`@(?:Test|Fix)MethodOrder|\bpriority *=|` + dependentSource.String())
)

func (l *ledger) isInOrderedClass(test *Test) bool {
	return test.Place.File != "" && orderedSource.MatchString(l.project.Read(test.Place.File))
}

// waitsForAnother recognises the tests that TestNG, Spock and pytest-dependency skip after a failure.
func (l *ledger) waitsForAnother(test *Test) bool {
	if test.Outcome() != core.Skipped {
		return false
	}
	if reason := test.Attempts[0].Failure; reason != nil && dependentSkip.MatchString(reason.Message) {
		return true
	}
	return test.Place.File != "" && dependentSource.MatchString(l.project.Read(test.Place.File))
}
