package history

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// The verdicts that history acts on.
const (
	Stable = "STABLE"
	Broken = "BROKEN"
	Flake  = "FLAKE"
)

const rerunSource = "rerun"

// Verdict is what a rerun concluded.
type Verdict struct {
	Verdict string   `json:"verdict"`
	Causes  []string `json:"causes,omitempty"`
	// Signatures are those of all its failures, under any condition.
	Signatures []string `json:"signatures,omitempty"`
	// Revision is set in a verdict that was read from a history.
	Revision *Revision `json:"revision,omitempty"`
}

// Rerun is the result of rerunning one test.
type Rerun struct {
	ID string
	// File is the test's source, absolute or from the working folder. It may be empty.
	File string
	// Attempts are the runs under normal conditions. Runs under load or in
	// another order do not belong here, for they would inflate the flake rate.
	Attempts []testreport.Attempt
	// Verdict.Verdict is empty when the runs were too few for one.
	Verdict Verdict
}

// RecordReruns stores the results of one rerun.
func (db *DB) RecordReruns(ctx context.Context, project *checkout.Checkout, origin checkout.Origin, reruns []Rerun) error {
	results := make([]result, len(reruns))
	for i, rerun := range reruns {
		file, inside := project.Relative(rerun.File)
		if rerun.File == "" || !inside {
			file = project.Declaration(ctx, rerun.ID, checkout.Place{}).File
		}
		id, subtest := testreport.SplitID(rerun.ID)
		results[i] = result{key: Key{ID: id, Case: subtest, Module: project.ModuleOf(file)}, file: file, attempts: attemptsOf(rerun.Attempts)}
		if rerun.Verdict.Verdict != "" {
			results[i].verdict = &rerun.Verdict
		}
	}
	identity := hashOf(rand.Text())
	return db.record(ctx, &rowCache{}, func(w *writer) error {
		return w.add(&header{identity, identity, revisionOf(origin), origin.Run, rerunSource, time.Now()}, slices.Values(results))
	})
}
