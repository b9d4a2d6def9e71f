package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"neuroflake/features"
)

// judgement joins a test's scores with its definite findings.
type judgement struct {
	risk   float64
	causes [numCauses]float64 // Probabilities, supposing that the test is flaky.
	cause  int
	shares []share // The heaviest first.
}

func (m *Model) judge(test *features.Test, p *point) judgement {
	s, c := m.forward(p), &m.stored.Calibration
	j := judgement{risk: c.risk(s[riskScore]+c.Offsets[test.Language()], test.Context), causes: causeProbabilities(s), shares: m.shares(p)}
	j.risk = m.stored.Definite.limited(j.risk, test)
	for i := range j.shares {
		j.shares[i].odds = j.shares[i].scores[riskScore] * c.oddsPerScore(test.Context)
	}
	charges := m.stored.Definite.charges(test)
	for _, charge := range charges {
		j.add(test, charge)
	}
	slices.SortStableFunc(j.shares, heavierFirst)
	j.cause = floats.MaxIdx(j.causes[:])
	if m.stored.Definite != nil {
		j.settleCause(charges, m.stored.Info.Threshold)
	}
	return j
}

// add raises the risk by a definite finding, and credits the rise to its fact.
func (j *judgement) add(test *features.Test, c charge) {
	before := j.risk
	j.risk = either(before, c.risk)
	if cause := slices.Index(causes, c.Cause); cause >= 0 && j.risk > 0 {
		floats.Scale(before/j.risk, j.causes[:])
		j.causes[cause] += 1 - before/j.risk
	}
	// A rule's facts become one piece of evidence, which shows the definite match though another may be stronger.
	merged := share{reading: reading{fact: factOf(test, c.Finding)}, definite: true, odds: boundedLogit(j.risk) - boundedLogit(before)}
	j.shares = slices.DeleteFunc(j.shares, func(s share) bool {
		if s.fact == nil || s.fact.Rule != c.Rule {
			return false
		}
		merged.odds += s.odds
		floats.Add(merged.scores[:], s.scores[:])
		return true
	})
	j.shares = append(j.shares, merged)
}

// boundedLogit stays finite where a risk has been rounded to 0 or 1.
func boundedLogit(p float64) float64 { return logit(min(max(p, 1e-12), 1-1e-12)) }

func factOf(test *features.Test, finding *features.Finding) *features.Fact {
	if i := slices.IndexFunc(test.Facts, func(f features.Fact) bool { return f.Rule == finding.Rule && f.Message == finding.Message }); i >= 0 {
		return &test.Facts[i]
	}
	at := finding.Root
	if len(finding.Occurrences) > 0 {
		at = finding.Occurrences[0].At
	}
	return &features.Fact{Rule: finding.Rule, Message: finding.Message, Span: features.Span{File: at.File, Line: at.Line, EndLine: at.Line}}
}

// settleCause keeps the cause from contradicting the evidence. The scores choose only among the
// causes of the gravest precise findings, or failing those among the causes of the hazards shown.
func (j *judgement) settleCause(charges []charge, threshold float64) {
	var backed []features.Class
	for _, c := range charges {
		if c.Cause != "" && c.risk >= threshold && (backed == nil || c.risk == charges[0].risk) {
			backed = append(backed, c.Cause)
		}
	}
	if backed == nil {
		for _, s := range j.shares {
			if rule, _ := s.rule(); s.isShown() && rule.Kind == features.Hazard && rule.Cause != "" {
				backed = append(backed, rule.Cause)
			}
		}
	}
	if backed == nil || slices.Contains(backed, causes[j.cause]) {
		return
	}
	best := -1
	for i, cause := range causes {
		if slices.Contains(backed, cause) && (best < 0 || j.causes[i] > j.causes[best]) {
			best = i
		}
	}
	// Exchanging the two probabilities keeps the cause the likeliest.
	j.causes[best], j.causes[j.cause], j.cause = j.causes[j.cause], j.causes[best], best
}
