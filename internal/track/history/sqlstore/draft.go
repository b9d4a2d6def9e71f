package sqlstore

import (
	"fmt"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

// draft is a report whose results are packed, by block, as its parts come.
type draft struct {
	sections map[int64][]byte
	verdicts map[int64]*history.Verdict
	// setups and seen have the classes in which a test passed, and listed those whose set-up the report lists.
	setups []setup
	seen   map[setup]bool
	listed map[setup]bool
	// whole is the report's last part.
	whole *history.Report
}

type setup struct{ container, variant, module string }

func newDraft() *draft {
	return &draft{sections: map[int64][]byte{}, verdicts: map[int64]*history.Verdict{}, seen: map[setup]bool{}, listed: map[setup]bool{}}
}

func (d *draft) add(results []history.Result, numbers *numbering, fresh texts) error {
	for i := range results {
		result := &results[i]
		if len(result.Attempts) == 0 && result.Verdict == nil {
			continue
		}
		test := numbers.number(result.Key, result.File)
		if result.Verdict != nil {
			d.verdicts[test] = result.Verdict
		}
		for _, attempt := range result.Attempts {
			switch attempt.Outcome {
			case core.Failed, core.Errored:
				attempt.Signature, attempt.Trace = fresh.add(attempt.Signature), fresh.add(attempt.Trace)
			case core.Passed, core.Skipped:
			default:
				return fmt.Errorf("%s has the unknown outcome %.20q", result.Key.Name(), attempt.Outcome)
			}
			d.pack(test, attempt)
			d.noteSetup(result.Key, attempt.Outcome)
		}
	}
	return nil
}

func (d *draft) pack(test int64, attempt history.Attempt) {
	d.sections[test/blockSize] = appendAttempt(d.sections[test/blockSize], int(test%blockSize), attempt)
}

func (d *draft) noteSetup(key history.Key, outcome core.Outcome) {
	container, method := core.SplitID(key.ID)
	switch class := (setup{container, key.Variant, key.Module}); {
	case method == "" && key.Case == "" && core.IsID(key.ID):
		d.listed[class] = true
	case outcome != core.Passed || len(d.setups) > 0 && d.setups[len(d.setups)-1] == class:
	case !d.seen[class]:
		d.seen[class], d.setups = true, append(d.setups, class)
	}
}

// implySetups adds the passes of set-ups that JobStore.Load describes.
func (d *draft) implySetups(numbers *numbering) {
	for _, class := range d.setups {
		if !d.listed[class] && !history.IsOwnSource(d.whole.Source) {
			key := history.Key{ID: core.SetupID(class.container), Variant: class.variant, Module: class.module}
			d.pack(numbers.number(key, ""), history.Attempt{Outcome: impliedPass})
		}
	}
}
