package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// resetValue gives the state the value that it starts with: by assignment, through a setter, or by emptying it.
var resetValue = repair{"reset-value", stateCauses, func(j *job) {
	s := j.state()
	for _, at := range j.resetsOfField(s) {
		j.offerChores(at, "reset"+s.noun, "Reset "+s.name, func(p *javaedit.Patch, c *chore) bool {
			for _, field := range j.changedFields(s) {
				c.do(s.resetOf(p, c, field)...)
			}
			return true
		})
		// A test class often counts or collects in several static fields, of which the trace names one.
		j.offerChores(at, "resetStaticFields", "Reset the static fields", func(p *javaedit.Patch, c *chore) bool {
			for _, field := range j.changedByPolluters(func(field *node) bool { return field.HasModifier("static") && field.File.IsTest() }) {
				c.do(s.resetOf(p, c, field)...)
			}
			return len(c.lines) > 1 || s.field == nil
		})
	}
}}

// resetsOfField puts the set-up first for a field of the test's own class, which no other class can suffer from.
func (j *job) resetsOfField(s sharedState) []placement {
	places := j.resets(s)
	if last := places[len(places)-1]; s.field != nil && len(last.classes) == 1 && last.classes[0].File == s.field.File {
		return slices.Insert(places[:len(places)-1], 0, last)
	}
	return places
}

// changedFields returns the state's field, or those of its object that the polluters change.
func (j *job) changedFields(s sharedState) []*node {
	inObject := j.changedByPolluters(func(field *node) bool {
		return !field.HasModifier("static") && s.object != nil && slices.Contains(s.object.Lineage(), field.Class())
	})
	if s.field != nil && (len(inObject) == 0 || !s.field.HasModifier("final") && s.object != s.owner) {
		return []*node{s.field}
	}
	return inObject
}

var growers = []string{"incrementAndGet", "getAndIncrement", "decrementAndGet", "addAndGet", "getAndAdd", "increment", "compareAndSet", "append",
	"offer", "push", "merge", "compute", "computeIfAbsent", "putIfAbsent", "countDown"}

// changedByPolluters returns the wanted fields that the polluters, or the methods that they call, write to.
func (j *job) changedByPolluters(isWanted func(field *node) bool) (fields []*node) {
	var code []*node
	for _, a := range j.polluters() {
		for _, own := range a.eachTime() {
			code = append(code, reachedFrom(own, deepestCall, func(callee *node) bool { return callee.Is("method_declaration") })...)
		}
		for _, member := range a.home().Members() { // Its callbacks are called by the code under test.
			if member.Is("class_declaration") && member.Annotation("Nested") == nil {
				code = append(code, member)
			}
		}
	}
	for _, scope := range code {
		for _, write := range scope.Find("assignment_expression", "update_expression", "method_invocation") {
			isWrite := !write.Is("method_invocation") || write.IsCall(mutators...) || write.IsCall(growers...)
			if field := write.Part(0).Variable(); isWrite && field.IsField() && isWanted(field) && !slices.Contains(fields, field) {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// resetOf returns the statement that resets a field in a chore, if there is one.
func (s sharedState) resetOf(p *javaedit.Patch, c *chore, field *node) []string {
	class, owner := field.Class(), ""
	if field.HasModifier("static") {
		owner = c.qualifier(p, class)
	} else if class, owner = s.object, s.instanceIn(p, c, s.object)+"."; owner == "." {
		return nil
	}
	first, isKnown := firstValueOf(p, c, field)
	emptying := emptyingOf(p, c, field)
	switch {
	case field.IsVisibleIn(c.class) && emptying != "" && (field.HasModifier("final") || len(field.Values()) == 1):
		return []string{owner + field.Name() + emptying}
	case field.IsVisibleIn(c.class) && isKnown && !field.HasModifier("final"):
		return []string{owner + field.Name() + " = " + first + ";"}
	}
	for _, method := range class.Methods() {
		receiver, isReachable := s.receiver(p, c, class, method)
		switch {
		case !isReachable || method.First("throws") != nil:
		case isKnown && assignedBy(method) == field:
			return []string{receiver + method.Name() + "(" + first + ");"}
		case emptying != "" && len(method.Parameters()) == 0 && method.Body().Part(0).Is("return_statement") && method.Body().Part(0).Part(0).Variable() == field:
			return []string{receiver + method.Name() + "()" + emptying}
		}
	}
	return nil
}

func firstValueOf(p *javaedit.Patch, c *chore, field *node) (code string, isKnown bool) {
	if value := field.Child("value"); value != nil {
		code, isKnown = p.Port(value, c.class)
		return code, isKnown && !value.Is("array_initializer")
	}
	switch field.Type() {
	case "boolean":
		return "false", true
	case "int", "long", "double", "float", "short", "byte":
		return "0", true
	}
	return "null", true
}

var containerEndings = []string{"List", "Set", "Map", "Queue", "Deque", "Collection", "Stack", "Vector", "Hashtable", "Properties", "Multimap"}

// emptyingOf returns the call, from its dot on, that takes a field's object back to how it was made, or "".
func emptyingOf(p *javaedit.Patch, c *chore, field *node) string {
	made := field.Child("value")
	switch typeName := javaedit.BareType(field.Type()); {
	case strings.HasSuffix(typeName, "ThreadLocal"):
		return ".remove();"
	case made.Is("object_creation_expression") && made.First("class_body") != nil:
	case slices.ContainsFunc(containerEndings, func(ending string) bool { return strings.HasSuffix(typeName, ending) }):
		return ".clear();"
	case typeName == "StringBuilder" || typeName == "StringBuffer":
		return ".setLength(0);"
	case typeName == "LongAdder" || typeName == "ByteArrayOutputStream":
		return ".reset();"
	case made.IsNew("AtomicInteger", "AtomicLong", "AtomicBoolean", "AtomicReference"):
		if value, isPortable := p.Port(made.Argument(0), c.class); isPortable {
			return ".set(" + value + ");"
		}
		return ".set(" + map[string]string{"AtomicInteger": "0", "AtomicLong": "0", "AtomicBoolean": "false", "AtomicReference": "null"}[typeName] + ");"
	}
	return ""
}
