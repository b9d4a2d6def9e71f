package gatereport

import (
	"strings"

	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/quarantine"
)

// Summary returns the decision for CI systems.
func Summary(d *quarantine.Decision) *ciformat.Summary {
	item := func(f quarantine.Finding, blocks bool) ciformat.Item {
		if f.ID == "" {
			return ciformat.Item{Place: ciformat.Place{Message: strings.TrimPrefix(f.Report+": "+f.Reason, ": ")}, Blocks: blocks}
		}
		return ciformat.Item{ID: f.ID, Name: history.Key{ID: f.ID, Case: f.Case, Module: f.Module}.Name(), Blocks: blocks, Reason: f.Reason,
			Place: ciformat.Place{File: f.File, Line: f.Line, Message: f.Signature}}
	}
	faults, blocking, excused := ciformat.Group{Title: "Outside the tests"}, ciformat.Group{Title: "Blocking"}, ciformat.Group{Title: "Excused"}
	for _, f := range d.Blocking {
		if f.ID == "" {
			faults.Items = append(faults.Items, item(f, true))
		} else {
			blocking.Items = append(blocking.Items, item(f, true))
		}
	}
	for _, f := range d.Excused {
		excused.Items = append(excused.Items, item(f, false))
	}
	s := &ciformat.Summary{Title: "Quarantine gate", Headline: "The gate fails. " + totals(d), Groups: []ciformat.Group{faults, blocking, excused}}
	for _, name := range d.Skipped {
		s.Notes = append(s.Notes, name+" was skipped: a quarantined test should keep running")
	}
	if d.Passed {
		s.Headline = "The gate passes. " + totals(d)
		for _, doubt := range d.Unverified {
			s.Notes = append(s.Notes, "Unverified: "+doubt)
		}
	}
	return s
}
