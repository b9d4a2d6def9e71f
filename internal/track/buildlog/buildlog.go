// Package buildlog reads what a build tool or a test runner says of its own failure.
//
// It works from the known to the unknown: a failed goal or task counts as the work of failed
// tests only when the tool says just that of it. Whatever else failed is a fault.
package buildlog

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/track/testreport"
)

// maxListed is a judgement: nobody reads more lines of one kind.
const maxListed = 500

// Account is what a log says of a run.
type Account struct {
	// Steps are the goals, tasks and test runs that failed because tests did, and for no other reason.
	Steps []Step
	// FailedTests is the sum of the runners' own counts, or 0 if they print none.
	FailedTests int
	// FailedSetups are the test files that could not be loaded or torn down. A report may lack them.
	FailedSetups []string
	// Faults are failures that no test explains, and tests that were left out.
	Faults []string
	// Stops are those of the Faults that a failed test may have caused, by stopping the build.
	Stops []string
	// Tested lists the Maven modules in which tests ran.
	Tested []string
	// OwnExecutions says that Surefire ran in other executions than its default one.
	OwnExecutions bool
	// Alarms are other lines, most at a runner's end, that speak of failure. They matter unless it exited with 0.
	Alarms []string
	// Unverified says what the failed tests kept the log from showing.
	Unverified []string

	// end is the number of lines up to the last runner's summary.
	end int
}

// Step is a part of a build whose tests failed.
type Step struct {
	// Name is the goal, the task or the runner.
	Name string
	// Module is the name of its module's folder, if the log tells.
	Module string
}

// Read reads the plain or coloured output of Maven, Gradle, go test, pytest, Jest, Vitest,
// cargo-nextest and cargo test. One log may hold several of them.
func Read(log string) *Account {
	log = testreport.StripColours(log)
	a := &Account{}
	for _, d := range testreport.Diagnostics(log) {
		a.fault("%s:%d does not compile: %s", d.File, d.Line, strings.Join(strings.Fields(d.Message), " "))
	}
	lines := linesOf(log)
	for _, read := range []func(*Account, []string){readMaven, readGradle, readGo, readPytest, readJest, readVitest, readCargo} {
		read(a, lines)
	}
	if a.end > 0 {
		for _, line := range lines[a.end:] {
			a.checkForAlarm(line)
		}
	}
	return a
}

func linesOf(log string) []string {
	lines := strings.Split(log, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(withoutTimestamp(line), " \t\r")
	}
	return lines
}

// timestamp is what CI systems and Maven's logger can put before each line.
var timestamp = lazy.Regexp(`^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?Z?\]? `)

func withoutTimestamp(line string) string {
	if len(line) < 9 || line[1] < '0' || line[1] > '9' {
		return line
	}
	return line[len(timestamp().FindString(line)):]
}

func note(list *[]string, text string) {
	if len(*list) < maxListed && !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

func (a *Account) fault(format string, args ...any) {
	note(&a.Faults, (&testreport.Failure{Message: fmt.Sprintf(format, args...)}).Headline())
}

func (a *Account) stopped(format string, args ...any) {
	a.fault(format, args...)
	note(&a.Stops, (&testreport.Failure{Message: fmt.Sprintf(format, args...)}).Headline())
}

// ended notes a runner's summary, on the line with an index, and the number of failures in it.
func (a *Account) ended(index int, runner string, failed int) {
	a.end, a.FailedTests = max(a.end, index+1), a.FailedTests+failed
	if failed > 0 {
		a.Steps = append(a.Steps, Step{Name: runner})
	}
}

var (
	failureWord = lazy.Regexp(`(?i)(?:^|[\s\[(])(?:\w*errors?|\w*exception|fail(?:s|ed|ures?|ing)?|fatal|panic|traceback|abort(?:ed|ing)?|crash(?:ed)?|killed|` +
		`interrupted|\w*leak(?:s|ed)?|threshold|violations?|segmentation|exit status|timed out)(?:[\s:,!)\]]|\.?$)`)
	noFailure = lazy.Regexp(`(?i)\b(?:0|no|without) (?:errors?|fail\w*|leaks?|violations?)\b|\b(?:errors?|fail\w*): 0\b`)
	// relayed matches how npm, Yarn, pnpm, make, tox, nox and CI systems pass on a runner's exit code.
	relayed = lazy.Regexp(`^\s*(?:npm (?:ERR!|error)|error Command failed|ELIFECYCLE|\[ELIFECYCLE\]|g?make(?:\[\d+\])?: \*\*\* |[\w.-]+: FAIL (?:code|✖)|evaluation failed|nox > |` +
		`ERROR: InvocationError|ERROR: +\S+ commands failed|(?:##\[error\]|Error: )Process completed with exit code|error: script "|exit status 1$)`)
)

// SpeaksOfFailure reports whether a line of unknown origin says that something went wrong.
func SpeaksOfFailure(line string) bool {
	return failureWord().MatchString(noFailure().ReplaceAllString(line, "")) && !relayed().MatchString(line)
}

func (a *Account) checkForAlarm(line string) {
	if len(a.Alarms) < maxListed && SpeaksOfFailure(line) {
		note(&a.Alarms, (&testreport.Failure{Message: line}).Headline())
	}
}

var countedWord = lazy.Regexp(`(\d+) ([a-z]+(?: out| failed)?)`)

// count adds up the numbers before some words, in a summary such as "1 failed, 2 passed".
func count(summary string, words ...string) (sum int) {
	for _, match := range countedWord().FindAllStringSubmatch(summary, -1) {
		if slices.Contains(words, match[2]) {
			sum += number(match[1])
		}
	}
	return sum
}

// number reads digits. Too many of them give a count that no report reaches, and that sums cannot overflow.
func number(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

func containsAny(line string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(line, phrase) })
}
