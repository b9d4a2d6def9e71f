package lang

import (
	"strings"

	"neuroflake/internal/analysis/ir"
)

// NameSet returns the names in a text, which white space separates.
func NameSet(names string) map[string]bool { return ByName(map[bool]string{true: names}) }

// ByName turns lists of names, which white space separates, into a map from each name. No name may stand in two.
func ByName[T comparable](lists map[T]string) map[string]T {
	values := map[string]T{}
	for value, names := range lists {
		for name := range strings.FieldsSeq(names) {
			values[name] = value
		}
	}
	return values
}

// TraitsByName is ByName for traits, of which a name may have several.
func TraitsByName(lists map[ir.Traits]string) map[string]ir.Traits {
	traits := map[string]ir.Traits{}
	for trait, names := range lists {
		for name := range strings.FieldsSeq(names) {
			traits[name] |= trait
		}
	}
	return traits
}
