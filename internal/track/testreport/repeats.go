package testreport

import (
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
)

// repeats decides what it means that JUnit XML has several results under one name: retries
// of one test, or different tests. Only retries can make a flake, so doubt goes the other way.
type repeats struct {
	// writer is the runner that lesser marks point to. It never becomes the report's dialect, on which stored keys depend.
	writer Dialect
	// rerunLimit is how often Surefire was told to rerun a test, or 0 if the report does not say.
	rerunLimit int
	// declared is the number of tests in the headers, and entries the number read.
	declared, entries int
	// lastNew is the number of the last entry that brought a new name.
	lastNew  int
	previous *Test
	byTest   map[*Test]*repeat
	// failingHooks has, for a set-up, the names of its entries that have not passed since they failed.
	failingHooks map[*Test][]string
}

// repeat describes a test that has more than one result.
type repeat struct {
	// name is as the report writes it.
	name    string
	entries int
	// second is the number of the second entry, and adjacent says that it came right after the first.
	second   int
	adjacent bool
}

func (r *repeats) dialectOf(report *Report) Dialect {
	if report.Dialect == JUnit && r.writer != "" {
		return r.writer
	}
	return report.Dialect
}

func (r *repeats) add(dialect Dialect, test *Test, c *junitCase) {
	r.entries++
	attempts := c.attempts()
	isRepeated := len(test.Attempts) > 0
	if dialect == Pytest && isRepeated && test.Attempts[len(test.Attempts)-1].Outcome != core.Passed {
		// A teardown's error is a second entry of the same attempt.
		last := &test.Attempts[len(test.Attempts)-1]
		*last = last.joined(attempts[0])
		r.entries--
		return
	}
	if !isRepeated {
		r.lastNew = r.entries
	}
	if isRepeated || len(c.before) > 0 {
		r.note(test, c.name, isRepeated)
	}
	r.previous = test
	if test.Setup && r.otherHookFails(test, c.name, attempts) {
		attempts = slices.DeleteFunc(attempts, func(a Attempt) bool { return isPass(a.Outcome) })
	}
	test.Attempts = append(test.Attempts, attempts...)
}

func (r *repeats) note(test *Test, name string, isRepeated bool) {
	if r.byTest == nil {
		r.byTest = map[*Test]*repeat{}
	}
	if r.byTest[test] == nil {
		r.byTest[test] = &repeat{name: name, entries: 1}
	}
	if seen := r.byTest[test]; isRepeated {
		seen.entries++
		if seen.entries == 2 {
			seen.second, seen.adjacent = r.entries, r.previous == test
		}
	}
}

// otherHookFails keeps a set-up that passed on a retry from hiding a teardown that failed: they share an id.
func (r *repeats) otherHookFails(setup *Test, name string, attempts []Attempt) bool {
	if r.failingHooks == nil {
		r.failingHooks = map[*Test][]string{}
	}
	failing := slices.DeleteFunc(r.failingHooks[setup], func(other string) bool { return other == name })
	others := len(failing) > 0
	if attempts[len(attempts)-1].Outcome.Unsuccessful() {
		failing = append(failing, name)
	}
	r.failingHooks[setup] = failing
	return others
}

// settle marks the namesakes among the report's tests, and corrects the attempts that their dialect misstates.
func (r *repeats) settle(report *Report) {
	if len(r.byTest) == 0 {
		return
	}
	classRuns := r.classRuns(report.Tests)
	passesRepeat := false
	for test := range r.byTest {
		passesRepeat = passesRepeat || isPass(test.Attempts[0].Outcome)
	}
	for test, seen := range r.byTest {
		runs, hasSetup := classRuns[core.ContainerOf(test.ID)]
		switch dialect := r.dialectOf(report); {
		case test.Setup:
			if dialect == Surefire && (r.exceedsReruns(test) || runs == 0 || runs > 1 && runs == test.failures()) {
				// Surefire takes the passes of a class's tests for passes of its teardown.
				test.dropPasses()
			}
		case strings.Contains(seen.name, textfile.Unreadable):
			test.Namesake = true
		case dialect == Pytest:
			settlePytest(test, r.declared != r.entries)
		case dialect == Jest || dialect == Vitest:
			// These never write a retry.
			test.Namesake = true
		case hasSetup && test.failures() == 0:
			// The whole class ran again.
		case dialect == Surefire:
			// Surefire writes the retries of a test inside its entry.
			test.Namesake = seen.entries > 1 || r.exceedsReruns(test)
		case (dialect == Gradle || dialect == JUnit) && caseOnlyName().MatchString(seen.name):
			test.Namesake = true
		case test.passes() == 0:
		case (dialect == Gradle || dialect == JUnit && seen.entries > 1 && strings.Contains(seen.name, " ")) && mayBeShared(seen.name, test):
			// Gradle retries after the class's other tests, and only what failed.
			test.Namesake = seen.adjacent || seen.second < r.lastNew || passesRepeat
		}
	}
	clear(r.byTest)
	clear(r.failingHooks)
}

// classRuns says, for each class with a set-up entry, how often its tests are listed.
func (r *repeats) classRuns(tests []*Test) map[string]int {
	runs := map[string]int{}
	for setup := range r.failingHooks {
		runs[core.ContainerOf(setup.ID)] = 0
	}
	for _, test := range tests {
		class := core.ContainerOf(test.ID)
		if _, hasSetup := runs[class]; hasSetup && !test.Setup {
			runs[class] = max(runs[class], 1)
			if seen := r.byTest[test]; seen != nil {
				runs[class] = max(runs[class], seen.entries)
			}
		}
	}
	return runs
}

// exceedsReruns reports whether a test failed the first run and every rerun, which leaves no run for its pass.
func (r *repeats) exceedsReruns(test *Test) bool {
	return r.rerunLimit > 0 && test.failures() > r.rerunLimit && test.passes() > 0
}

// settlePytest reads the empty entries that pytest-rerunfailures leaves for failed attempts. The header
// does not count those. If it counts every entry, the test was collected twice, or ran on each worker.
func settlePytest(test *Test, areRetries bool) {
	last := len(test.Attempts) - 1
	if !areRetries || test.Attempts[last].Outcome == core.Skipped {
		test.Attempts = test.Attempts[last:]
		return
	}
	for i := range last {
		const message = "it failed and was retried; the report does not say why"
		test.Attempts[i].Outcome, test.Attempts[i].Failure = core.Failed, &Failure{Message: message, Text: message, Untold: true}
	}
}

var (
	// caseOnlyName is a display name of JUnit 5 that does not say which method it belongs to.
	caseOnlyName = lazy.Regexp(`^\[\d+\]|^\d+ ?[-:=] |^repetition \d+ of \d+`)
	methodName   = lazy.Regexp(`^[\p{L}_$][\p{L}\p{N}_$]*$`)
	// uniqueName is a method without parameters, or a numbered row.
	uniqueName = lazy.Regexp(`\(\)$|^[\p{L}_$][\p{L}\p{N}_$]*(?:\([^)]*\))?\[\d+[\]:]`)
	// sourcedParameters are those that only the rows of a parameterised test can fill.
	sourcedParameters = lazy.Regexp(`^[\p{L}_$][\p{L}\p{N}_$]*\((?:[a-z]+|String|Integer|Long|Double|Boolean)[,)\[]`)
)

// mayBeShared reports whether Gradle can give several tests a name: a display name, a row without
// a number, or a method of TestNG, which runs on each instance that a factory makes.
func mayBeShared(name string, test *Test) bool {
	mentions := func(text string) bool {
		return slices.ContainsFunc(test.Failures(), func(f *Failure) bool { return strings.Contains(f.Text, text) })
	}
	method, parameters := cutBefore(name, "(")
	switch {
	case mentions("org.testng."):
		return true
	case uniqueName().MatchString(name):
		return false
	case mentions("." + name + "("):
		// The trace shows a method of that name, which in Spock and Kotlin may be a sentence.
		return false
	case methodName().MatchString(name):
		// JUnit 4 has bare names. JUnit 5 writes a method with parentheses.
		return mentions("org.opentest4j.") || mentions("org.junit.jupiter.")
	case parameters != "" && methodName().MatchString(method):
		return sourcedParameters().MatchString(name)
	}
	return true
}
