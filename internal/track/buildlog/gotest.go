package buildlog

import (
	"strings"

	"neuroflake/internal/base/lazy"
)

var goPackageEnd = lazy.Regexp(`^(ok|FAIL)\s+(\S+)\s+(?:\[(?:build|setup) failed\]|\d|\(cached\))`)

var goProgress = lazy.Regexp(`^go: (?:downloading|finding|found|extracting|added|upgraded|warning:) `)

// readGo reads the plain output of go test, and gotestsum's last line. A stream of events is a report, and tells more.
func readGo(a *Account, lines []string) {
	failed := 0
	for i, line := range lines {
		switch {
		case strings.HasPrefix(line, "--- FAIL: "):
			failed++
		case strings.HasPrefix(line, "panic: test timed out"), strings.HasPrefix(line, "*** Test killed"), strings.HasPrefix(line, "ERROR rerun aborted"):
			a.fault("%s", line)
		case strings.HasPrefix(line, "go: ") && !goProgress().MatchString(line):
			note(&a.Alarms, line)
		case strings.HasPrefix(line, "DONE ") && strings.Contains(line, " test"):
			a.end = max(a.end, i+1)
			if count(line, "error", "errors") > 0 {
				a.fault("gotestsum counts errors outside the tests: %s", line)
			}
		case strings.HasPrefix(line, "ok ") || strings.HasPrefix(line, "FAIL\t"):
			match := goPackageEnd().FindStringSubmatch(line)
			if match == nil {
				continue
			}
			if match[1] == "FAIL" && failed == 0 {
				a.fault("a package failed without a failed test: %s", line)
			} else if match[1] == "FAIL" {
				note(&a.Unverified, UnverifiedTestMain(match[2]))
			}
			// The last line of all is a bare FAIL.
			if i+1 < len(lines) && lines[i+1] == "FAIL" {
				i++
			}
			a.ended(i, match[2], failed)
			failed = 0
		}
	}
}

// UnverifiedTestMain says what failed tests hide in a Go package.
func UnverifiedTestMain(importPath string) string {
	return "a TestMain of " + importPath + " may have failed too, or skipped its checks: go test exits with 1 either way"
}
