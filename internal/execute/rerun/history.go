package rerun

import (
	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
)

// Recall updates the candidates' risks from the history of the project in dir, and adds the costs and causes recorded there.
func Recall(candidates []Candidate, records map[string][]*history.Record, dir string) {
	if len(records) == 0 {
		return
	}
	holders := map[string]int{}
	for _, c := range candidates {
		holders[c.ID]++
	}
	project := &checkout.Checkout{Root: checkout.RootOf(dir)}
	for i := range candidates {
		if c := &candidates[i]; records[c.ID] != nil {
			file, _ := project.Relative(c.File)
			c.recall(history.OfFile(records[c.ID], file, project.ModuleOf(file), holders[c.ID] > 1))
		}
	}
}

func (c *Candidate) recall(cases []*history.Record) {
	earlier := &Earlier{StaticRisk: c.Risk}
	if c.Earlier != nil {
		// The scan had applied a history already, and its runs must not count twice.
		earlier.StaticRisk = c.Earlier.StaticRisk
	}
	seen := history.Observe(earlier.StaticRisk, cases)
	if seen.Runs == 0 {
		return
	}
	earlier.Runs, earlier.Failures, earlier.Flakes = seen.Runs, seen.Failures, seen.Flakes
	for _, record := range cases {
		stats := record.Stats()
		earlier.Seconds += stats.Seconds / float64(max(stats.Runs, 1))
		if stats.Verdict == nil {
			continue
		}
		earlier.Causes = append(earlier.Causes, stats.Verdict.Causes...)
	}
	if c.Earlier = earlier; earlier.StaticRisk > 0 {
		c.Risk = seen.Risk
	}
}

// ForHistory returns what is worth recording: the isolated runs, conclusive verdicts, and causes that are no guess.
func (r *Report) ForHistory() []history.Rerun {
	var reruns []history.Rerun
	for _, result := range r.Results {
		if result.Runs == 0 {
			continue
		}
		rerun := history.Rerun{ID: result.ID, File: result.File, Attempts: result.Attempts}
		if result.Verdict != core.Inconclusive {
			rerun.Verdict.Verdict, rerun.Verdict.Reproduce = result.Verdict, result.Reproduce
			for _, finding := range result.Findings {
				if finding.Strength != Guess {
					rerun.Verdict.Causes = append(rerun.Verdict.Causes, finding.Cause)
				}
			}
			for _, group := range result.Failures {
				rerun.Failures = append(rerun.Failures, group.first)
			}
		}
		reruns = append(reruns, rerun)
	}
	return reruns
}
