package history

import (
	"context"
	"crypto/rand"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"

	"neuroflake/internal/core"
)

// RerunSource is the Source of the reports that reruns make.
const RerunSource = "rerun"

// Verdict is what a rerun concluded.
type Verdict struct {
	Verdict core.Verdict `json:"verdict"`
	Causes  []core.Cause `json:"causes,omitempty"`
	// Signatures are those of all its failures, under any condition.
	Signatures []string `json:"signatures,omitempty"`
	// Revision is set in a verdict that was read from a history.
	Revision *Revision `json:"revision,omitempty"`
}

// CauseNames returns the causes as text.
func (v *Verdict) CauseNames() []string {
	var names []string
	for _, cause := range v.Causes {
		names = append(names, string(cause))
	}
	return names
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
func RecordReruns(ctx context.Context, store Store, project *checkout.Checkout, origin checkout.Origin, reruns []Rerun) error {
	results := make([]Result, len(reruns))
	for i, rerun := range reruns {
		file, inside := project.Relative(rerun.File)
		if rerun.File == "" || !inside {
			file = project.Declaration(ctx, rerun.ID, checkout.Place{}).File
		}
		id, subtest := testreport.SplitID(rerun.ID)
		results[i] = Result{Key: Key{ID: id, Case: subtest, Module: project.ModuleOf(file)}, File: file, Attempts: attemptsOf(rerun.Attempts)}
		if rerun.Verdict.Verdict != "" {
			results[i].Verdict = &rerun.Verdict
		}
	}
	identity := hashOf(rand.Text())
	report := &Report{Identity: identity, Stamp: identity, Revision: revisionOf(origin), Run: origin.Run, Source: RerunSource, Recorded: time.Now(), Results: results}
	_, err := store.NewWriter().Write(ctx, []*Report{report})
	return err
}
