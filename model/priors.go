package model

import (
	"slices"

	"neuroflake/dtm"
	"neuroflake/features"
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

var (
	// hazardRisk is what a hazard adds to the log-odds beyond the totals. Timing
	// hazards need little, since they come with many usages and keywords.
	hazardRisk = map[features.Class]float64{
		features.AsyncWait: 0.3, features.Concurrency: 0.2, features.Time: 0.15,
		features.UnorderedCollections: 1, features.OrderDependency: 0.5, "": 0.1,
	}
	totalRisk = map[string]float64{worstHazard: 0.3, tracedHazard: 1, allUsages: 0.15, allKeywords: 0.35}
	// riskyInCallees lists usages that hint at a hazard that the analysis could not trace to an assertion.
	riskyInCallees = []string{"iterates-hash-table", "uses-unordered-listing", "uses-serializer", "uses-static-state",
		"uses-threads", "uses-sleep", "uses-network", "uses-database"}
)

func riskPrior(in input) prior {
	switch {
	case in.Scope == relative:
		return prior{}
	case in.Kind == factInput:
		return factRiskPrior(in)
	case in.Kind == tokenInput:
		return prior{spread: 0.4}
	case in.Kind == sizeInput && in.Scope == features.InBody:
		return prior{mean: 0.1, spread: 1, sign: 1}
	}
	return prior{mean: totalRisk[in.Name], spread: 1, sign: 1}
}

func factRiskPrior(in input) prior {
	rule, _ := features.RuleByID(in.Name)
	p := prior{spread: 1, sign: 1}
	switch {
	case rule.Kind == features.Safeguard:
		p.sign = -1
	case rule.Kind == features.Usage && rule.Cause == "":
		p.sign = 0
	case rule.Kind == features.Usage && in.Scope == features.InCallee && slices.Contains(riskyInCallees, rule.ID):
		p.mean = 0.15
	case rule.ID == "static-state" && in.Scope == anyScope:
		p.mean = 0.15 // The test that fails is usually the victim, not the polluter.
	case rule.Kind == features.Hazard && in.Scope == anyScope:
		p.mean = hazardRisk[rule.Cause]
	}
	return p
}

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
