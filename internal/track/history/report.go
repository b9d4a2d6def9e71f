package history

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"strings"
	"time"

	"neuroflake/internal/base/secret"
	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// Report is what a Store keeps of one runner's report, or of one rerun. Its JSON is the stored form of package bundle.
type Report struct {
	// Identity is equal for two ingestions of one report, in any history.
	Identity []byte `json:"identity,omitempty"`
	// Stamp is equal while a report's file is neither changed nor written again.
	Stamp []byte `json:"stamp,omitempty"`
	// MatchStamp makes the report count as stored if one with its Stamp is, whatever the code's state was then.
	MatchStamp bool     `json:"match_stamp,omitempty"`
	Revision   Revision `json:"revision,omitzero"`
	Run        string   `json:"run,omitempty"`
	RunURL     string   `json:"run_url,omitempty"`
	// Source is the report's dialect, or one for which IsOwnSource holds.
	Source   string    `json:"source,omitempty"`
	Recorded time.Time `json:"recorded,omitzero"`
	Results  []Result  `json:"results,omitempty"`
	// Build is set, in place of Results, in a report whose Source is BuildSource.
	Build *Build `json:"build,omitempty"`

	// Partial marks the first results of a large report, whose rest follows. Only Results is set.
	Partial bool `json:"partial,omitempty"`
	// Void, set alone, takes back the parts so far: their report turned out to be unusable.
	Void bool `json:"void,omitempty"`
	// Days, set alone, has the totals of pruned results. It comes first in a stream.
	Days []Day `json:"days,omitempty"`
}

// IsWhole reports whether r is a report, or the last part of one.
func (r *Report) IsWhole() bool { return !r.Partial && !r.Void && r.Days == nil }

// Result is one test's part of a report.
type Result struct {
	Key      Key       `json:"test"`
	File     string    `json:"file,omitempty"`
	Attempts []Attempt `json:"attempts,omitempty"`
	Verdict  *Verdict  `json:"verdict,omitempty"`
}

// Attempt is one execution of a test.
type Attempt struct {
	// Outcome is Passed, Failed, Errored or Skipped.
	Outcome   core.Outcome  `json:"outcome"`
	Duration  time.Duration `json:"nanoseconds,omitempty"`
	Signature string        `json:"signature,omitempty"`
	// Trace is what the runner said of a failure, if that was kept.
	Trace string `json:"trace,omitempty"`
}

// BuildsPerBranch is how many builds say what is usual for a job. It is a judgement.
const BuildsPerBranch = 10

// Build says how many tests one whole run of a command had.
type Build struct {
	// Job is equal for the builds that should run the same tests.
	Job string `json:"job"`
	// Tests counts the tests that ran, by module.
	Tests map[string]int `json:"tests"`

	// These are set in a build that was read from a history.
	Revision Revision  `json:"revision,omitzero"`
	Run      string    `json:"run,omitempty"`
	Recorded time.Time `json:"recorded,omitzero"`
}

// Stream yields reports that are at hand.
func Stream(reports ...*Report) Reports {
	return func(yield func(*Report, error) bool) {
		for _, report := range reports {
			if !yield(report, nil) {
				return
			}
		}
	}
}

// errStopped ends a walk whose reader has had enough.
var errStopped = errors.New("stopped")

// Walk yields the reports that walk visits, and then its error. walk must end at an error of visit.
func Walk(walk func(visit func(*Report) error) error) Reports {
	return func(yield func(*Report, error) bool) {
		stopped := false
		err := walk(func(report *Report) error {
			if stopped = !yield(report, nil); stopped {
				return errStopped
			}
			return nil
		})
		if err != nil && !stopped {
			yield(nil, err)
		}
	}
}

// ownReport starts a report that equals no other.
func ownReport(source string, revision Revision, origin checkout.Origin) *Report {
	identity := hashOf(rand.Text())
	return &Report{Identity: identity, Stamp: identity, Revision: revision, Run: origin.Run, RunURL: origin.URL, Source: source, Recorded: time.Now()}
}

// These bound what a mass failure adds to a history. They are judgements: nobody reads further.
const (
	maxTraceBytes = 8 << 10
	tracesPerTest = 3
	tracesPerRun  = 1000
)

// traceBudget counts the traces that one run has kept.
type traceBudget int

// attemptsOf leaves out an attempt that was still running where its report ends.
func (kept *traceBudget) attemptsOf(reported []testreport.Attempt) []Attempt {
	attempts, limit := make([]Attempt, 0, len(reported)), min(*kept+tracesPerTest, tracesPerRun)
	for _, a := range reported {
		stored := Attempt{Outcome: a.Outcome, Duration: a.Duration}
		if a.Outcome.Unsuccessful() && a.Failure != nil {
			if a.Failure.Cut {
				continue
			}
			stored.Signature = a.Failure.Signature()
			if *kept < limit {
				*kept++
				stored.Trace = traceOf(a.Failure)
			}
		}
		attempts = append(attempts, stored)
	}
	return attempts
}

// traceOf keeps the start of a long text, which has the error, and the end, which has its root cause.
func traceOf(failure *testreport.Failure) string {
	text := failure.Text
	if firstLine, _, _ := strings.Cut(failure.Message, "\n"); !strings.Contains(text, firstLine) {
		text = failure.Headline() + "\n" + text
	}
	if len(text) > maxTraceBytes {
		text = strings.ToValidUTF8(text[:maxTraceBytes/2]+"\n[…]\n"+text[len(text)-maxTraceBytes/2:], "")
	}
	// A test may print its environment.
	return secret.Hide(text)
}

func hashOf(parts ...string) []byte {
	hash := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hash[:16]
}
