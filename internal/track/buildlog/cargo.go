package buildlog

import (
	"strings"

	"neuroflake/internal/base/lazy"
)

var (
	nextestSummary = lazy.Regexp(`^\s+Summary \[.*\] (\d+)(?:/(\d+))? tests? run: (.*)`)
	// nextestRecap is a line of the list of failed tests after the summary.
	nextestRecap = lazy.Regexp(`^\s+(?:TRY \d+ )?[A-Z][A-Z+ -]*(?:\d+/\d+ )?\[.*s\] `)
	cargoTargets = lazy.Regexp(`^error: \d+ targets? failed`)
)

// readCargo reads cargo-nextest and cargo test. Both begin each of their own errors with "error".
func readCargo(a *Account, lines []string) {
	var isCargo, wentOn bool
	var failedResults, failedTargets int
	for i, line := range lines {
		var summary []string
		if strings.Contains(line, " Summary [") {
			summary = nextestSummary().FindStringSubmatch(line)
		}
		switch {
		case summary != nil:
			if summary[2] != "" {
				a.stopped("nextest stopped early: %s of %s tests ran", summary[1], summary[2])
			}
			a.ended(i, "nextest", count(summary[3], "failed", "timed out", "exec failed"))
		case a.end == i && i > 0 && nextestRecap().MatchString(line), line == "error: test run failed":
			a.end = max(a.end, i+1)
		case strings.HasPrefix(line, "test result: "):
			isCargo = true
			a.ended(i, "cargo test", count(line, "failed"))
			if strings.HasPrefix(line, "test result: FAILED") {
				failedResults++
			}
		case strings.HasPrefix(line, "error: test failed, to rerun"), strings.HasPrefix(line, "error: doctest failed, to rerun"):
			failedTargets++
			a.end = max(a.end, i+1)
		case strings.HasPrefix(line, "error: ") && cargoTargets().MatchString(line):
			wentOn, a.end = true, max(a.end, i+1)
		case strings.HasPrefix(line, "error: could not compile"), strings.HasPrefix(line, "error: failed to run custom build command"),
			strings.HasPrefix(line, "error: setup script"), strings.HasPrefix(line, "warning: ") && strings.Contains(line, " not run due to"),
			isCargo && strings.Contains(line, "process didn't exit successfully") && !strings.Contains(line, "(exit status: 101)"):
			a.fault("%s", line)
		}
	}
	if failedTargets > failedResults && isCargo {
		a.fault("%d of cargo's targets failed, and only %d have failed tests", failedTargets, failedResults)
	}
	if failedTargets > 0 && !wentOn {
		note(&a.Unverified, "cargo test skips the later targets after a failed one; with --no-fail-fast it runs them")
	}
}
