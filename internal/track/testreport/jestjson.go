package testreport

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
)

// jestRun is the output of `jest --json`. Our reporter for Vitest writes the same, and adds Errors and SetupError.
type jestRun struct {
	Success, WasInterrupted bool
	Snapshot                struct {
		Failure                 bool
		Unchecked, FilesRemoved int
	}
	Errors      []string
	TestResults []jestFile
}

type jestFile struct {
	Name, Status, Message, SetupError string
	AssertionResults                  []jestTest
}

type jestTest struct {
	AncestorTitles, FailureMessages, RetryReasons []string
	Title, Status                                 string
	Invocations                                   int
	Duration                                      float64
}

var jestWorkerCrash = lazy.Regexp(`(?i)jest worker (?:encountered|ran out|process)|call retries were exceeded`)

// ReadJestJSON reads what Jest or Vitest wrote in the folder root. The ids are those of their JUnit reports.
func ReadJestJSON(path string, dialect Dialect, root string) (*Report, error) {
	text, err := textfile.Read(path, maxReportBytes)
	if err != nil {
		return nil, err
	}
	var run jestRun
	if err := json.Unmarshal(text, &run); err != nil {
		return nil, &FileError{path, err}
	}
	r := &Report{Path: path, Dialect: dialect, Digest: fmt.Sprintf("%x", sha256.Sum256(text))}
	namesakes := map[string][]*Test{}
	for _, file := range run.TestResults {
		if relative, err := filepath.Rel(root, file.Name); err == nil && filepath.IsAbs(file.Name) {
			file.Name = relative
		}
		file.Name = filepath.ToSlash(file.Name)
		r.addJestFile(file, namesakes)
	}
	for _, message := range run.Errors {
		r.Problems = append(r.Problems, Problem{SetupFailed, "", *NewFailure("", "", message)})
	}
	switch {
	case run.WasInterrupted:
		r.addProblem(Aborted, "", "the run was interrupted")
	case run.Snapshot.Failure && run.Snapshot.Unchecked+run.Snapshot.FilesRemoved > 0 && !run.Success:
		r.addProblem(Unlisted, "", "Jest fails for obsolete snapshots")
	case !run.Success && r.FailureEntries == 0:
		r.addProblem(Unlisted, "", "Jest failed, though no test did: a coverage threshold or a reporter fails it")
	}
	return r, nil
}

func (r *Report) addJestFile(file jestFile, namesakes map[string][]*Test) {
	separator := map[Dialect]string{Jest: " ", Vitest: " > "}[r.Dialect]
	failedBefore := r.FailureEntries
	for _, t := range file.AssertionResults {
		titles := slices.DeleteFunc(append(t.AncestorTitles, t.Title), func(title string) bool { return title == "" })
		test := &Test{ID: core.JoinID(file.Name, strings.TrimSpace(strings.Join(titles, separator))), File: file.Name, Attempts: t.attempts()}
		if same := namesakes[test.ID]; len(same) > 0 {
			same[0].Namesake, test.Namesake, test.Case = true, true, fmt.Sprintf(" (%d)", len(same)+1)
		}
		namesakes[test.ID], r.Tests = append(namesakes[test.ID], test), append(r.Tests, test)
		if t.Status == "failed" {
			r.FailureEntries++
		} else if t.Status == "unfinished" && r.Problem(Aborted) == nil {
			r.addProblem(Aborted, file.Name, "the tests stopped early, before "+t.Title)
		}
	}
	const failedToRun = "● Test suite failed to run"
	text := file.SetupError
	if _, after, found := strings.Cut(StripColours(file.Message), failedToRun); found {
		// Jest puts a page of general advice before a syntax error.
		text = after[max(0, strings.LastIndex(after, "SyntaxError: ")):]
	}
	if jestWorkerCrash().MatchString(text) {
		r.addProblem(Aborted, file.Name, "the tests stopped early: "+NewFailure("", "", text).Headline())
	}
	if text != "" || file.Status == "failed" && r.FailureEntries == failedBefore {
		r.FailureEntries++
		r.Tests = append(r.Tests, &Test{ID: core.SetupID(file.Name), File: file.Name, Setup: true,
			Attempts: []Attempt{{Outcome: core.Failed, Failure: NewFailure("", "", cmp.Or(text, file.Message))}}})
	}
}

func (t jestTest) attempts() (attempts []Attempt) {
	const maxRetries = 1000 // A judgement.
	for i := range min(t.Invocations-1, maxRetries) {
		const untold = "it failed and was retried; the report does not say why"
		failure := &Failure{Message: untold, Text: untold, Untold: true}
		if i < len(t.RetryReasons) {
			failure = NewFailure("", "", t.RetryReasons[i])
		}
		attempts = append(attempts, Attempt{Outcome: core.Failed, Failure: failure})
	}
	const millisecond = 1e-3
	last := Attempt{Outcome: core.Skipped, Duration: fromSeconds(t.Duration * millisecond)}
	switch t.Status {
	case "passed":
		last.Outcome = core.Passed
	case "failed":
		last.Outcome = core.Failed
		// A hook's failure after the test's own must change the signature.
		for _, message := range t.FailureMessages {
			if next := (Attempt{Outcome: core.Failed, Failure: NewFailure("", "", message)}); last.Failure == nil {
				last.Failure = next.Failure
			} else {
				last = last.joined(next)
			}
		}
		last.Failure = cmp.Or(last.Failure, &Failure{})
	}
	return append(attempts, last)
}
