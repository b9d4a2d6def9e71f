package buildlog

import (
	"cmp"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/track/testreport"
)

var (
	mavenGoal    = lazy.Regexp(`Failed to execute goal (?:[\w.-]+:)?(\S+) \(\S+\) on project (\S+):(.*)`)
	mavenTotals  = lazy.Regexp(`Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: \d+(?:, Flakes: \d+)?$`)
	mavenModule  = lazy.Regexp(`^\[INFO\] (.*?) \.* ?(SKIPPED|FAILURE)(?: \[.*\])?$`)
	mavenRun     = lazy.Regexp(`^(?:\[\w+\])?\s+Run (\d+): (.*)`)
	mavenReports = lazy.Regexp(`([^/\\]+)[/\\]target[/\\].* for the individual test results`)
	// testsFailed is all that a goal says when only tests failed. Some versions of Surefire say nothing.
	testsFailed   = lazy.Regexp(`^(?:There (?:are|were) test failures\.?|There (?:is|are) \d+ flakes? and failOnFlakeCount is set to \d+\.?)?$`)
	testPlugin    = lazy.Regexp(`surefire|failsafe|scalatest`)
	mavenTestGoal = lazy.Regexp(`^\[INFO\] --- (?:maven-)?(?:surefire|failsafe)\S* \(.*\) @ (\S+) ---`)
	// ignoredElsewhere is what the frontend, Invoker and ScalaTest plugins log under maven.test.failure.ignore.
	ignoredElsewhere = lazy.Regexp(`^(?:\[ERROR\] )?Failed to run task: |^\[WARNING\] Ignoring that \d+ builds? failed|^\*\*\* (?:\d+ (?:TEST|SUITE)S? |RUN )(?:FAILED|ABORTED) \*\*\*`)
	helpLink         = lazy.Regexp(`\s*-> \[Help \d+\]$`)
	// mavenAdvice is what Maven and Surefire add to any failure.
	mavenAdvice = lazy.Regexp(`^(?:$|(?:See|Please refer to) (?:dump files|.* for the individual test results)|To see the full stack trace|Re-run Maven|` +
		`For more information about the errors|\[Help \d+\] |After correcting the problems|mvn .* -r)`)
)

type mavenReader struct {
	*Account
	// running is true from the start of a build until it succeeds.
	running bool
	// closing is true in the list of errors at the end of a build.
	closing bool
	// inFault is true among the lines of an error that is noted already.
	inFault bool
	// failedModules counts the summary's failures, and errors those that the closing list explains.
	failedModules, errors int
	// flake is the entry of Surefire's list of flakes that is being read.
	inFlakes, flakePassed bool
	flake                 string
	// testing is the module whose tests are running.
	testing string
}

// ReadMaven is Read for the output of one Maven build that exited with 0. If that says it succeeded,
// only what Surefire logs and passes over counts: any other error was printed by a test, or is one that the build tolerates.
func ReadMaven(log string) *Account {
	plain := testreport.StripColours(log)
	if strings.LastIndex(plain, "] BUILD SUCCESS") <= strings.LastIndex(plain, "] BUILD FAILURE") {
		return Read(log)
	}
	m := &mavenReader{Account: &Account{}}
	inSummary := false
	for _, line := range linesOf(plain) {
		inSummary = inSummary || strings.HasPrefix(line, "[INFO] Reactor Summary")
		// The output of a nested build has two levels.
		if !strings.HasPrefix(line, "[INFO] [") && !strings.Contains(line, "COMPILATION ERROR") && (inSummary || !strings.HasSuffix(line, " SKIPPED")) {
			m.progress(line)
		}
	}
	return m.Account
}

func readMaven(a *Account, lines []string) {
	m := &mavenReader{Account: a}
	for i, line := range lines {
		switch {
		case strings.Contains(line, "Scanning for projects"):
			m.endBuild()
			m.running = true
		case strings.HasSuffix(line, "] BUILD SUCCESS"):
			m.running = false
		case strings.HasSuffix(line, "] BUILD FAILURE"):
			m.closing, m.failedModules = true, max(m.failedModules, 1)
		case strings.Contains(line, "Failed to execute goal"):
			m.closing = true
			m.failedGoal(line)
		case m.closing && strings.HasPrefix(line, "[ERROR]"):
			m.closingError(strings.TrimSpace(strings.TrimPrefix(line, "[ERROR]")))
		default:
			m.progress(line)
		}
		if m.closing {
			a.end = max(a.end, i+1)
		}
	}
	m.endBuild()
}

func (m *mavenReader) endBuild() {
	if m.running && !m.closing {
		m.fault("the log ends before Maven's result")
	}
	if m.errors < m.failedModules {
		m.fault("Maven failed in %d modules, and the log gives a reason for %d", m.failedModules, m.errors)
	}
	*m = mavenReader{Account: m.Account}
}

func (m *mavenReader) failedGoal(line string) {
	m.errors++
	text := helpLink().ReplaceAllString(line, "")
	match := mavenGoal().FindStringSubmatch(text)
	if match == nil || !testPlugin().MatchString(match[1]) || !testsFailed().MatchString(strings.TrimSpace(match[3])) {
		m.fault("%s", strings.TrimPrefix(text, "[ERROR] "))
		m.inFault = text == line
		return
	}
	m.inFault = false
	m.Steps = append(m.Steps, Step{Name: match[1] + " on " + match[2], Module: match[2]})
	note(&m.Unverified, "Maven skips a module's later goals after failed tests; with -Dmaven.test.failure.ignore=true it runs them")
}

func (m *mavenReader) closingError(line string) {
	text := helpLink().ReplaceAllString(line, "")
	if match := mavenReports().FindStringSubmatch(text); match != nil && !m.inFault && len(m.Steps) > 0 {
		m.Steps[len(m.Steps)-1].Module = match[1]
	}
	if !m.inFault && !mavenAdvice().MatchString(text) {
		m.fault("%s", text)
		m.errors, m.inFault = m.errors+1, true
	}
	// The link ends an error.
	m.inFault = m.inFault && text == line
}

func (m *mavenReader) progress(line string) {
	switch {
	case strings.Contains(line, "Tests run: "):
		m.inFlakes = false
		if match := mavenTotals().FindStringSubmatch(line); match != nil {
			m.FailedTests += number(match[2]) + number(match[3])
			if m.testing != "" && number(match[1]) > 0 {
				note(&m.Tested, m.testing)
			}
			m.testing = ""
		}
	case strings.HasPrefix(line, "[INFO] --- "):
		m.testing = ""
		if match := mavenTestGoal().FindStringSubmatch(line); match != nil {
			m.testing = match[1]
			m.OwnExecutions = m.OwnExecutions || strings.Contains(line, "surefire") && !strings.Contains(line, "(default-")
		}
	case strings.HasSuffix(line, "] Flakes:") || line == "Flaked tests:":
		m.inFlakes = true
	case m.inFlakes:
		m.flakeLine(line)
	case strings.HasPrefix(line, "[INFO] ") && containsAny(line, " SKIPPED", " FAILURE"):
		if match := mavenModule().FindStringSubmatch(line); match != nil && match[2] == "SKIPPED" {
			m.stopped("a module was not built: %s", match[1])
		} else if match != nil {
			m.failedModules++
		}
	case strings.Contains(line, "COMPILATION ERROR") && len(m.Faults) > 0:
		// The errors themselves are noted.
	case containsAny(line, "COMPILATION ERROR", "The forked VM terminated", "There was a timeout in the fork", "There was an error in the fork", "SurefireBooterForkException",
		"[ERROR] Java heap space", "[ERROR] GC overhead limit", "[ERROR] Metaspace"):
		// When told to ignore failed tests, Surefire only logs these.
		m.fault("%s", strings.TrimPrefix(line, "[ERROR] "))
	case containsAny(line, "Failed to run task: ", "Ignoring that ", "*** ") && ignoredElsewhere().MatchString(line):
		m.fault("a plugin other than Surefire and Failsafe failed, and was told to ignore it: %s", line)
	}
}

// flakeLine finds tests that Surefire merged: it never reruns a test that has passed.
func (m *mavenReader) flakeLine(line string) {
	match := mavenRun().FindStringSubmatch(line)
	switch {
	case match == nil:
		m.flake, m.flakePassed = cmp.Or(strings.TrimPrefix(line, "[WARNING] "), m.flake), false
	case match[2] == "PASS":
		m.flakePassed = true
	case m.flakePassed:
		m.fault("Surefire calls %s a flake, but it failed after it had passed: several tests share that name", m.flake)
	}
}
