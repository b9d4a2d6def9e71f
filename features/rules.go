package features

import (
	"sync"

	"neuroflake/internal/analysis/flow"
)

// Rules returns every rule: hazards, then safeguards, then usages.
func Rules() []Rule {
	return convert(flow.Rules, func(p **flow.Rule) Rule {
		r := *p
		return Rule{ID: r.ID, Kind: RuleKind(r.Kind), Cause: Class(r.Cause), Summary: r.Summary, Fix: r.Fix}
	})
}

// RuleByID returns the rule with the given id, and whether there is one.
func RuleByID(id string) (Rule, bool) {
	rule, ok := rulesByID()[id]
	return rule, ok
}

var rulesByID = sync.OnceValue(func() map[string]Rule {
	rules := map[string]Rule{}
	for _, rule := range Rules() {
		rules[rule.ID] = rule
	}
	return rules
})
