package java

import (
	"neuroflake/internal/program"
)

func (e *emitter) expression(n *node) program.Ref {
	if n == nil {
		return program.None
	}
	switch n.Kind {
	case kindLocal:
		return e.values[n.Tag]
	case "identifier":
		return e.op(program.Read, e.text(n), program.None, n)
	case "field_access":
		return e.fieldAccess(n)
	case "this", "super":
		return e.op(program.This, n.Kind, program.None, n)
	case "null_literal":
		return e.op(program.Null, "", program.None, n)
	case "class_literal":
		return e.op(program.ClassLiteral, e.typeName(n.Operand()), program.None, n)
	case "method_invocation":
		return e.call(n)
	case "explicit_constructor_invocation":
		return e.withArguments(program.Call, program.Constructor, e.expression(n.Child("constructor")), n, n)
	case "object_creation_expression":
		return e.withArguments(program.New, e.typeName(n.Child("type")), program.None, n, n)
	case "assignment_expression", "update_expression":
		return e.assignment(n)
	case "cast_expression":
		return e.op(program.Local, e.typeName(n.Child("type")), e.expression(n.Child("value")), n)
	case "instanceof_expression":
		e.setLocal(n.Child("name"), e.expression(n.Child("left")), program.None)
		return program.None
	case "lambda_expression", "method_reference":
		return e.lambda(n, program.None)
	case "ternary_expression":
		e.expression(n.Child("condition"))
		return e.op(program.Combine, "?", program.None, n, e.under(program.Guarded, n.Child("consequence")), e.under(program.Guarded, n.Child("alternative")))
	case "binary_expression", "unary_expression":
		return e.combine(operator(n), n)
	case "array_access":
		return e.combine("[]", n)
	case "array_initializer", "array_creation_expression", "dimensions_expr":
		return e.combine("{}", n)
	case "switch_expression":
		return e.statement(n)
	}
	if kind, text, ok := e.literal(n); ok {
		return e.op(kind, text, program.None, n)
	}
	return program.None
}

func (e *emitter) fieldAccess(n *node) program.Ref {
	object, name := n.Child("object"), e.lastName(n)
	switch {
	case name == "this":
		return program.None
	case object.Is("this"):
		return e.op(program.Read, name, program.None, n)
	case program.IsCapitalized(name) && e.isPackage(object):
		return e.op(program.Read, e.dottedName(object)+"."+name, program.None, n)
	}
	return e.op(program.Read, name, e.receiver(object), n)
}

// isPackage recognises a qualifier such as java.util.
func (e *emitter) isPackage(n *node) bool {
	if !n.Is("field_access") || !isDottedName(n) {
		return false
	}
	for ; n != nil; n = n.Child("object") {
		if program.IsCapitalized(e.lastName(n)) {
			return false
		}
	}
	return true
}

func (e *emitter) dottedName(n *node) string {
	if object := n.Child("object"); object != nil {
		return e.dottedName(object) + "." + e.lastName(n)
	}
	return e.lastName(n)
}

// receiver never returns None for an object that is there, since None means an unqualified member.
func (e *emitter) receiver(object *node) program.Ref {
	value := e.expression(object)
	if value == program.None && object != nil {
		return e.op(program.Combine, "", program.None, object)
	}
	return value
}

func (e *emitter) call(n *node) program.Ref {
	object, name := n.Child("object"), n.Child("name")
	if name == nil {
		return program.None
	}
	if object.Is("this") || isDottedName(object) && isUsuallyImported(e.lastName(object)) {
		object = nil
	}
	if e.text(name) == "fail" && e.guard != program.None {
		e.statementsOf(n.Child("arguments"))
		return e.op(program.Call, "fail", program.None, name, e.guard) // The condition is what is asserted.
	}
	return e.withArguments(program.Call, e.text(name), e.receiver(object), name, n)
}

func (e *emitter) statementsOf(n *node) {
	for child := range n.Parts {
		e.statement(child)
	}
}

// withArguments emits a call or construction. An anonymous class's body becomes a last operand.
func (e *emitter) withArguments(kind program.OpKind, name string, target program.Ref, at, n *node) program.Ref {
	base := len(e.stack)
	for argument := range n.Child("arguments").Parts {
		var value program.Ref
		if argument.Is("lambda_expression") || argument.Is("method_reference") {
			value = e.lambda(argument, target)
		} else {
			value = e.expression(argument)
		}
		e.stack = append(e.stack, value)
	}
	result := e.opFromStack(kind, name, target, at, base)
	if members := n.First("class_body"); members != nil {
		result = e.op(program.Local, name, result, at, e.lambda(members, program.None))
	}
	return result
}

func (e *emitter) combine(operator string, n *node) program.Ref {
	base := len(e.stack)
	for operand := range n.Parts {
		if value := e.expression(operand); value != program.None {
			e.stack = append(e.stack, value)
		}
	}
	return e.opFromStack(program.Combine, operator, program.None, n, base)
}

func (e *emitter) opFromStack(kind program.OpKind, name string, target program.Ref, at *node, base int) program.Ref {
	result := e.op(kind, name, target, at, e.stack[base:]...)
	e.stack = e.stack[:base]
	return result
}

func (e *emitter) assignment(n *node) program.Ref {
	target := n.Operand()
	value := e.expression(n.Child("right"))
	if operator(n) != "=" {
		value = e.op(program.Combine, "+=", program.None, n, e.expression(target), value)
	}
	switch {
	case target.Is(kindLocal) && e.flags&(program.Guarded|program.InLoop) != 0:
		return e.setLocal(target, value, e.values[target.Tag])
	case target.Is(kindLocal):
		return e.setLocal(target, value, program.None)
	case target.Is("array_access"):
		e.op(program.Call, "set", e.receiver(target.Child("array")), n, e.expression(target.Child("index")), value)
	default:
		if field := e.expression(target); field != program.None && e.ops[field].Kind == program.Read {
			e.ops[field].Flags |= program.Assigned
			e.op(program.Write, "", field, n, value)
		}
	}
	return value
}

// lambda emits a lambda, method reference or class body in place. Its
// parameters are taken to be the elements of source, as in forEach and map.
func (e *emitter) lambda(n *node, source program.Ref) program.Ref {
	outer := *e
	var results []program.Ref
	first := program.Ref(len(e.ops))
	e.flags, e.guard, e.results = e.flags&^program.Retried|program.Deferred, program.None, &results
	element := program.None
	if source != program.None {
		element = e.op(program.Element, "lambda", source, n)
	}
	switch n.Kind {
	case "class_body":
		e.statementsOf(n)
	case "method_reference":
		results = append(results, e.reference(n, element))
	default:
		n.Child("parameters").Walk(func(parameter *node) bool {
			e.setLocal(parameter, element, program.None)
			return true
		})
		value := e.statement(n.Child("body"))
		results = append(results, value)
	}
	e.flags, e.guard, e.results = outer.flags, outer.guard, outer.results
	return e.op(program.Lambda, "", first, n, results...)
}

func (e *emitter) reference(n *node, argument program.Ref) program.Ref {
	holder, name := &n.Children[0], e.text(lastChild(n))
	if name == program.Constructor {
		return e.op(program.New, e.typeName(holder), program.None, n)
	}
	target := program.None
	if !holder.Is("this") {
		target = e.receiver(holder)
	}
	if argument == program.None || program.LooksLikeClass(e.lastName(holder)) {
		return e.op(program.Call, name, target, n)
	}
	return e.op(program.Call, name, target, n, argument)
}
