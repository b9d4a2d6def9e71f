package rules

import (
	"cmp"
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/core"
)

// findings groups the matches of hazards by rule and root cause.
func (p *pass) findings() (findings []core.Finding) {
	type cause struct {
		rule *Rule
		root core.Span
	}
	index := map[cause]int{}
	// The strongest match of a cause comes first, and so words its finding, unless only a weaker one is definite.
	slices.SortStableFunc(p.hazards, func(a, b match) int { return cmp.Compare(b.Strength, a.Strength) })
	for i := range p.hazards {
		m := &p.hazards[i]
		if m.isRepeat && !p.hasFact(m.rule) {
			continue
		}
		key := cause{m.rule, cmp.Or(m.rootSpan, cmp.Or(m.root, m.At).Innermost().Definition())}
		at, known := index[key]
		if !known {
			at = len(findings)
			index[key] = at
			findings = append(findings, core.Finding{Rule: m.rule.ID, Class: m.rule.Class, Message: m.String(), Strength: float64(m.Strength), Root: key.root})
		}
		if m.isDefinite() && !findings[at].Definite {
			findings[at].Definite, findings[at].Message = true, m.String()
		}
		findings[at].Occurrences = append(findings[at].Occurrences, m.occurrence(m.At))
	}
	for i := range findings {
		slices.SortFunc(findings[i].Occurrences, func(a, b core.Occurrence) int {
			return cmp.Or(compareSpans(a.Entry, b.Entry), compareSpans(a.At, b.At), compareSpans(a.Assertion, b.Assertion))
		})
		findings[i].Occurrences = slices.Compact(findings[i].Occurrences)
	}
	return findings
}

// hasFact keeps findings in step with facts: a test has both or neither for a rule.
func (p *pass) hasFact(rule *Rule) bool {
	return slices.ContainsFunc(p.tallies, func(t tally) bool { return t.strongest.rule == rule })
}

func (m *match) occurrence(at *flow.Site) core.Occurrence {
	occurrence := core.Occurrence{At: at.Innermost().Span(), Entry: at.Outermost().Span()}
	if m.assertion != nil {
		occurrence.Assertion = m.assertion.Span()
	}
	return occurrence
}

func compareSpans(a, b core.Span) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Start-b.Start, a.End-b.End)
}
