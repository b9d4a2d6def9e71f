package model

import (
	"slices"

	"neuroflake/dtm"
	"neuroflake/features"
)

// prior is what is believed about a weight before any data is seen.
type prior struct {
	mean float64
	// spread scales the penalty down: 1 is the usual freedom, and 0 fixes the weight at its mean.
	spread float64
	// sign is 1 or -1 for a weight that must not take the other sign.
	sign float64
}

func riskPrior(in input) prior {
	switch in.Kind {
	case factInput:
		rule, _ := features.RuleByID(in.Name)
		p := prior{spread: 1, sign: 1}
		switch {
		case rule.Kind == features.Safeguard:
			p.sign = -1
		case rule.Cause == "" && rule.Kind == features.Usage:
			p.sign = 0
		case rule.Kind == features.Hazard && in.Scope == anyScope:
			p.mean = 0.5
		}
		return p
	case tokenInput:
		return prior{spread: 0.4}
	case groupInput:
		return prior{spread: 1, sign: 1}
	}
	return prior{spread: 1}
}

// causePrior gives the cause head only inputs that a bare method can have too.
// Sets with class context hold other causes than sets without, so it would
// otherwise learn where a row came from.
func causePrior(in input, cause features.Class) prior {
	switch {
	case in.Kind == factInput && in.Scope == anyScope:
		rule, _ := features.RuleByID(in.Name)
		switch {
		case rule.Cause != cause:
			return prior{spread: 1}
		case rule.Kind == features.Hazard:
			return prior{mean: 1.5, spread: 1, sign: 1}
		}
		return prior{mean: 0.5, spread: 1}
	case in.Kind == groupInput && in.Scope == features.InBody:
		if slices.Contains(dtm.Groups(), dtm.Group{Name: in.Name, Class: cause}) {
			return prior{mean: 0.5, spread: 1}
		}
		return prior{spread: 1}
	case in.Kind == tokenInput:
		return prior{spread: 0.7}
	}
	return prior{}
}

// feedsNetwork leaves out what the cause head must not see, since the network's projection serves both heads.
func feedsNetwork(in input) bool {
	return in.Kind == factInput && in.Scope == anyScope || in.Kind == groupInput && in.Scope == features.InBody
}
