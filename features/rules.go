package features

import (
	"sync"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/rules"
	"neuroflake/internal/lang/languages"
)

// Rules returns every rule: hazards, then safeguards, then usages. Their texts name the libraries of the default language.
func Rules() []Rule {
	all := make([]Rule, len(rules.All))
	for i, r := range rules.All {
		all[i] = worded(r, languages.Default.Dialect())
	}
	return all
}

// RuleFor is RuleByID with texts that name the libraries of a file's language.
func RuleFor(id, file string) (Rule, bool) {
	rule := rules.ByID(id)
	if rule == nil {
		return Rule{}, false
	}
	return worded(rule, languages.For(file).Dialect()), true
}

func worded(r *rules.Rule, dialect ir.Dialect) Rule {
	return Rule{
		ID: r.ID, Kind: RuleKind(r.Kind), Cause: Class(r.Class), Definite: r.Definite,
		Summary: rules.Worded(r.Summary, dialect), Fix: rules.Worded(r.Fix, dialect),
	}
}

// RuleByID returns the rule with the given id, and whether there is one.
func RuleByID(id string) (Rule, bool) {
	rule, ok := rulesByID()[id]
	return rule, ok
}

var rulesByID = sync.OnceValue(func() map[string]Rule {
	byID := map[string]Rule{}
	for _, rule := range Rules() {
		byID[rule.ID] = rule
	}
	return byID
})
