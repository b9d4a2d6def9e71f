package scanreport

import (
	"neuroflake/features"
	"neuroflake/internal/predict/scan"
)

// shortEntries is the length of the short view, which tests below the threshold fill up.
const shortEntries = 5

// entry is a test in the text format, with the less risky ones that it stands for.
type entry struct {
	*scan.Test
	similar []*scan.Test
}

// likeness is what the tests of an entry share.
type likeness struct {
	file, rule string
	cause      features.Class
}

// entries folds tests that are alike, so that one class with a shared fixture does not fill the default view.
// A reader who asks for a number of tests gets each on its own.
func (r *Report) entries() []entry {
	var entries []entry
	first, failing := map[likeness]int{}, 0
	for i := range r.Tests {
		t := &r.Tests[i]
		if t.Excused() {
			continue
		}
		key := likeness{file: t.File, cause: t.Cause}
		folds := t.AtRisk() && t.Observed == nil && r.Top == ShortView
		if folds && len(t.Evidence) > 0 {
			key.rule = leadingEvidence(t)[0].Rule
		}
		if at, seen := first[key]; seen && folds {
			entries[at].similar = append(entries[at].similar, t)
			continue
		}
		if !r.hasRoomFor(t, len(entries), failing) {
			continue
		}
		if folds {
			first[key] = len(entries)
		}
		if r.failsGate(t) {
			failing++
		}
		entries = append(entries, entry{Test: t})
	}
	return entries
}

// hasRoomFor lets the short view grow until it shows some tests that fail the gate, which need not be the riskiest.
func (r *Report) hasRoomFor(t *scan.Test, entries, failing int) bool {
	switch r.Top {
	case AllFindings:
		return t.AtRisk() || r.failsGate(t)
	case ShortView:
		return entries < shortEntries || failing < shortEntries && r.failsGate(t)
	}
	return entries < r.Top
}
