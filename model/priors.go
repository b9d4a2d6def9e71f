package model

import (
	"cmp"
	"slices"

	"neuroflake/dtm"
	"neuroflake/features"
	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/rules"
)

// prior is what is believed about a weight before any data is seen.
// The values below were chosen by validation within training folds.
type prior struct {
	mean float64
	// spread scales the penalty down: 1 is the usual freedom, and 0 fixes the weight at its mean.
	spread float64
	// sign is 1 or -1 for a weight that must not take the other sign.
	sign float64
}

// totalRisk holds the priors of the totals. A rule's own prior is in its file.
var totalRisk = map[string]float64{tracedHazard: 0.2, allUsages: 0.5, allKeywords: 0.35}

const safeguardRisk = -0.3

func riskPrior(in input) prior {
	switch {
	case in.Scope == relative:
		return prior{}
	case in.Kind == factInput:
		return factRiskPrior(in)
	case in.Kind == tokenInput:
		return prior{spread: 0.4}
	case in.Kind == sizeInput && in.Scope == features.InCallee:
		return prior{mean: 0.3, spread: 1, sign: 1}
	}
	return prior{mean: totalRisk[in.Name], spread: 1, sign: 1}
}

func factRiskPrior(in input) prior {
	rule := rules.ByID(in.Name)
	p := prior{spread: 1, sign: 1}
	switch {
	case rule == nil: // The input of a model that a later release trained.
	case rule.Kind == rules.Safeguard:
		p.sign = -1
		if in.Scope == anyScope {
			p.mean = cmp.Or(rule.Prior.Risk, safeguardRisk)
		}
	case rule.Kind == rules.Usage && in.Scope == anyScope:
		p.mean = rule.Prior.Risk
	case in.Scope == features.InCallee:
		p.mean = rule.Prior.InCallee
	case in.Scope == softened:
		p.mean = rule.Prior.Risk
	}
	if rule != nil && rule.Kind == rules.Usage && rule.Class == "" {
		p.sign = 0
	}
	return p
}

// isTraced reports whether a hazard counts among those that were followed to something that can fail.
func isTraced(fact *features.Fact) bool {
	return fact.Scope != features.InFixture && !rules.ByID(fact.Rule).Prior.OftenHarmless
}

// doubtful is just above the faintest strength that the analysis keeps, so that rounding cannot lift such code past it.
const doubtful = 1.1 * flow.Faintest

// causePrior gives the cause head only inputs that a bare method can have too.
// Sets with class context hold other causes than sets without, so it would
// otherwise learn where a row came from.
func causePrior(in input, cause features.Class) prior {
	if in.Kind == tokenInput {
		return prior{spread: 0.7}
	}
	if in.Scope != relative {
		return prior{}
	}
	rule, _ := features.RuleByID(in.Name)
	switch {
	case slices.Contains(dtm.Groups(), dtm.Group{Name: in.Name, Class: cause}):
		return prior{mean: 1.3, spread: 1}
	case rule.Cause != cause:
		return prior{spread: 1}
	case rule.Kind == features.Hazard:
		return prior{mean: 2, spread: 1, sign: 1}
	}
	return prior{mean: 0.7, spread: 1}
}

// feedsNetwork leaves out what the cause head must not see, since the network's projection serves both heads.
func feedsNetwork(in input) bool {
	return in.Kind == factInput && in.Scope == anyScope || in.Kind == groupInput && in.Scope == features.InBody
}
