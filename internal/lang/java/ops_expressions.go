package java

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
)

func (e *emitter) expression(n *node) ir.Ref {
	if n == nil {
		return ir.None
	}
	switch n.Kind {
	case kindLocal:
		return e.values[n.Tag]
	case "identifier":
		return e.op(ir.Read, e.text(n), ir.None, n)
	case "field_access":
		return e.fieldAccess(n)
	case "this":
		return e.op(ir.This, n.Kind, ir.None, n)
	case "super":
		return e.op(ir.Super, n.Kind, ir.None, n)
	case "null_literal":
		return e.op(ir.Null, "", ir.None, n)
	case "class_literal":
		return e.op(ir.ClassLiteral, e.typeName(n.Operand()), ir.None, n)
	case "method_invocation":
		return e.call(n)
	case "explicit_constructor_invocation":
		return e.withArguments(ir.Call, ir.Constructor, e.expression(n.Child("constructor")), n, n)
	case "object_creation_expression":
		return e.withArguments(ir.New, e.typeName(n.Child("type")), ir.None, n, n)
	case "assignment_expression", "update_expression":
		return e.assignment(n)
	case "cast_expression":
		return e.op(ir.Local, e.typeName(n.Child("type")), e.expression(n.Child("value")), n)
	case "instanceof_expression":
		e.setLocal(n.Child("name"), e.expression(n.Child("left")), ir.None)
		return ir.None
	case "lambda_expression", "method_reference":
		return e.lambda(n, ir.None)
	case "ternary_expression":
		e.condition(n.Child("condition"))
		return e.op(ir.Combine, ir.Choice, ir.None, n, e.under(ir.Guarded, n.Child("consequence")), e.under(ir.Guarded, n.Child("alternative")))
	case "binary_expression", "unary_expression":
		return e.combine(operator(n), n)
	case "array_access":
		return e.combine(ir.Index, n)
	case "array_initializer", "array_creation_expression", "dimensions_expr":
		return e.combine(ir.List, n)
	case "switch_expression":
		return e.statement(n)
	}
	if kind, text, ok := e.literal(n); ok {
		return e.op(kind, text, ir.None, n)
	}
	return ir.None
}

func (e *emitter) fieldAccess(n *node) ir.Ref {
	object, name := n.Child("object"), e.lastName(n)
	switch {
	case name == "this":
		return ir.None
	case object.Is("this"):
		return e.op(ir.Read, name, ir.None, n)
	case ir.IsCapitalized(name) && e.isPackage(object):
		return e.op(ir.Read, e.dottedName(object)+"."+name, ir.None, n)
	}
	return e.op(ir.Read, name, e.receiver(object), n)
}

// isPackage recognises a qualifier such as java.util.
func (e *emitter) isPackage(n *node) bool {
	if !n.Is("field_access") || !isDottedName(n) {
		return false
	}
	for ; n != nil; n = n.Child("object") {
		if ir.IsCapitalized(e.lastName(n)) {
			return false
		}
	}
	return true
}

func (b *body) dottedName(n *node) string {
	if object := n.Child("object"); object != nil {
		return b.dottedName(object) + "." + b.lastName(n)
	}
	return b.lastName(n)
}

// receiver never returns None for an object that is there, since None means an unqualified member.
func (e *emitter) receiver(object *node) ir.Ref {
	value := e.expression(object)
	if value == ir.None && object != nil {
		return e.op(ir.Combine, "", ir.None, object)
	}
	return value
}

func (e *emitter) call(n *node) ir.Ref {
	object, name := n.Child("object"), n.Child("name")
	if name == nil {
		return ir.None
	}
	if object.Is("this") || isDottedName(object) && isUsuallyImported(e.lastName(object)) {
		object = nil
	}
	// In a chain over several lines, a call is reported from its own name on.
	place := node{Line: name.Line, EndLine: n.EndLine, Start: name.Start, End: n.End}
	if n.Line == name.Line {
		place.Start = n.Start
	}
	if e.text(name) == "fail" && e.guard != ir.None {
		e.statementsOf(n.Child("arguments"))
		return e.op(ir.Call, "fail", ir.None, &place, e.guard) // The condition is what is asserted.
	}
	return e.withArguments(ir.Call, e.text(name), e.receiver(object), &place, n)
}

func (e *emitter) statementsOf(n *node) {
	for child := range n.Parts {
		e.statement(child)
	}
}

// takesTask lists methods whose function has no parameter, and so is given no element of their receiver.
var takesTask = lang.NameSet("submit execute schedule scheduleAtFixedRate scheduleWithFixedDelay runAsync supplyAsync thenRun start startVirtualThread unstarted until untilAsserted")

// withArguments emits a call or construction. An anonymous class's body becomes a last operand.
func (e *emitter) withArguments(kind ir.OpKind, name string, target ir.Ref, at, n *node) ir.Ref {
	base, source := len(e.stack), target
	if takesTask[name] {
		source = ir.None
	}
	for argument := range n.Child("arguments").Parts {
		var value ir.Ref
		if argument.Is("lambda_expression") || argument.Is("method_reference") {
			value = e.lambda(argument, source)
		} else {
			value = e.expression(argument)
		}
		e.stack = append(e.stack, value)
	}
	result := e.opFromStack(kind, name, target, at, base)
	if members := n.First("class_body"); members != nil {
		result = e.op(ir.Local, name, result, at, e.lambda(members, ir.None))
	}
	return result
}

func (e *emitter) combine(operator string, n *node) ir.Ref {
	base := len(e.stack)
	for operand := range n.Parts {
		if value := e.expression(operand); value != ir.None {
			e.stack = append(e.stack, value)
		}
	}
	return e.opFromStack(ir.Combine, operator, ir.None, n, base)
}

func (e *emitter) opFromStack(kind ir.OpKind, name string, target ir.Ref, at *node, base int) ir.Ref {
	result := e.op(kind, name, target, at, e.stack[base:]...)
	e.stack = e.stack[:base]
	return result
}

func (e *emitter) assignment(n *node) ir.Ref {
	target := n.Operand()
	value := e.expression(n.Child("right"))
	if operator(n) != "=" {
		value = e.op(ir.Combine, ir.Accumulate, ir.None, n, e.expression(target), value)
	}
	switch {
	case target.Is(kindLocal) && e.flags&(ir.Guarded|ir.InLoop) != 0:
		return e.setLocal(target, value, e.values[target.Tag])
	case target.Is(kindLocal):
		return e.setLocal(target, value, ir.None)
	case target.Is("array_access"):
		e.op(ir.Call, "set", e.receiver(target.Child("array")), n, e.expression(target.Child("index")), value)
	default:
		if field := e.expression(target); field != ir.None && e.ops[field].Kind == ir.Read {
			e.ops[field].Flags |= ir.Assigned
			e.op(ir.Write, "", field, n, value)
		}
	}
	return value
}

// lambda emits a lambda, method reference or class body in place. Its
// parameters are taken to be the elements of source, as in forEach and map.
func (e *emitter) lambda(n *node, source ir.Ref) ir.Ref {
	outer := *e
	var results []ir.Ref
	first := ir.Ref(len(e.ops))
	e.flags, e.guard, e.results = e.flags&^ir.Retried|ir.Deferred, ir.None, &results
	element := ir.None
	if source != ir.None {
		element = e.op(ir.Element, ir.Presumed, source, n)
	}
	switch n.Kind {
	case "class_body":
		e.statementsOf(n)
	case "method_reference":
		results = append(results, e.reference(n, element))
	default:
		n.Child("parameters").Walk(func(parameter *node) bool {
			e.setLocal(parameter, element, ir.None)
			return true
		})
		value := e.statement(n.Child("body"))
		results = append(results, value)
	}
	e.flags, e.guard, e.results = outer.flags, outer.guard, outer.results
	return e.op(ir.Lambda, "", first, n, results...)
}

func (e *emitter) reference(n *node, argument ir.Ref) ir.Ref {
	holder, name := &n.Children[0], e.text(lastChild(n))
	if name == ir.Constructor {
		return e.op(ir.New, e.typeName(holder), ir.None, n)
	}
	target := ir.None
	if !holder.Is("this") {
		target = e.receiver(holder)
	}
	if argument == ir.None || ir.LooksLikeClass(e.lastName(holder)) {
		return e.op(ir.Call, name, target, n)
	}
	return e.op(ir.Call, name, target, n, argument)
}
