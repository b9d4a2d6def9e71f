package scanreport

import (
	"cmp"
	"slices"

	"neuroflake/internal/predict/scan"
)

// findings returns the root causes in the order in which a reader must see them, so that no limit hides
// what matters: those that fail the gate, then those that a change adds, then the riskiest.
func (r *Report) findings() []*scan.Finding {
	var groups [4][]*scan.Finding
	for i := range r.Findings {
		f, group := &r.Findings[i], 0
		if !r.blames(f) {
			group += 2
		}
		if !f.New {
			group++
		}
		groups[group] = append(groups[group], f)
	}
	return slices.Concat(groups[:]...)
}

// blames reports whether a finding fails the gate.
func (r *Report) blames(f *scan.Finding) bool { return slices.ContainsFunc(f.Exposed, r.Gate.Blames) }

// isNew reports whether a finding has come since the base of a change, or since the baseline.
func (r *Report) isNew(f *scan.Finding) bool { return f.New || r.HasBaseline }

// shows reports whether a finding fits after so many others. The default limit of a format never cuts one that is new.
func (r *Report) shows(f *scan.Finding, others, byDefault int) bool {
	return r.Top == AllFindings || others < cmp.Or(r.Top, byDefault) || r.Top == ShortView && r.isNew(f)
}

func (r *Report) failsGate(t *scan.Test) bool { return !t.Excused() && r.Gate.Catches(t) }

// failsGateAlone reports whether a test fails the gate, and no finding says why.
func (r *Report) failsGateAlone(t *scan.Test) bool {
	isBlamed := func(e *scan.Exposure) bool { return r.Gate.Blames(scan.Exposed{Test: t, Exposure: e}) }
	return r.failsGate(t) && !slices.ContainsFunc(t.Exposures(), isBlamed)
}

// isAccountedFor reports whether the findings say all that there is to say of a test.
func (r *Report) isAccountedFor(t *scan.Test) bool {
	return t.Exposures() != nil && !r.failsGateAlone(t)
}

// otherTests returns the tests that the findings do not account for: those that fail the gate, and then the rest of those at risk.
func (r *Report) otherTests() (failing, atRisk []*scan.Test) {
	for i := range r.Tests {
		if t := &r.Tests[i]; r.failsGateAlone(t) {
			failing = append(failing, t)
		} else if t.NeedsAttention() && !r.isAccountedFor(t) {
			atRisk = append(atRisk, t)
		}
	}
	return failing, atRisk
}
