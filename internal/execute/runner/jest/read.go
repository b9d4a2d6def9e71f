package jest

import (
	"cmp"
	"encoding/json"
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

const maxReportBytes = 256 << 20

type report struct {
	TestResults []struct {
		Name, Message    string
		AssertionResults []assertion
	}
}

type assertion struct {
	AncestorTitles, FailureMessages, RetryReasons []string
	Title, Status                                 string
	Duration                                      float64
	Invocations                                   int
}

func (s *script) read(path string, exit *proc.Exit, r runner.Request) *runner.Result {
	result := runner.NewResult(exit)
	var parsed report
	if text, err := textfile.Read(path, maxReportBytes); err != nil || json.Unmarshal(text, &parsed) != nil {
		return result
	}
	class := core.ContainerOf(r.ID)
	wanted, _ := os.Stat(s.files[class]) // A file that is gone is the same as no other.
	for _, file := range parsed.TestResults {
		// Titles repeat between files.
		if ran, err := os.Stat(file.Name); err != nil || !os.SameFile(ran, wanted) {
			continue
		}
		for _, test := range file.AssertionResults {
			result.Entries = append(result.Entries, test.entries(s.idOf(test, r.ID))...)
		}
		text := strings.TrimPrefix(testreport.StripColours(file.Message), "● Test suite failed to run")
		// Jest puts a page of general advice before a syntax error.
		failure := testreport.NewFailure("", "", text[max(0, strings.LastIndex(text, "SyntaxError: ")):])
		switch failed := slices.ContainsFunc(result.Entries, func(e runner.Entry) bool { return e.Status == core.Failed }); {
		case len(file.AssertionResults) == 0:
			result.Problem = "not compiled: " + failure.Headline()
		case !failed && !exit.OK():
			if file.Message == "" {
				failure = &testreport.Failure{Message: runner.Complaint(exit)}
			}
			result.Entries = append(result.Entries, runner.Entry{ID: core.SetupID(class), Status: core.Failed, Failure: failure})
		}
	}
	return result
}

// idOf names a test as the tool's XML would, or as it was requested if that differs only in separators.
func (s *script) idOf(test assertion, requested string) string {
	titles := slices.DeleteFunc(append(test.AncestorTitles, test.Title), func(title string) bool { return title == "" })
	class := core.ContainerOf(requested)
	spaced, pointed := core.JoinID(class, strings.Join(titles, " ")), core.JoinID(class, strings.Join(titles, " > "))
	switch {
	case requested == spaced || requested == pointed:
		return requested
	case s.tool == "vitest":
		return pointed
	}
	return spaced
}

func (a assertion) entries(id string) []runner.Entry {
	entry := runner.Entry{ID: id, Status: core.Skipped, Duration: time.Duration(a.Duration * float64(time.Millisecond))}
	failure := entry
	failure.Status = core.Failed
	failure.Failure = testreport.NewFailure("", "", strings.Join(append(a.FailureMessages, a.RetryReasons...), "\n"))
	switch a.Status {
	case "failed":
		return []runner.Entry{failure}
	case "passed":
		entry.Status = core.Passed
		if a.Invocations > 1 || len(a.FailureMessages) > 0 {
			// A test may ask for retries of its own.
			failure.Failure.Message = cmp.Or(failure.Failure.Message, "an attempt failed before a retry passed")
			return []runner.Entry{failure, entry}
		}
	}
	return []runner.Entry{entry}
}
