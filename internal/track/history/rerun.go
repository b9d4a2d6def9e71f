package history

import (
	"context"
	"slices"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"

	"neuroflake/internal/core"
)

// The sources of the runs that we start ourselves.
const (
	RerunSource = "rerun"
	HuntSource  = "hunt"
	BuildSource = "run"
)

// IsOwnSource tells those from the dialects of a build's reports.
func IsOwnSource(source string) bool {
	return source == RerunSource || source == HuntSource || source == BuildSource
}

// Verdict is what a rerun or a hunt concluded.
type Verdict struct {
	Verdict core.Verdict `json:"verdict"`
	Causes  []core.Cause `json:"causes,omitempty"`
	// Signatures are those of all its failures, under any condition.
	Signatures []string `json:"signatures,omitempty"`
	// Reproduce is a command line that makes the test fail, if one is known.
	Reproduce string `json:"reproduce,omitempty"`
	// Source and Revision are set in a verdict that was read from a history.
	Source   string    `json:"source,omitempty"`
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
	// Failures has one of each kind, under any condition. Their signatures, pinned to the source, join the verdict's.
	Failures []*testreport.Failure
	// Verdict.Verdict is empty when the runs were too few for one.
	Verdict Verdict
}

// RerunReport holds the results of one rerun or hunt, as source says. A verdict needs no attempts beside it.
func RerunReport(ctx context.Context, source string, project *checkout.Checkout, origin checkout.Origin, reruns []Rerun) *Report {
	var traces traceBudget
	results := make([]Result, len(reruns))
	for i, rerun := range reruns {
		file, inside := project.Relative(rerun.File)
		if rerun.File == "" || !inside {
			file = project.Declaration(ctx, rerun.ID, checkout.Place{}).File
		}
		id, subtest := testreport.SplitID(rerun.ID)
		for _, attempt := range rerun.Attempts {
			if attempt.Outcome.Unsuccessful() && attempt.Failure != nil {
				attempt.Failure.Pin(ctx, project, file)
			}
		}
		rerun.Verdict.Signatures = slices.Clone(rerun.Verdict.Signatures)
		for _, failure := range rerun.Failures {
			failure.Pin(ctx, project, file)
			rerun.Verdict.Signatures = append(rerun.Verdict.Signatures, failure.Signature())
		}
		results[i] = Result{Key: Key{ID: id, Case: subtest, Module: project.ModuleOf(file)}, File: file, Attempts: traces.attemptsOf(rerun.Attempts)}
		if rerun.Verdict.Verdict != "" {
			results[i].Verdict = &rerun.Verdict
		}
	}
	report := ownReport(source, revisionOf(origin), origin)
	report.Results = results
	return report
}
