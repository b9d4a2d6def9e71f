package repairs

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// synchronizedMethods locks every method that uses a shared field. Unlike an atomic, that also covers a check and the change that depends on it.
var synchronizedMethods = repair{"synchronized-methods", []core.Cause{core.DataRace}, func(j *job) {
	var methods []*node
	for _, field := range those(j.sharedVariables(), (*node).IsField) {
		if field.HasModifier("final") && (field.Child("value").IsLiteral() || needsNoLock(field)) {
			continue
		}
		for _, use := range field.Uses() {
			method := use.Method()
			if !method.Is("method_declaration") {
				continue
			}
			// A lock is no use to a task that outlives its method, and one that is held while waiting can stop every thread.
			mayBlock := len(method.Calls("sleep", "await", "join", "take", "awaitTermination")) > 0
			if method.Class() != field.Class() || method.HasModifier("static") != field.HasModifier("static") || method.IsTest() || mayBlock ||
				use.Enclosing("lambda_expression", "class_body") != field.Enclosing("class_body") {
				return
			}
			methods = append(methods, method)
		}
	}
	j.offerEach(methods, func(p *javaedit.Patch, method *node) {
		if !method.HasModifier("synchronized") {
			p.Wrap(cmp.Or(method.Child("type_parameters"), method.Child("type")), "synchronized ", "")
		}
	}, "Synchronize the methods that use the shared field")
}}

func needsNoLock(field *node) bool {
	return slices.ContainsFunc([]string{"Atomic", "Executor", "Lock", "Logger", "Blocking"}, func(word string) bool { return strings.Contains(field.Type(), word) })
}
