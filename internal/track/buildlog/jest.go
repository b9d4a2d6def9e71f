package buildlog

import (
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
)

var (
	jestFile    = lazy.Regexp(`^ ?FAIL +(.*?)(?: \([\d.]+ s.*\))?$`)
	jestStopped = lazy.Regexp(`\d+ of \d+ total`)
	jestSkipped = lazy.Regexp(`(\d+) skipped.* (\d+) of (\d+) total`)
)

func readJest(a *Account, lines []string) {
	var file string
	var failedFiles, failedTests int
	var setups []string
	for i, line := range lines {
		switch text := strings.TrimSpace(line); {
		case strings.HasPrefix(text, "FAIL "):
			if match := jestFile().FindStringSubmatch(line); match != nil {
				file = match[1]
			}
		case text == "● Test suite failed to run":
			// The summary of all failing tests repeats it.
			note(&setups, file)
		case strings.HasPrefix(line, "Test Suites:"):
			failedFiles = count(line, "failed")
			if jestLeftFilesOut(line) {
				a.stopped("Jest stopped early: %s", line)
			}
		case strings.HasPrefix(line, "Tests:") && strings.HasSuffix(line, " total"):
			failedTests = count(line, "failed")
			a.ended(i, "Jest", max(failedTests, failedFiles-len(setups)))
			a.FailedSetups = append(a.FailedSetups, setups...)
			if len(setups) > 0 && failedTests == 0 {
				a.Steps = append(a.Steps, Step{Name: "Jest"})
			}
			failedFiles, setups = 0, nil
		case a.end == i && i > 0 && (strings.HasPrefix(line, "Snapshots:") || strings.HasPrefix(line, "Time:") || strings.HasPrefix(line, "Ran all test suites")):
			a.end++
		case strings.HasPrefix(line, "Jest: "), strings.Contains(line, "Test run was interrupted"):
			a.fault("%s", text)
		case containsAny(line, "Cannot log after tests are done", "after the Jest environment has been torn down", "after it has been torn down"):
			// These make Jest exit with 1, unless they happen in a worker.
			note(&a.Alarms, text)
		}
	}
	a.FailedSetups = append(a.FailedSetups, setups...)
}

// jestLeftFilesOut reads "1 failed, 1 of 2 total". Jest writes it that way for skipped files too.
func jestLeftFilesOut(summary string) bool {
	if match := jestSkipped().FindStringSubmatch(summary); match != nil {
		return number(match[1])+number(match[2]) < number(match[3])
	}
	return jestStopped().MatchString(summary)
}

var vitestSummary = lazy.Regexp(`^\s*(Test Files|Tests) {2,}(.*)\((\d+)\)$`)

func readVitest(a *Account, lines []string) {
	failedFiles, failedSuites := 0, 0
	for i, line := range lines {
		text := strings.TrimSpace(line)
		var summary []string
		if strings.HasPrefix(text, "Test") {
			summary = vitestSummary().FindStringSubmatch(line)
		}
		switch {
		case summary != nil:
			if count(summary[2], "failed", "passed", "skipped", "todo", "expected") < number(summary[3]) {
				a.stopped("Vitest stopped early: %s", text)
			}
			if summary[1] == "Test Files" {
				failedFiles = count(summary[2], "failed")
				continue
			}
			// Its report has an entry for each failed suite.
			a.ended(i, "Vitest", max(failedFiles, failedSuites+count(summary[2], "failed")))
			failedFiles, failedSuites = 0, 0
		case strings.HasPrefix(text, "⎯") && strings.Contains(text, " Failed Suites "):
			failedSuites = number(strings.Trim(text, "⎯ FailedSuts"))
		case strings.HasPrefix(text, "Vitest caught "), strings.HasPrefix(text, "ERROR: Coverage for "), strings.HasPrefix(text, "ERROR: Uncovered "),
			strings.HasPrefix(text, "⎯") && containsAny(text, "Startup Error", "Source Errors"):
			a.fault("%s", strings.Trim(text, "⎯ "))
		}
	}
	mentions := func(phrase string) bool {
		return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, phrase) })
	}
	if len(a.Steps) > 0 && mentions("Coverage enabled with") && !mentions("Coverage report from") {
		note(&a.Unverified, "Vitest does not check its coverage thresholds after failed tests; with --coverage.reportOnFailure it does")
	}
}
