package eval

import (
	"neuroflake/features"
	"neuroflake/internal/base/distinct"
)

// RulePrecision says how often the tests in which a rule found its hazard are labelled flaky.
// Where tests are unlabelled, or were only tried for some causes, that is a lower bound.
type RulePrecision struct {
	Rule string `json:"rule"`
	// Definite tells the tests with a definite finding of the rule from those that it only ranks.
	Definite bool `json:"definite"`
	Tests    int  `json:"tests"`
	Flaky    int  `json:"flaky"`
	Projects int  `json:"projects"`
	// Precision weights sampled tests by the number that they stand for.
	Precision float64   `json:"precision"`
	Interval  *Interval `json:"interval,omitempty"`
}

type ruleTier struct {
	rule     string
	definite bool
}

// rulePrecisions lists the rules that fired, in the order of features.Rules. No model has a part in them.
func rulePrecisions(predictions []Prediction) []RulePrecision {
	// Inner validation makes several predictions of each sample.
	rows := distinct.By(keep(predictions, Prediction.ranked), func(p Prediction) *Sample { return p.Sample })
	if !hasBothLabels(rows) {
		return nil
	}
	fired := map[ruleTier][]Prediction{}
	for _, p := range rows {
		isDefinite := map[string]bool{}
		for _, finding := range p.Test.Findings {
			isDefinite[finding.Rule] = isDefinite[finding.Rule] || finding.Definite
		}
		for rule, definite := range isDefinite {
			fired[ruleTier{rule, definite}] = append(fired[ruleTier{rule, definite}], p)
		}
	}
	var all []RulePrecision
	for _, rule := range features.Rules() {
		for _, tier := range []ruleTier{{rule.ID, true}, {rule.ID, false}} {
			if tests := fired[tier]; tests != nil {
				all = append(all, tier.precision(tests))
			}
		}
	}
	return all
}

func (t ruleTier) precision(tests []Prediction) RulePrecision {
	projects, flaky := map[string]bool{}, make([]float64, len(tests))
	for i, p := range tests {
		projects[p.Project], flaky[i] = true, indicator(p.Flaky())
	}
	found := keep(tests, isFlaky)
	return RulePrecision{Rule: t.rule, Definite: t.definite, Tests: len(tests), Flaky: len(found), Projects: len(projects),
		Precision: totalWeight(found) / totalWeight(tests), Interval: shareInterval(tests, flaky)}
}

func totalWeight(predictions []Prediction) (total float64) {
	for _, p := range predictions {
		total += p.Weight
	}
	return total
}
