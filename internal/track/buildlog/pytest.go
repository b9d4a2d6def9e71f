package buildlog

import (
	"strings"

	"neuroflake/internal/base/lazy"
)

var (
	pytestSummary = lazy.Regexp(`^(?:=+ )?(\d+ (?:failed|passed|skipped|deselected|xfailed|xpassed|warnings?|errors?|subtests?)\b.*) in \d[\d.]*(?:s| seconds)\b`)
	pytestSection = lazy.Regexp(`^=+ (.+?) =+$`)
	// pytestQuotes are the sections that quote tests, their names and their output.
	pytestQuotes = lazy.Regexp(`^(?:test session starts|FAILURES|ERRORS|PASSES|XFAILURES|XPASSES|RERUNS|warnings summary.*|(?:short|rerun) test summary info|slowest .*)$`)
	// pytestComplaint is how hooks complain when the last test has ended, before any section.
	pytestComplaint = lazy.Regexp(`^(?:ERROR|FATAL|FAIL|FAILED): `)
	pytestBanner    = lazy.Regexp(`^!{3,} (.*) !{3,}$`)
)

func readPytest(a *Account, lines []string) {
	// A plugin's section is pytest's only if a summary follows it.
	var unknown []string
	inUnknown, inProgress := false, true
	for i, line := range lines {
		var summary, section []string
		if strings.Contains(line, " in ") && containsAny(line, " failed", " passed", " error", " skipped") {
			summary = pytestSummary().FindStringSubmatch(line)
		}
		if strings.HasPrefix(line, "=") {
			section = pytestSection().FindStringSubmatch(line)
		}
		switch {
		case summary != nil:
			for _, earlier := range unknown {
				a.checkForAlarm(earlier)
			}
			a.ended(i, "pytest", count(summary[1], "failed", "error", "errors"))
			unknown, inUnknown = nil, false
		case section != nil:
			inProgress = section[1] == "test session starts"
			if inProgress {
				unknown = nil
			}
			inUnknown = !pytestQuotes().MatchString(section[1])
			if inUnknown {
				unknown = append(unknown, section[1])
			}
		case strings.HasPrefix(line, "!!!") && strings.Contains(line, "stopping after "):
			a.stopped("pytest stopped early: %s", strings.Trim(line, "! "))
		case strings.HasPrefix(line, "!!!") && pytestBanner().MatchString(line):
			a.fault("pytest stopped early: %s", strings.Trim(line, "! "))
		case strings.HasPrefix(line, "INTERNALERROR>"):
			a.fault("pytest or a plugin crashed: INTERNALERROR")
		case strings.HasPrefix(line, "FAIL Required test coverage"), strings.HasPrefix(line, "Coverage failure: "), strings.HasPrefix(line, "ERROR: Coverage failure"),
			strings.Contains(line, "maximum crashed workers reached"):
			a.fault("%s", line)
		case strings.Contains(line, " unused.") && strings.Contains(line, "snapshot"):
			// syrupy fails the run for these, unless it is told only to warn.
			note(&a.Alarms, line)
		case inUnknown, inProgress && pytestComplaint().MatchString(line):
			unknown = append(unknown, line)
		}
	}
}
