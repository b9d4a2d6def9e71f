package repairs

import (
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// fixedClock passes a clock that stands still to code that takes one, and has the test read the same.
var fixedClock = repair{"fixed-clock", []core.Cause{core.Clock}, func(j *job) {
	if !j.isOfClock() {
		return
	}
	p := j.NewPatch()
	for _, users := range j.groupsOf(func(scopes ...*node) []*node {
		return those(callsIn(scopes...), func(n *node) bool {
			return isSystemClock(n) || isNow(n) || clockParameter(n) >= 0 || clockSetter(n) != nil
		})
	}) {
		if given := clockAtHand(users); given != "" {
			readFromClock(p, those(users, isNow), given)
			continue
		}
		if len(those(users, isNow)) == len(users) {
			continue // The code under test takes no clock.
		}
		at := users[0]
		class := p.Type(at, "java.time.Clock")
		value := class + ".fixed(" + p.Type(at, "java.time.Instant") + ".parse(" + safeInstant + "), " + p.Type(at, "java.time.ZoneOffset") + ".UTC)"
		var name string
		if holder := holderOf(at); isSystemClock(at) && holder != nil && !slices.ContainsFunc(users[1:], func(n *node) bool { return n.Lookup(holder.Name()) != holder }) {
			p.Replace(at, value)
			name, users = holder.Name(), users[1:]
		} else {
			name = declareAbove(p, users, class, "clock", value)
		}
		readFromClock(p, users, name)
	}
	j.offer(p, "Give the code and the test one fixed clock")
}}

// clockAtHand returns the name of a fixed clock that a test has, but does not use for its own reads.
func clockAtHand(users []*node) string {
	if len(those(users, isNow)) < len(users) {
		return ""
	}
	for _, variable := range slices.Concat(users[0].Method().Find("variable_declarator"), users[0].Class().Fields()) {
		if typeIs(variable, "Clock") && users[0].Lookup(variable.Name()) == variable {
			return variable.Name()
		}
	}
	return ""
}

func readFromClock(p *javaedit.Patch, users []*node, clock string) {
	for _, n := range users {
		switch {
		case isSystemClock(n):
			p.Replace(n, clock)
		case isNow(n) && len(n.Arguments()) == 1:
			p.Replace(n.Argument(0), clock+".withZone("+n.Argument(0).Code()+")")
		case isNow(n):
			p.AddArgument(n, -1, clock)
		case clockParameter(n) >= 0:
			p.AddArgument(n, clockParameter(n), clock)
		default:
			p.InsertAfter(n.Statement(), holderOf(n).Name()+"."+clockSetter(n).Name()+"("+clock+");")
		}
	}
}

// clockParameter returns where an overload of the called method or constructor takes a Clock as well, or -1.
func clockParameter(call *node) int {
	callee := call.Callee()
	if callee == nil || callee.File.IsTest() || call.Is("method_reference") {
		return -1
	}
	typesOf := func(method *node) (types []string) {
		for _, parameter := range method.Parameters() {
			types = append(types, javaedit.BareType(parameter.Type()))
		}
		return types
	}
	for _, overload := range callee.Class().Members() {
		types := typesOf(overload)
		at := slices.Index(types, "Clock")
		if overload.Kind == callee.Kind && overload.Name() == callee.Name() && at >= 0 && isUsableWithClock(overload, call) && slices.Equal(slices.Delete(types, at, at+1), typesOf(callee)) {
			return at
		}
	}
	return -1
}

// clockSetter returns the method that gives a clock to an object which the test makes and keeps, or nil.
func clockSetter(n *node) *node {
	if !n.Is("object_creation_expression") || holderOf(n) == nil || n.Statement() == nil {
		return nil
	}
	for _, setter := range n.ClassOf().Methods("setClock") {
		isCalled := slices.ContainsFunc(holderOf(n).Uses(), func(use *node) bool { return use.Parent.IsCall("setClock") })
		if isUsableWithClock(setter, n) && !isCalled {
			return setter
		}
	}
	return nil
}

func isUsableWithClock(method, from *node) bool {
	return method.ClassNamed("Clock") == nil && !method.HasModifier("private") && (method.HasModifier("public") || method.File.Package == from.File.Package)
}
