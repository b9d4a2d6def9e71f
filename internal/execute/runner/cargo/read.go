package cargo

import (
	"regexp"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

var (
	startLine   = regexp.MustCompile(`(?m)^test (\S+)(?: - should panic)? \.\.\. `)
	verdictLine = regexp.MustCompile(`(?m)(ok|FAILED|ignored(?:, (.*))?)\s*\z`)
	runEnd      = regexp.MustCompile(`(?m)^\n(?:failures:$|test result: )`)
	outputTitle = regexp.MustCompile(`(?m)^(?:---- (\S+) stdout ----|failures:)$`)
)

// readOutput reads what the test harness prints on one thread. A test's own child processes may print
// between its name and its verdict, so the verdict is the last word before the next test.
func readOutput(binary, output string, exit *proc.Exit) *runner.Result {
	result := runner.NewResult(exit)
	output = strings.ReplaceAll(output, "\r\n", "\n")
	progress, summary := output, ""
	if end := runEnd.FindStringIndex(output); end != nil {
		progress, summary = output[:end[0]], output[end[0]:]
	}
	printed := printedByFailures(summary)
	starts := startLine.FindAllStringSubmatchIndex(progress, -1)
	for i, start := range starts {
		name, rest, last := progress[start[2]:start[3]], progress[start[1]:], i == len(starts)-1
		if !last {
			rest = progress[start[1]:starts[i+1][0]]
		}
		entry := runner.Entry{ID: core.JoinID(binary, name), Status: core.Passed}
		switch verdict := verdictLine.FindStringSubmatch(rest[max(0, len(rest)-1024):]); {
		case last && summary == "":
			result.Unfinished(entry, exit)
			continue
		case printed[name] != "" || verdict != nil && verdict[1] == "FAILED":
			entry.Status, entry.Failure = core.Failed, testreport.NewFailure("", "", printed[name])
		case verdict == nil:
			continue
		case verdict[1] != "ok":
			entry.Status, entry.Failure = core.Skipped, &testreport.Failure{Message: verdict[2]}
		}
		result.Entries = append(result.Entries, entry)
	}
	return result
}

// printedByFailures returns each failed test's output from its panic on.
func printedByFailures(summary string) map[string]string {
	printed := map[string]string{}
	titles := outputTitle.FindAllStringSubmatchIndex(summary, -1)
	for i, title := range titles {
		if title[2] >= 0 && i+1 < len(titles) {
			text := summary[title[1]:titles[i+1][0]]
			printed[summary[title[2]:title[3]]] = text[max(0, strings.Index(text, "thread '")):]
		}
	}
	return printed
}
