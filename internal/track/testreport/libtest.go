package testreport

import (
	"strings"

	"neuroflake/internal/core"
)

var (
	libtestBinary  = lazyPattern(`^\s*Running (?:unittests )?(\S+\.rs) \(.*?([\w-]+?)(?:-[0-9a-f]{16})?(?:\.exe)?\)`)
	libtestFailure = lazyPattern(`^---- (.+) stdout ----$`)
)

// CargoFailures returns the failed tests in the plain output of `cargo test`.
// That output is no report: nothing in it shows that it is complete.
func CargoFailures(log string) []*Test {
	var tests []*Test
	var output *excerpt
	binary := ""
	end := func() {
		if output != nil {
			tests[len(tests)-1].Attempts = []Attempt{{Outcome: core.Failed, Failure: NewFailure("", "", output.String())}}
		}
		output = nil
	}
	for line := range strings.Lines(StripColours(log)) {
		trimmed := strings.TrimSpace(line)
		if match := libtestFailure().FindStringSubmatch(trimmed); match != nil {
			end()
			tests, output = append(tests, &Test{ID: core.JoinID(binary, match[1])}), &excerpt{}
		} else if match := libtestBinary().FindStringSubmatch(trimmed); match != nil {
			binary = match[2]
		} else if trimmed == "failures:" {
			end()
		} else if output != nil {
			output.add(line)
		}
	}
	end()
	return tests
}
