package fix

import (
	"context"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/experiment"
	"neuroflake/internal/execute/runner"
)

// Both are judgements.
const (
	// passesForEachTry is how many processes a patch must pass for each that it took to fail a test which fails only at times.
	passesForEachTry = 4
	// hopelessAfter is the number of processes after which a candidate that has mended no test is dropped.
	hopelessAfter = 4
)

// reproduction is one process in which tests failed before any patch.
type reproduction struct {
	trials []experiment.Trial
	// failed lists those of their tests that did.
	failed []string
	// runs is how often a patch must pass it.
	runs int
}

// reproduce finds the processes that fail a flake's tests as they are now. Tests share one where that shows as much.
func (r *repair) reproduce(ctx context.Context, study *experiment.Study) {
	for _, trials := range sharingProcesses(r.Proofs) {
		shared := reproduction{trials: trials, runs: 1}
		if len(trials) > 1 {
			for i, summary := range study.Together(ctx, trials) {
				if hasFailed(summary) {
					shared.failed, r.failures[trials[i].Test] = append(shared.failed, trials[i].Test), summary
				}
			}
		}
		if len(shared.failed) > 0 {
			r.add(shared)
		}
		for _, trial := range trials {
			if !slices.Contains(shared.failed, trial.Test) {
				r.reproduceAlone(ctx, study, trial)
			}
		}
	}
}

func (r *repair) reproduceAlone(ctx context.Context, study *experiment.Study, trial experiment.Trial) {
	tries := max(trial.Tries, 1)
	if r.Cause == core.EnvLeak && len(trial.Before) == 0 {
		trial.Before = []string{trial.Test} // What failed it was left on disk by an earlier process, and ours start clean.
	}
	for try := 1; try <= tries && ctx.Err() == nil; try++ {
		switch summary := study.Together(ctx, []experiment.Trial{trial})[0]; {
		case hasFailed(summary):
			runs := min(tries, passesForEachTry*try)
			if isByChance(trial) {
				runs = tries // No condition makes a failure likelier, so a few passes would show nothing.
			}
			r.add(reproduction{[]experiment.Trial{trial}, []string{trial.Test}, runs})
			r.failures[trial.Test] = summary
			return
		case summary.Status != core.Passed && ctx.Err() == nil:
			r.lost[trial.Test] = "it gave no result: " + summary.Reason
			return
		}
	}
	if ctx.Err() == nil {
		r.lost[trial.Test] = "it did not fail again under its condition, so no patch could be shown to help; hunt again"
	}
}

func (r *repair) add(found reproduction) {
	r.reproductions, r.reproduced = append(r.reproductions, found), runner.Distinct(append(r.reproduced, found.failed...))
}

func isByChance(trial experiment.Trial) bool {
	return len(trial.Before) == 0 && experiment.FormatCondition(trial.Condition) == ""
}

// sharingProcesses groups the trials that differ only in their test. One that fails alone, or after itself, gets
// its own process: a neighbour could supply what it needs.
func sharingProcesses(proofs []Proof) (groups [][]experiment.Trial) {
	isOwn := func(t experiment.Trial) bool {
		return isByChance(t) || t.Tries > 1 || t.Repeat > 1 || slices.Contains(t.Before, t.Test)
	}
	for _, proof := range proofs {
		trial := proof.Trial
		i := slices.IndexFunc(groups, func(group []experiment.Trial) bool {
			first := group[0]
			return !isOwn(first) && !slices.ContainsFunc(group, func(t experiment.Trial) bool { return t.Test == trial.Test }) &&
				slices.Equal(first.Before, trial.Before) && experiment.FormatCondition(first.Condition) == experiment.FormatCondition(trial.Condition)
		})
		if i < 0 || isOwn(trial) {
			groups = append(groups, []experiment.Trial{trial})
		} else {
			groups[i] = append(groups[i], trial)
		}
	}
	return groups
}

// replay repeats the processes that failed some tests, with the code as it is now. It returns the results of
// those that still do not pass, and the number of processes.
func (r *repair) replay(ctx context.Context, study *experiment.Study) (failures experiment.Summaries, processes int) {
	failures, hasMended := experiment.Summaries{}, false
	for i, old := range r.reproductions {
		open := slices.DeleteFunc(slices.Clone(old.failed), func(id string) bool { return failures.Has(id) })
		if i >= hopelessAfter && !hasMended {
			for _, id := range open {
				failures[id] = runner.Summary{Status: core.Missing, Reason: "it was not run, after so many others had failed"}
			}
			continue
		}
		for _, condition := range slices.Repeat(conditionsAfter(old.trials[0].Condition), old.runs) {
			if len(open) > 0 {
				open, processes = old.passing(ctx, study, condition, open, failures), processes+1
			}
		}
		hasMended = hasMended || len(open) > 0
	}
	return failures, processes
}

// passing runs the process under a condition. It returns those of some tests that pass, and notes the others in failures.
func (p reproduction) passing(ctx context.Context, study *experiment.Study, condition runner.Condition, tests []string, failures experiment.Summaries) (passed []string) {
	trials := slices.Clone(p.trials)
	trials[0].Condition = condition
	for i, summary := range study.Together(ctx, trials) {
		switch id := trials[i].Test; {
		case !slices.Contains(tests, id):
		case summary.Status == core.Passed:
			passed = append(passed, id)
		default:
			failures[id] = summary
		}
	}
	return passed
}

// conditionsAfter returns what a patched test must pass in place of a condition. One that is limited to
// some lines would be escaped by any patch that moves them, so it is also tried without that limit.
func conditionsAfter(condition runner.Condition) []runner.Condition {
	conditions := []runner.Condition{condition}
	if len(condition.Sites) > 0 {
		condition.Sites = nil
		conditions = append(conditions, condition)
	}
	if condition.HashSeed != 0 { // A patch that only suits one order is better refused now than by the last hunt.
		condition.HashSeed = condition.HashSeed%2 + 1
		conditions = append(conditions, condition)
	}
	return conditions
}

func hasFailed(summary runner.Summary) bool {
	return summary.Status == core.Failed || summary.Status == core.Aborted
}

// describe says how a test did not pass.
func describe(summary runner.Summary) string {
	if summary.Failure != nil {
		return summary.Failure.Headline()
	}
	return summary.Reason
}
