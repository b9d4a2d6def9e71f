package testreport

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/core"
)

// junitReader reads the JUnit XML family.
type junitReader struct {
	collector
	suites  []junitSuite
	current *junitCase
	// stray is a failure that stands directly in a suite.
	stray *junitFailure
	// retry is the open element of an earlier or a later attempt.
	retry *junitFailure
	// listed counts the failure elements so far, to compare with the totals.
	listed    int
	lastClass string
	repeats   repeats
}

type junitSuite struct {
	name, file             string
	declared, listedBefore int
}

type junitCase struct {
	class, name, file, status string
	duration                  time.Duration
	// before and after hold the retries around the attempt that own describes.
	before, own, after []*junitFailure
	skip               *junitFailure
	stderr             excerpt
}

type junitFailure struct {
	outcome       core.Outcome
	kind, message string
	duration      time.Duration
	text          excerpt
}

func (j *junitReader) open(e element) *excerpt {
	switch name := e.Name.Local; name {
	case "testsuites", "testsuite":
		j.openSuite(e)
	case "property":
		j.property(e.attr("name"), e.attr("value"))
	case "testcase":
		j.closeCase()
		j.current = &junitCase{class: e.attr("classname"), name: e.attr("name"), file: e.attr("file"),
			status: e.attr("status"), duration: parseSeconds(e.attr("time"))}
	case "failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError":
		return j.openFailure(e)
	case "skipped":
		if j.current != nil {
			j.current.skip = &junitFailure{message: e.attr("message")}
			return &j.current.skip.text
		}
	case "stackTrace":
		if j.retry != nil {
			return &j.retry.text
		}
	case "system-err":
		if j.current != nil && j.retry == nil && len(j.current.own) > 0 {
			return &j.current.stderr
		}
	}
	return nil
}

func (j *junitReader) property(name, value string) {
	if name == "go.version" {
		j.report.Dialect = GoTest
	} else if strings.HasSuffix(name, "rerunFailingTestsCount") {
		reruns, _ := strconv.Atoi(value)
		j.repeats.rerunLimit, j.repeats.writer = max(j.repeats.rerunLimit, reruns), Surefire
	}
}

func (j *junitReader) openSuite(e element) {
	failures, _ := strconv.Atoi(e.attr("failures"))
	errors, _ := strconv.Atoi(e.attr("errors"))
	j.suites = append(j.suites, junitSuite{e.attr("name"), e.attr("file"), failures + errors, j.listed})
	j.report.noteStart(e.attr("timestamp"))
	if e.Name.Local == "testsuite" {
		tests, _ := strconv.Atoi(e.attr("tests"))
		j.repeats.declared += tests
		if hasPytestHeader(e) {
			j.repeats.writer = Pytest
		}
	}
	if j.report.Dialect == JUnit {
		j.report.Dialect = dialectOf(e, len(j.suites) == 1)
	}
}

// hasPytestHeader recognises pytest under another suite name, by the order of its attributes.
func hasPytestHeader(suite element) bool {
	order := []string{"name", "errors", "failures", "skipped", "tests", "time", "timestamp", "hostname"}
	return slices.EqualFunc(suite.Attr, order, func(a xml.Attr, name string) bool { return a.Name.Local == name })
}

func dialectOf(suite element, isRoot bool) Dialect {
	switch name := suite.attr("name"); {
	case strings.Contains(suite.attr("noNamespaceSchemaLocation"), "surefire"):
		return Surefire
	case name == "pytest" || name == "pytest tests":
		return Pytest
	case name == "jest tests":
		return Jest
	case name == "vitest tests":
		return Vitest
	case name == "nextest-run" || isRoot && suite.attr("uuid") != "":
		return Nextest
	case isRoot && suite.attr("hostname") != "" && suite.attr("timestamp") != "":
		return Gradle
	}
	return JUnit
}

func (j *junitReader) openFailure(e element) *excerpt {
	name := e.Name.Local
	failure := &junitFailure{outcome: core.Failed, kind: e.attr("type"), message: e.attr("message"), duration: parseSeconds(e.attr("time"))}
	if name == "error" || strings.HasSuffix(name, "Error") {
		failure.outcome = core.Errored
	}
	j.listed++
	switch c := j.current; {
	case c == nil:
		j.stray = failure
	case strings.HasPrefix(name, "flaky"):
		c.before, j.retry = append(c.before, failure), failure
	case strings.HasPrefix(name, "rerun"):
		c.after, j.retry = append(c.after, failure), failure
	default:
		c.own = append(c.own, failure)
	}
	return &failure.text
}

func (j *junitReader) close(name string) {
	switch name {
	case "testcase":
		j.closeCase()
	case "testsuites", "testsuite":
		j.closeSuite()
	case "failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError":
		if j.stray != nil {
			j.report.Problems = append(j.report.Problems, Problem{SetupFailed, j.suite().name, *j.stray.failure()})
		}
		j.stray, j.retry = nil, nil
	}
}

func (j *junitReader) suite() junitSuite {
	if len(j.suites) == 0 {
		return junitSuite{}
	}
	return j.suites[len(j.suites)-1]
}

// closeSuite distrusts totals in one direction only: they cannot excuse a
// failure, but they can reveal one that has no entry.
func (j *junitReader) closeSuite() {
	suite := j.suite()
	j.suites = j.suites[:len(j.suites)-1]
	if listed := j.listed - suite.listedBefore; suite.declared > listed {
		j.report.addProblem(Unlisted, suite.name, fmt.Sprintf("the header counts %d failures and errors, but %d are listed", suite.declared, listed))
		j.listed = suite.listedBefore + suite.declared
	}
}

func (j *junitReader) closeCase() {
	c := j.current
	if c == nil {
		return
	}
	j.current = nil
	identity := c.identity(j.report.Dialect, j.suite())
	// Namesakes share a class, so a part ends with one if it can.
	if j.hasPart(1) && (c.class != j.lastClass || j.hasPart(4) && j.report.Tests[len(j.report.Tests)-1].FullID() != identity.FullID()) {
		j.settle()
		j.handOutPart()
	}
	j.lastClass = c.class
	if j.report.Dialect == Vitest && len(c.own) > 0 && j.isGroupOfEarlierTests(identity.ID) {
		identity.ID, identity.Setup = core.SetupID(core.ContainerOf(identity.ID)), true
	}
	j.countFailures(c)
	j.repeats.add(j.repeats.dialectOf(j.report), j.test(identity), c)
}

// isGroupOfEarlierTests recognises Vitest's entry for a describe block whose hook failed, which follows the file's tests.
func (j *junitReader) isGroupOfEarlierTests(id string) bool {
	const lookBack = 1000 // A judgement, which keeps the cost linear.
	tests := j.report.Tests
	return slices.ContainsFunc(tests[max(0, len(tests)-lookBack):], func(t *Test) bool { return strings.HasPrefix(t.ID, id+" > ") })
}

func (j *junitReader) countFailures(c *junitCase) {
	switch j.report.Dialect {
	case Gradle:
		// Gradle counts every attempt.
		j.report.FailureEntries += len(c.before) + min(len(c.own), 1) + len(c.after)
	case Pytest, JUnit:
		// pytest counts a failure and a teardown's error, and each failed subtest.
		j.report.FailureEntries += len(c.own)
	default:
		j.report.FailureEntries += min(len(c.own), 1)
	}
}

func (j *junitReader) finish() {
	// The pass of an entry that was cut off is unknown; its failure is not.
	if j.current != nil && len(j.current.own) > 0 {
		j.closeCase()
	}
	j.settle()
}

func (j *junitReader) settle() {
	j.repeats.settle(j.report)
	j.separateNamesakes()
	if j.report.Dialect == GoTest {
		markInherited(j.report.Tests)
		dropPartialPasses(j.report)
	}
}

func (c *junitCase) ownAttempt() Attempt {
	attempt := Attempt{Outcome: core.Passed, Duration: c.duration}
	switch status := strings.ToLower(c.status); {
	case len(c.own) > 0:
		for _, failure := range c.own {
			if len(failure.text.head) == 0 {
				failure.text = c.stderr
			}
			attempt = attempt.joined(Attempt{Outcome: failure.outcome, Failure: failure.failure()})
		}
	case len(c.after) > 0 || strings.HasPrefix(status, "fail") || strings.HasPrefix(status, "error"):
		attempt.Outcome, attempt.Failure = core.Failed, &Failure{}
	case c.skip != nil:
		attempt.Outcome = core.Skipped
		if reason := cmp.Or(c.skip.message, c.skip.text.String()); reason != "" {
			attempt.Failure = &Failure{Message: reason}
		}
	case status == "notrun" || status == "skipped" || status == "disabled":
		attempt.Outcome = core.Skipped
	}
	return attempt
}

// attempts returns the entry's own attempt, between the retries that it holds.
func (c *junitCase) attempts() []Attempt {
	attempts := make([]Attempt, 0, len(c.before)+1+len(c.after))
	for _, retry := range c.before {
		attempts = append(attempts, retry.attempt())
	}
	attempts = append(attempts, c.ownAttempt())
	for _, retry := range c.after {
		attempts = append(attempts, retry.attempt())
	}
	return attempts
}

func (f *junitFailure) attempt() Attempt { return Attempt{f.outcome, f.duration, f.failure()} }

func (f *junitFailure) failure() *Failure { return NewFailure(f.kind, f.message, f.text.String()) }

// joined merges two parts of one attempt. The worse outcome wins, and both
// messages stay, so that a second failure changes the signature.
func (a Attempt) joined(b Attempt) Attempt {
	total := a.Duration + b.Duration
	switch {
	case a.Outcome.Unsuccessful() && b.Outcome.Unsuccessful():
		a.Outcome = a.Outcome.And(b.Outcome)
		a.Failure = &Failure{Type: a.Failure.Type,
			Message: shorten(a.Failure.Message+"\n"+b.Failure.Headline(), maxMessageBytes),
			Text:    shorten(a.Failure.Text+"\n\n"+b.Failure.Text, 2*excerptHalf)}
	case b.Outcome.Unsuccessful() || a.Outcome == core.Passed:
		a = b
	}
	a.Duration = total
	return a
}
