package jest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

// maxReportBytes is a judgement, far above the report of a few files.
const maxReportBytes = 256 << 20

// fileReport is one file in the JSON that both tools write.
type fileReport struct {
	Name, Message, Status string
	AssertionResults      []struct {
		AncestorTitles, FailureMessages, RetryReasons []string
		Invocations                                   int
		Title, Status                                 string
		Duration                                      float64
	}
}

// UnderTool implements runner.Launched. It leaves the project's own test runner in place,
// which ours cannot stand in for in Vitest's browser mode or with a custom Jest testRunner.
func (s *suite) UnderTool(ctx context.Context, ids []string, limits proc.Limits) (*runner.Result, error) {
	path := s.Host.Path("report.json")
	defer os.Remove(path)
	own := []string{"--json", "--ci", "--coverage=false", "--watchman=false", "--runInBand", "--forceExit"}
	if s.tool == "vitest" {
		own = []string{"--reporter=json", "--coverage.enabled=false", "--retry=0"}
	}
	if !slices.ContainsFunc(ids, core.IsSetupID) {
		var patterns []string
		for _, id := range ids {
			patterns = append(patterns, s.Selector(id))
		}
		own = append(own, "--testNamePattern="+strings.Join(patterns, "|"))
	}
	exit, err := s.Host.Run(ctx, proc.Command{Args: slices.Concat(s.start(), s.selection(ids), s.userFlags(), own, []string{"--outputFile=" + path}),
		Dir: s.root, Env: s.environment(runner.Condition{}), Limits: limits, Reap: true})
	if err != nil {
		return nil, err
	}
	defer exit.Discard()
	result := runner.NewResult(exit)
	var report struct{ TestResults []fileReport }
	if text, err := textfile.Read(path, maxReportBytes); err != nil || json.Unmarshal(text, &report) != nil {
		return result, nil //nolint:nilerr // Without a report, the exit says why the tests are missing.
	}
	for _, file := range report.TestResults {
		result.Entries = append(result.Entries, s.entriesOf(file, ids)...)
	}
	if !exit.OK() && !slices.ContainsFunc(result.Entries, func(e runner.Entry) bool { return e.Status == core.Failed }) {
		// Something beside the tests failed, such as an unhandled rejection, so their passes prove nothing.
		result.Entries = append(result.Entries, runner.Entry{ID: core.SetupID(core.ContainerOf(ids[0])), Status: core.Failed,
			Failure: &testreport.Failure{Message: runner.Complaint(exit)}})
	}
	return result, nil
}

// entriesOf returns a file's results for the wanted tests. Tests with one title are the cases of one test.
func (s *suite) entriesOf(file fileReport, ids []string) (entries []runner.Entry) {
	for _, id := range ids {
		if realPath(s.File(id)) != realPath(file.Name) {
			continue
		}
		if len(file.AssertionResults) == 0 && file.Status == "failed" {
			return []runner.Entry{{ID: core.SetupID(core.ContainerOf(id)), Status: core.Failed, Unloaded: true, Failure: testreport.NewFailure("", "", file.Message)}}
		}
		cases := 0
		for _, test := range file.AssertionResults {
			titles := slices.DeleteFunc(append(slices.Clone(test.AncestorTitles), test.Title), func(title string) bool { return title == "" })
			if name := core.NameOf(id); name != strings.Join(titles, " ") && name != strings.Join(titles, " > ") {
				continue
			}
			cases++
			entry := runner.Entry{ID: id, Case: fmt.Sprintf("[%d]", cases), Duration: time.Duration(test.Duration * float64(time.Millisecond)),
				Status: cmp.Or(map[string]core.Outcome{"passed": core.Passed, "failed": core.Failed}[test.Status], core.Skipped)}
			// A test may ask for retries of its own, and then pass after a failure.
			if messages := slices.Concat(test.FailureMessages, test.RetryReasons); entry.Status == core.Failed || len(messages) > 0 || test.Invocations > 1 {
				failed := entry
				failed.Status, failed.Failure = core.Failed, testreport.NewFailure("", "", cmp.Or(strings.Join(messages, "\n"), "an attempt failed"))
				entries = append(entries, failed)
			}
			if entry.Status != core.Failed {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
