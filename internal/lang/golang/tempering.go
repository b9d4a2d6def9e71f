package golang

import (
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/rules"
)

// Temper weakens the shared rules where Go gives them less ground.
func (dialect) Temper(rule string, m flow.Moment) rules.Tempering {
	switch rule {
	case "assumed-order", "literal-object-text":
		return rules.Dropped // Slices keep their order, and fmt and encoding/json sort a map's keys. Other rules follow the maps.
	case "sleep-before-assertion":
		if !awaitsChange(m.At) {
			return rules.OnlyRanks
		}
	case "unawaited-async":
		// Whatever is checked of a result seems to depend on all that its maker has started.
		if maker := m.At.Link().Declared; maker != nil && maker.ResultName != "" && ir.SimpleName(maker.ResultName) != "error" {
			return rules.OnlyRanks
		}
	case "polluted-state", "self-pollution", "missing-setup":
		// Tests write to a fixed path mostly when a flag asks for new golden files, and an atomic counter mostly makes ids.
		if link := m.At.Innermost().Link(); link.Effect == library.ReadsFile || link.Use == library.Counts {
			return rules.OnlyRanks
		}
	case "clock-read-twice":
		if m.At.InCallee() && m.At.Innermost().Op().Flags&ir.Guarded != 0 { // It stands in for a time that is missing or past.
			return rules.OnlyRanks
		}
	}
	return rules.Stands
}
