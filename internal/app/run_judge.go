package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/execute/supervise"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/quarantine"
	"neuroflake/internal/track/testreport"
	"neuroflake/internal/track/triage"
)

// knownFlakes is the kind of retry for tests that are quarantined, or have flaked before.
const knownFlakes = "known"

// RetryKinds lists the words of RunOptions.RetryOnly.
func RetryKinds() []string {
	return []string{knownFlakes, string(triage.Assertion), string(triage.Exception), string(triage.Timeout)}
}

func checkRetryKinds(kinds []string) error {
	for _, kind := range kinds {
		if !slices.Contains(RetryKinds(), kind) {
			return fmt.Errorf("cannot limit retries to %q: use some of %s", kind, strings.Join(RetryKinds(), ", "))
		}
	}
	return nil
}

// runJudge brings the history and the quarantine to a supervised build.
type runJudge struct {
	RunOptions
	project *checkout.Checkout
	origin  checkout.Origin
	gate    *quarantine.Gate
}

// Record implements supervise.Judge.
func (j *runJudge) Record(ctx context.Context, reports []*testreport.Report) {
	// Half a document is no evidence, as in Ingest.
	reports = slices.DeleteFunc(reports, func(r *testreport.Report) bool { return r.Problem(testreport.Truncated) != nil && !r.IsStream })
	if len(reports) > 0 {
		j.record(ctx, reports, nil)
	}
}

// record lets a failure of the history cost evidence, and not the verdict.
func (j *runJudge) record(ctx context.Context, reports []*testreport.Report, build *history.Build) {
	if err := j.History.RecordReports(ctx, j.project, j.origin, j.Module, reports, build); err != nil && j.gate.NoEvidence == nil {
		j.gate.NoEvidence = err
	}
}

// load gives the gate the records of some tests, with all that this build has recorded.
func (j *runJudge) load(ctx context.Context, tests []*supervise.Test) {
	if len(tests) == 0 || j.gate.NoEvidence != nil {
		return
	}
	var ids []string
	for _, test := range tests {
		ids = append(ids, test.ID)
	}
	j.gate.Records, j.gate.NoEvidence = j.History.Lookup(ctx, ".", slices.Compact(ids))
}

// MayRetry implements supervise.Judge.
func (j *runJudge) MayRetry(ctx context.Context, failed []*supervise.Test) []*supervise.Test {
	if len(j.RetryOnly) == 0 {
		return failed
	}
	j.load(ctx, failed)
	return slices.DeleteFunc(slices.Clone(failed), func(test *supervise.Test) bool {
		if slices.Contains(j.RetryOnly, knownFlakes) && j.isKnownFlake(test.Key) {
			return false
		}
		return slices.ContainsFunc(test.Failures(), func(f *testreport.Failure) bool {
			return !slices.Contains(j.RetryOnly, string(triage.CategoryOf(test.Test.Test, f)))
		})
	})
}

func (j *runJudge) isKnownFlake(key history.Key) bool {
	return j.gate.Covers(key) || slices.ContainsFunc(j.gate.Records[key.ID], func(r *history.Record) bool { return r.Key == key && r.HasFlaked() })
}

// Tolerates implements supervise.Judge.
func (j *runJudge) Tolerates(ctx context.Context, failed []*supervise.Test) bool {
	j.load(ctx, failed)
	return !slices.ContainsFunc(failed, func(test *supervise.Test) bool { return j.rule(test).Blocks })
}

// rule says what becomes of a test that failed.
func (j *runJudge) rule(test *supervise.Test) supervise.Ruling {
	reason, excused := j.gate.Excuses(test.Key, test.Test.Test)
	switch {
	case excused:
		return supervise.Ruling{Excused: true, Reason: reason}
	case j.AllowFlaky && !test.IsFailing() && !slices.ContainsFunc(test.Failures(), (*testreport.Failure).IsDataRace):
		return supervise.Ruling{Reason: "it passed on a retry, which --allow-flaky accepts"}
	}
	return supervise.Ruling{Blocks: true, Reason: reason}
}
