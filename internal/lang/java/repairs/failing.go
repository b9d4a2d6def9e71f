package repairs

import (
	"slices"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javaedit"
)

// failure is one of the flake's tests, found in the sources.
type failure struct {
	lang.FlakyTest
	method *node
	// stack holds the statements of the tests' own code that were running, innermost first.
	stack []*node
}

// failures returns the flake's tests, without those whose source is missing.
func (j *job) failures() []failure {
	var found []failure
	for _, test := range j.Tests {
		if method := j.Test(test.ID); method.Body() != nil {
			stack := slices.DeleteFunc(j.Stack(test.Frames), func(statement *node) bool { return !statement.File.IsTest() })
			found = append(found, failure{test, method, stack})
		}
	}
	return found
}

// assertions returns the assertion that failed. Where no stack is known it returns all that the test has.
func (f failure) assertions() []*assertion {
	if len(f.Frames) == 0 {
		return assertionsIn(f.method)
	}
	for _, statement := range f.stack {
		if found := assertionsIn(statement); len(found) > 0 {
			return found
		}
	}
	return nil
}

// laterAssertions returns those that the failure kept from running, in the same method.
func (f failure) laterAssertions() []*assertion {
	failed := f.assertions()
	if len(failed) == 0 {
		return nil
	}
	last := failed[len(failed)-1].call
	return slices.DeleteFunc(assertionsIn(last.Method()), func(a *assertion) bool { return a.call.Start < last.End })
}

// statement returns the one in the test's method, or else in a set-up or helper, at which it failed.
func (f failure) statement() *node {
	if i := slices.IndexFunc(f.stack, f.method.Contains); i >= 0 {
		return f.stack[i]
	}
	if len(f.stack) > 0 {
		return f.stack[0]
	}
	return nil
}

// scopes returns the code that runs for the test: its method and helpers, and its class's set-ups and field values.
func (f failure) scopes() []*node {
	class := f.method.Class()
	scopes := withHelpers(f.method)
	for _, setUp := range slices.Concat(class.SetUps(), class.ClassSetUps()) {
		scopes = append(scopes, withHelpers(setUp)...)
	}
	return distinct.Of(append(scopes, class.Fields()...))
}

// scopes returns those of all the flake's tests.
func (j *job) scopes() []*node {
	var scopes []*node
	for _, f := range j.failures() {
		scopes = append(scopes, f.scopes()...)
	}
	return distinct.Of(scopes)
}

// condition returns the one under which the first test fails.
func (j *job) condition() lang.Condition {
	if len(j.Tests) == 0 {
		return lang.Condition{}
	}
	return j.Tests[0].Condition
}

var expressionKinds = []string{"method_invocation", "object_creation_expression", "method_reference"}

// callsAt returns the calls and constructions of the statement at a place, without those in the blocks within it.
func (j *job) callsAt(place lang.Place) []*node {
	statement := j.StatementAt(place)
	var calls []*node
	statement.Walk(func(n *node) bool {
		if n.Is(expressionKinds...) {
			calls = append(calls, n)
		}
		return !n.Is("block", "class_body") || n.Line == place.Line && n.EndLine == place.Line
	})
	return calls
}

// callsIn returns the calls and constructions in some scopes.
func callsIn(scopes ...*node) []*node {
	var calls []*node
	for _, scope := range scopes {
		calls = append(calls, scope.Find(expressionKinds...)...)
	}
	return distinct.Of(calls)
}

func (j *job) isInProduction(place lang.Place) bool {
	file := j.File(place.File)
	return file != nil && !file.IsTest()
}

// offerEach offers the patch that one change makes of some nodes.
func (j *job) offerEach(nodes []*node, change func(*javaedit.Patch, *node), description string) {
	p := j.NewPatch()
	for _, n := range distinct.Of(nodes) {
		change(p, n)
	}
	j.offer(p, description)
}

// offerRewritten offers a rewriting of the assertions that failed. Since a failure hides those after it, a second patch takes them in too.
func (j *job) offerRewritten(description string, rewrite func(*javaedit.Patch, *assertion, failure)) {
	for _, withLater := range []bool{false, true} {
		p, seen := j.NewPatch(), map[*node]bool{}
		visit := func(assertions []*assertion, f failure) {
			for _, a := range assertions {
				if !seen[a.call] {
					seen[a.call] = true
					rewrite(p, a, f)
				}
			}
		}
		failures := j.failures()
		for _, f := range failures {
			visit(f.assertions(), f)
		}
		if p.IsEmpty() {
			return
		}
		for _, f := range failures {
			if f.Failure = ""; withLater {
				visit(f.laterAssertions(), f)
			}
		}
		j.offer(p, description)
	}
}

func those[T any](values []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool { return !keep(value) })
}
