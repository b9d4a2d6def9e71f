// Package testreport reads the reports of test runners: JUnit XML in its
// dialects, TestNG's own XML, and the events of `go test -json`.
//
// A report without failed tests is not yet a success: see Report.Problems.
package testreport

import (
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
)

// Dialect names the program that wrote a report, as far as its content tells.
type Dialect string

// The dialects. JUnit is any XML of that family with no mark of its writer.
const (
	JUnit    Dialect = "junit"
	Surefire Dialect = "surefire"
	Gradle   Dialect = "gradle"
	Pytest   Dialect = "pytest"
	Jest     Dialect = "jest"
	Vitest   Dialect = "vitest"
	Nextest  Dialect = "nextest"
	TestNG   Dialect = "testng"
	GoTest   Dialect = "go"
	Libtest  Dialect = "cargo"
)

// MeansFailedTests reports whether the dialect's runner exits with a code when only tests fail.
func (d Dialect) MeansFailedTests(exitCode int) bool {
	const nextestCode, cargoTestCode = 100, 101
	switch d {
	case Nextest:
		// Its 101 is a failed build.
		return exitCode == nextestCode
	case Libtest:
		return exitCode == cargoTestCode
	case JUnit:
		return exitCode == 1 || exitCode == nextestCode || exitCode == cargoTestCode
	}
	return exitCode == 1
}

// Report is the content of one report file.
type Report struct {
	Path    string
	Dialect Dialect
	// IsStream is true for a stream of events, and false for an XML document.
	IsStream bool
	// Digest identifies the content, whatever its encoding and line endings.
	Digest string
	// Started is zero when the report does not say.
	Started time.Time
	// Tests are distinct, in the order of their first appearance.
	Tests []*Test
	// Problems are the failures of the run that belong to no test.
	Problems []Problem
	// FailureEntries counts the failures as the runner's own summary does, to compare with its log.
	FailureEntries int
	// Teardowns has an entry for each run of a Go package in which tests failed.
	Teardowns []Teardown
	// Partial marks the first tests of a large report, whose rest follows. See Files.PartSize.
	Partial bool

	parts *parts
}

// Teardown is what a Go package printed after its last test. Its failed tests
// hide whether TestMain failed too: the exit code is 1 either way.
type Teardown struct {
	Package string
	Output  []string
}

// Test is one test, or one case of a parameterised test, with its attempts.
type Test struct {
	// ID is package.Class#method for Java, import/path#TestName for Go,
	// dotted.module.Class#function for pytest, file#title for Jest and Vitest,
	// and binary#module::function for Rust.
	ID string
	// Case is what follows the ID for a parameter row or a subtest, such as
	// "[1]", "(String)[2]" or "/empty_input".
	Case string
	// Variant is the <test> element under which TestNG ran the method.
	Variant string
	// File is the source file, when the report names it.
	File     string
	Attempts []Attempt
	// Cached marks a result that the runner replayed without running the test.
	Cached bool
	// Setup marks an entry that stands for the set-up or teardown of a class or a file. Its ID is a core.SetupID.
	Setup bool
	// Namesake marks one of several entries that share a name and may be
	// different tests. They are kept apart, and numbered in Case from the second on.
	Namesake bool
}

// FullID returns the ID with its case.
func (t *Test) FullID() string { return t.ID + t.Case }

// Outcome sums up the attempts.
func (t *Test) Outcome() core.Outcome {
	outcome := core.Skipped
	for _, attempt := range t.Attempts {
		outcome = outcome.And(attempt.Outcome)
	}
	return outcome
}

// PassedInTheEnd reports whether the last attempt passed.
func (t *Test) PassedInTheEnd() bool { return t.Attempts[len(t.Attempts)-1].Outcome == core.Passed }

// Failures returns the failures that are the test's own, and tell something. An
// Untold one is among them only when there is no other.
func (t *Test) Failures() []*Failure {
	var told, untold []*Failure
	for _, attempt := range t.Attempts {
		switch {
		case !attempt.Outcome.Unsuccessful() || attempt.Failure.Inherited:
		case attempt.Failure.Untold:
			untold = []*Failure{attempt.Failure}
		default:
			told = append(told, attempt.Failure)
		}
	}
	if told == nil {
		return untold
	}
	return told
}

func (t *Test) count(counts func(core.Outcome) bool) (n int) {
	for _, attempt := range t.Attempts {
		if counts(attempt.Outcome) {
			n++
		}
	}
	return n
}

func (t *Test) passes() int   { return t.count(isPass) }
func (t *Test) failures() int { return t.count(core.Outcome.Unsuccessful) }

// dropPasses takes back the passes of a test that failed, when they prove nothing.
func (t *Test) dropPasses() {
	t.Attempts = slices.DeleteFunc(t.Attempts, func(a Attempt) bool { return isPass(a.Outcome) })
}

func isPass(outcome core.Outcome) bool { return outcome == core.Passed }

// Attempt is one execution of a test.
type Attempt struct {
	Outcome  core.Outcome
	Duration time.Duration
	// Failure is set for every unsuccessful attempt. For a skipped one it is
	// nil, or holds the reason as its Message.
	Failure *Failure
}

// Failure is what the runner said about an unsuccessful attempt.
type Failure struct {
	// Type is the class of the exception, if there is one.
	Type    string
	Message string
	// Text is the raw trace or output. The middle of a very long one is cut.
	Text string
	// Inherited marks a Go test that printed nothing and failed with a subtest.
	Inherited bool
	// Cut marks a test that was still running where a truncated report ends.
	Cut bool
	// Untold marks a failure of which the report keeps nothing but the retry that followed.
	Untold bool

	source pinnedSource
}

// ProblemKind says how a run failed outside its tests.
type ProblemKind string

// The kinds of problem.
const (
	// BuildFailed is a compiler's or a loader's refusal.
	BuildFailed ProblemKind = "build-failed"
	// SetupFailed is a failure of a package, a suite or a configuration method.
	SetupFailed ProblemKind = "setup-failed"
	// Aborted is a crash or a timeout that kept the remaining tests from running.
	Aborted ProblemKind = "aborted"
	// Truncated is a report that ends early.
	Truncated ProblemKind = "truncated"
	// Unlisted is a total of failures above what the report's entries show.
	Unlisted ProblemKind = "unlisted-failures"
)

// Problem is a failure of the run that belongs to no test.
type Problem struct {
	Kind ProblemKind
	// Scope is the package, suite or method concerned, if any.
	Scope string
	Failure
}

// String says the problem on one line.
func (p *Problem) String() string {
	return strings.TrimSpace(string(p.Kind)+" "+p.Scope) + ": " + p.Headline()
}

// Counts holds the number of distinct tests with each outcome.
type Counts struct {
	Tests   int `json:"tests"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Errored int `json:"errored"`
	Skipped int `json:"skipped"`
	Flaky   int `json:"flaky"`
}

// Add counts one test.
func (c *Counts) Add(outcome core.Outcome) {
	c.Tests++
	switch outcome {
	case core.Passed:
		c.Passed++
	case core.Failed:
		c.Failed++
	case core.Errored:
		c.Errored++
	case core.Skipped:
		c.Skipped++
	case core.Flaky:
		c.Flaky++
	}
}

// Counts counts the report's tests.
func (r *Report) Counts() Counts {
	var counts Counts
	for _, test := range r.Tests {
		counts.Add(test.Outcome())
	}
	return counts
}

// Problem returns the first problem of a kind, or nil.
func (r *Report) Problem(kind ProblemKind) *Problem {
	for i := range r.Problems {
		if r.Problems[i].Kind == kind {
			return &r.Problems[i]
		}
	}
	return nil
}
