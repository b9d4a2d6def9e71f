package testreport

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/core"
)

var (
	// libtestBinary captures a test binary's file and its target, as cargo announces it with and without --verbose.
	libtestBinary  = lazy.Regexp(`^\s*Running (?:(?:unittests )?\S+\.rs \(|\x60).*?(([\w-]+?)(?:-[0-9a-f]{16}(?:\.exe)?|(?:\.exe)?\)$))`)
	libtestDocs    = lazy.Regexp(`^\s*Doc-tests (\S+)$`)
	libtestStart   = lazy.Regexp(`^running \d+ tests?$`)
	libtestTest    = lazy.Regexp(`^test (.+?)(?: - should panic| - compile fail| - compile)? \.\.\. ?(.*)`)
	libtestFailure = lazy.Regexp(`^---- (.+) stdout ----$`)
)

// CargoFailures returns the failed tests in the plain output of `cargo test`, which need not be whole.
func CargoFailures(log string) []*Test {
	return slices.DeleteFunc(ReadLibtest(log, nil).Tests, func(t *Test) bool { return t.failures() == 0 })
}

// ReadLibtest reads the output of `cargo test`, with both streams in their order. binaries maps the files
// of test binaries to their part of an id, which otherwise is the target's name. Only the exit code shows that no binary is missing.
func ReadLibtest(log string, binaries map[string]string) *Report {
	report := &Report{Path: "cargo test", Dialect: Libtest, IsStream: true, Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(log)))}
	l := &libtestReader{collector: newCollector(report), binaries: binaries, outputs: map[*Test]*excerpt{}}
	for line := range strings.Lines(StripColours(log)) {
		l.line(strings.TrimRight(line, "\r\n"))
	}
	l.endBinary()
	for _, test := range report.Tests {
		if attempt := &test.Attempts[0]; attempt.Outcome == core.Failed {
			text := entry(l.outputs, test).String()
			attempt.Failure = NewFailure("", "", text[max(0, strings.Index(text, "thread '")):])
			report.FailureEntries++
		}
	}
	return report
}

type libtestReader struct {
	collector
	binaries map[string]string
	binary   string
	// isRunning is true until the harness sums up, and section is "failures:" or "successes:" in those lists.
	isRunning bool
	section   string
	outputs   map[*Test]*excerpt
	// output takes the lines that follow, and started lists the tests of the running binary.
	output  *excerpt
	started []*Test
}

func (l *libtestReader) named(name string) *Test {
	test := l.test(Test{ID: core.JoinID(l.binary, name)})
	if test.Attempts == nil {
		test.Attempts, l.started = []Attempt{{Outcome: core.Passed}}, append(l.started, test)
	}
	return test
}

func (l *libtestReader) line(line string) {
	switch {
	case strings.HasPrefix(line, "test result: "):
		l.isRunning, l.section, l.output, l.started = false, "", nil, nil
	case line == "failures:" || line == "successes:":
		l.section, l.output = line, nil
	case strings.HasPrefix(line, "---- ") && libtestFailure().MatchString(line) && l.section != "successes:":
		test := l.named(libtestFailure().FindStringSubmatch(line)[1])
		test.Attempts[0].Outcome, l.output, l.section = core.Failed, entry(l.outputs, test), "failures:"
	case l.section == "failures:" && l.output != nil:
		l.output.add(line + "\n")
	case l.section == "failures:" && strings.HasPrefix(line, "    "):
		// A test's own output may have swallowed its verdict. This list has the last word.
		l.named(strings.TrimSpace(line)).Attempts[0].Outcome = core.Failed
	case l.section == "":
		l.progress(line)
	}
}

func (l *libtestReader) progress(line string) {
	if match := libtestTest().FindStringSubmatch(line); match != nil && l.isRunning {
		attempt := &l.named(match[1]).Attempts[0]
		if reason, isIgnored := strings.CutPrefix(match[2], "ignored"); isIgnored && attempt.Outcome == core.Passed {
			attempt.Outcome, attempt.Failure = core.Skipped, &Failure{Message: strings.TrimPrefix(reason, ", ")}
		} else if match[2] == "FAILED" {
			attempt.Outcome = core.Failed
		}
	} else if match := libtestBinary().FindStringSubmatch(line); match != nil {
		l.endBinary()
		l.binary = cmp.Or(l.binaries[match[1]], match[2])
	} else if match := libtestDocs().FindStringSubmatch(line); match != nil {
		l.endBinary()
		l.binary = match[1] + "::doc"
	} else if libtestStart().MatchString(line) {
		l.isRunning = true
	} else if name, found := strings.CutPrefix(line, "thread '"); found && l.isRunning {
		// Under --nocapture a panic is printed at once, with the name of its test.
		name, _, _ = strings.Cut(name, "'")
		if name != "main" && name != "<unnamed>" {
			l.output = entry(l.outputs, l.named(name))
			l.output.add(line + "\n")
		}
	} else if l.output != nil && line != "" {
		l.output.add(line + "\n")
		l.output = nil
	}
}

// endBinary notes a binary that never summed up. The verdict of its last test may be missing, so that is no pass.
func (l *libtestReader) endBinary() {
	if !l.isRunning {
		return
	}
	l.report.addProblem(Aborted, l.binary, "the tests stopped early: the process ended inside a test")
	for _, test := range l.started {
		if test.Attempts[0].Outcome == core.Passed {
			test.Attempts[0].Outcome = core.Skipped
		}
	}
	l.isRunning, l.section, l.output, l.started = false, "", nil, nil
}
