package history

import (
	"crypto/sha256"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/testreport"
)

// Report is what a Store keeps of one runner's report, or of one rerun.
type Report struct {
	// Identity is equal for two ingestions of one report, in any history.
	Identity []byte
	// Stamp is equal while a report's file is neither changed nor written again.
	Stamp []byte
	// MatchStamp makes the report count as stored if one with its Stamp is, whatever the code's state was then.
	MatchStamp bool
	Revision   Revision
	Run        string
	// Source is the report's dialect, RerunSource or HuntSource.
	Source   string
	Recorded time.Time
	Results  []Result
	// Partial marks the first results of a large report, whose rest follows. Only Results is set.
	Partial bool
}

// Result is one test's part of a report.
type Result struct {
	Key      Key
	File     string
	Attempts []Attempt
	Verdict  *Verdict
}

// Attempt is one execution of a test.
type Attempt struct {
	// Outcome is Passed, Failed, Errored or Skipped.
	Outcome   core.Outcome
	Duration  time.Duration
	Signature string
}

// attemptsOf leaves out an attempt that was still running where its report ends.
func attemptsOf(reported []testreport.Attempt) []Attempt {
	attempts := make([]Attempt, 0, len(reported))
	for _, a := range reported {
		stored := Attempt{Outcome: a.Outcome, Duration: a.Duration}
		if a.Outcome.Unsuccessful() && a.Failure != nil {
			if a.Failure.Cut {
				continue
			}
			stored.Signature = a.Failure.Signature()
		}
		attempts = append(attempts, stored)
	}
	return attempts
}

func hashOf(parts ...string) []byte {
	hash := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hash[:16]
}
