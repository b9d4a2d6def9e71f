package repairs

import (
	"neuroflake/internal/core"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javaedit"
)

// Mutants changes the expected value of each equality that a test asserts.
func (Repairer) Mutants(sources *lang.Sources, patch []core.Edit, test string) []lang.Mutant {
	project := javaedit.Open(sources).After(patch)
	var mutants []lang.Mutant
	for _, call := range project.Test(test).Calls("assertEquals") {
		mutation := project.NewPatch()
		mutation.Replace(call.Argument(0), "new Object()")
		if edits, err := mutation.Edits(); err == nil && len(call.Arguments()) == 2 {
			mutants = append(mutants, lang.Mutant{Description: "expect another value", Place: lang.Place{File: call.File.Path, Line: call.Line}, Edits: edits})
		}
	}
	return mutants
}
