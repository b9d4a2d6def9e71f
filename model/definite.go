package model

import (
	"cmp"
	"slices"

	"neuroflake/features"
)

// definiteRisks holds, for each rule, the chance that a definite finding of it alone makes a test flaky.
// The score cannot say that: it weighs a short test with a plain fault below a long one that merely uses threads.
type definiteRisks struct {
	ByRule map[string]float64 `json:"by_rule"`
	// Unmeasured is for the rules that training never saw fire.
	Unmeasured float64 `json:"unmeasured"`
	// Without, if set, is the risk that a test in a class stays below when it has no definite finding.
	Without float64 `json:"without,omitempty"`
}

const (
	// assumedPrecision is believed of a definite rule before any data, as firmly as after assumedTests tests.
	assumedPrecision, assumedTests = 0.25, 5
	// minPrecision is a judgement: a rule that the labels show to be right less often no longer puts a test at risk by itself.
	minPrecision = 0.08
)

// charge is the definite finding that counts for one cause, with its risk.
type charge struct {
	*features.Finding
	risk float64
}

// charges keeps one finding for each cause, since rules of one cause often see the same fault. The gravest comes first.
func (d *definiteRisks) charges(test *features.Test) (charges []charge) {
	if d == nil {
		return nil
	}
	for i := range test.Findings {
		if finding := &test.Findings[i]; finding.Definite {
			risk, measured := d.ByRule[finding.Rule]
			if !measured {
				risk = d.Unmeasured
			}
			charges = append(charges, charge{finding, risk})
		}
	}
	slices.SortStableFunc(charges, func(a, b charge) int { return cmp.Compare(b.risk, a.risk) })
	var kept []charge
	for _, c := range charges {
		if !slices.ContainsFunc(kept, func(k charge) bool { return k.Cause == c.Cause }) {
			kept = append(kept, c)
		}
	}
	return kept
}

// either is the chance of at least one of two independent events. Rounding never takes it below the second.
func either(a, b float64) float64 { return b + (1-b)*a }

func (d *definiteRisks) inRange() bool {
	if d == nil {
		return true
	}
	for _, risk := range d.ByRule {
		if risk < 0 || risk >= 1 {
			return false
		}
	}
	return 0 <= d.Unmeasured && d.Unmeasured < 1 && 0 <= d.Without && d.Without < 1
}

func definiteRules(test *features.Test) (ids []string) {
	for _, finding := range test.Findings {
		if finding.Definite && !slices.Contains(ids, finding.Rule) {
			ids = append(ids, finding.Rule)
		}
	}
	return ids
}

// ruleRecord weighs the tests in which a rule had a definite finding.
type ruleRecord struct {
	tests, flaky float64
	// explained is the part of flaky that their scores predict without the finding.
	explained float64
}

// countedRules returns those of a row's definite rules that its project's labels could have confirmed.
// Shuffling finds no race, and reruns find no hash order, so elsewhere a rule could only be wrong.
func countedRules(held []heldOut) func(heldOut) []string {
	type search struct {
		project
		label features.Class
	}
	found, named := map[search]bool{}, map[features.Class]bool{}
	for _, h := range held {
		found[search{h.project(), h.Label}], named[h.Label] = true, true
	}
	wasSought := func(p project, cause features.Class) bool {
		needsShuffling := cause == features.UnorderedCollections || cause == features.OrderDependency
		if found[search{p, cause}] || needsShuffling && named[cause] {
			return found[search{p, cause}]
		}
		// A flake without a named cause may have this one.
		return found[search{p, features.Flaky}] || !named[features.Flaky]
	}
	return func(h heldOut) []string {
		return slices.DeleteFunc(definiteRules(h.Test), func(id string) bool {
			rule, _ := features.RuleByID(id)
			return !wasSought(h.project(), rule.Cause)
		})
	}
}

// ruleRecords damps each project, in which one root cause often fires for hundreds of tests.
func (c *calibration) ruleRecords(held []heldOut, d *definiteRisks) map[string]ruleRecord {
	type cell struct {
		project
		rule string
	}
	fired, counted := map[cell]float64{}, countedRules(held)
	for _, h := range held {
		for _, rule := range counted(h) {
			fired[cell{h.project(), rule}] += h.stands
		}
	}
	records := map[string]ruleRecord{}
	for _, h := range held {
		for _, rule := range counted(h) {
			record, weight := records[rule], h.stands/damped(fired[cell{h.project(), rule}])
			record.tests += weight
			record.explained += weight * d.limited(c.risk(h.scores[riskScore], h.Test.Context), h.Test)
			if h.flaky() {
				record.flaky += weight
			}
			records[rule] = record
		}
	}
	return records
}

// fitDefinite gives each rule the risk that, with the scores of its tests, amounts to its precision.
// Under an assumed rate no precision is known, so no rule is doubted.
func (c *calibration) fitDefinite(held []heldOut, threshold float64, rateIsAssumed bool) *definiteRisks {
	d := &definiteRisks{ByRule: map[string]float64{}, Unmeasured: max(assumedPrecision, threshold)}
	if c.overstatesScores(held, threshold) {
		d.Without = threshold
	}
	for rule, record := range c.ruleRecords(held, d) {
		precision := (record.flaky + assumedPrecision*assumedTests) / (record.tests + assumedTests)
		explained := record.explained / (record.tests + assumedTests)
		d.ByRule[rule] = max(precision-explained, 0) / (1 - explained)
		if precision >= minPrecision || rateIsAssumed {
			d.ByRule[rule] = max(d.ByRule[rule], threshold)
		}
	}
	return d
}
