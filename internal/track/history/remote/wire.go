package remote

import (
	"errors"
	"time"

	"neuroflake/internal/track/history"
)

// The routes of the service.
const (
	ResultsPath = "/v1/history/results"
	QueryPath   = "/v1/history/query"
)

// Query asks for what a job needs to know. Each part is optional.
type Query struct {
	// IDs asks for the records of these tests.
	IDs []string `json:"ids,omitempty"`
	// Names asks for the key of every test.
	Names       bool      `json:"names,omitempty"`
	Branch      string    `json:"branch,omitempty"`
	Environment string    `json:"environment,omitempty"`
	Since       time.Time `json:"since,omitzero"`
	Brief       bool      `json:"brief,omitempty"`
	// Latest asks for the newest revision with a runner's report.
	Latest bool `json:"latest,omitempty"`
	// Job asks for that job's recent builds on Branch.
	Job string `json:"job,omitempty"`
}

// Answer answers a Query.
type Answer struct {
	Schema int `json:"schema"`
	// Revisions are those to which the records refer by position, oldest first.
	Revisions []*history.Revision `json:"revisions,omitempty"`
	Records   []record            `json:"records,omitempty"`
	Names     []history.Key       `json:"names,omitempty"`
	Latest    *history.Revision   `json:"latest,omitempty"`
	Builds    []history.Build     `json:"builds,omitempty"`
}

type record struct {
	Key      history.Key `json:"test"`
	File     string      `json:"file,omitempty"`
	Tallies  []tally     `json:"tallies,omitempty"`
	Verdicts []verdict   `json:"verdicts,omitempty"`
}

type tally struct {
	On          int           `json:"on"`
	Passes      int32         `json:"passes,omitempty"`
	Failures    int32         `json:"failures,omitempty"`
	Skips       int32         `json:"skips,omitempty"`
	Time        time.Duration `json:"nanoseconds,omitempty"`
	FailureCost time.Duration `json:"failure_nanoseconds,omitempty"`
	Signatures  []string      `json:"signatures,omitempty"`
}

type verdict struct {
	On int `json:"on"`
	history.Verdict
}

// setRecords adds the records of one load.
func (a *Answer) setRecords(records []*history.Record) {
	position := func(revision *history.Revision) int {
		for len(a.Revisions) <= revision.Order {
			a.Revisions = append(a.Revisions, nil)
		}
		a.Revisions[revision.Order] = revision
		return revision.Order
	}
	for _, r := range records {
		sent := record{Key: r.Key, File: r.File}
		for _, t := range r.Tallies {
			sent.Tallies = append(sent.Tallies, tally{position(t.Revision), t.Passes, t.Failures, t.Skips, t.Time, t.FailureCost, t.Signatures})
		}
		for _, v := range r.Verdicts {
			on := position(v.Revision)
			v.Revision = nil
			sent.Verdicts = append(sent.Verdicts, verdict{on, v})
		}
		a.Records = append(a.Records, sent)
	}
}

func (a *Answer) records() (records []*history.Record, err error) {
	senseless := errors.New("its answer contradicts itself")
	revision := func(position int) *history.Revision {
		if position < 0 || position >= len(a.Revisions) || a.Revisions[position] == nil {
			err = senseless
			return nil
		}
		a.Revisions[position].Order = position
		return a.Revisions[position]
	}
	for _, sent := range a.Records {
		r := &history.Record{Key: sent.Key, File: sent.File}
		for _, t := range sent.Tallies {
			if len(t.Signatures) != int(t.Failures) {
				err = senseless
			}
			r.Tallies = append(r.Tallies, history.Tally{Revision: revision(t.On), Passes: t.Passes, Failures: t.Failures, Skips: t.Skips,
				Time: t.Time, FailureCost: t.FailureCost, Signatures: t.Signatures})
		}
		for _, v := range sent.Verdicts {
			v.Revision = revision(v.On)
			r.Verdicts = append(r.Verdicts, v.Verdict)
		}
		records = append(records, r)
	}
	return records, err
}
