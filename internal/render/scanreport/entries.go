package scanreport

import (
	"slices"

	"neuroflake/features"
	"neuroflake/internal/core"
	"neuroflake/internal/predict/scan"
)

// shortEntries is the number of findings in the short view. Tests fill it up, and those at risk always get shortTestsAtRisk places.
const (
	shortEntries     = 5
	shortTestsAtRisk = 3
)

// entry is a test in the text format, with the less risky ones that it stands for.
type entry struct {
	*scan.Test
	similar []*scan.Test
}

// likeness is what the tests of an entry share.
type likeness struct {
	cause            features.Class
	rule, file, name string
	line             int
}

// likenesses makes tests alike if they have the same kind of evidence in one file, or the very same line of it, as in a shared helper.
// Without evidence, an inherited method is known by its name and its risk.
func likenesses(t *scan.Test) []likeness {
	leading := leadingEvidence(t)
	if leading == nil {
		return []likeness{{cause: t.Cause, file: t.File}, {cause: t.Cause, name: core.NameOf(t.ID) + percent(t.Risk)}}
	}
	e := leading[0]
	return []likeness{{cause: t.Cause, rule: e.Rule, file: t.File}, {cause: t.Cause, rule: e.Rule, file: e.File, line: e.Line}}
}

// entries lists the tests that follow the findings. It folds those that are alike, so that one fixture or one
// inherited method does not fill the default view. A reader who asks for a number of tests gets each on its own.
func (r *Report) entries(findings int) []entry {
	var entries []entry
	first, failing := map[likeness]int{}, 0
	for i := range r.Tests {
		t := &r.Tests[i]
		if t.Excused() || r.Top <= ShortView && r.isAccountedFor(t) {
			continue
		}
		var keys []likeness
		if t.AtRisk() && t.Observed == nil && r.Top == ShortView {
			keys = likenesses(t)
		}
		isSeen := func(key likeness) bool {
			at, seen := first[key]
			return seen && r.failsGate(entries[at].Test) == r.failsGate(t)
		}
		if k := slices.IndexFunc(keys, isSeen); k >= 0 {
			at := first[keys[k]]
			entries[at].similar = append(entries[at].similar, t)
			continue
		}
		if !r.hasRoomFor(t, findings, len(entries), failing) {
			continue
		}
		for _, key := range keys {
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
func (r *Report) hasRoomFor(t *scan.Test, findings, entries, failing int) bool {
	switch r.Top {
	case AllFindings:
		return t.AtRisk() || r.failsGate(t)
	case ShortView:
		return findings+entries < shortEntries || t.AtRisk() && entries < shortTestsAtRisk || failing < shortEntries && r.failsGate(t)
	}
	return entries < r.Top
}
