package golang

import (
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// copies is the operator whose result has what its operand holds, but is another object.
const copies = "copy"

// isCopied recognises a variable that is changed after it has been given a struct of some other variable, as in options := defaults.
// The type of a variable in another file is not known here, but nobody renames a pointer only to write through it.
func (u *unit) isCopied(v *variable, value *syntax.Node) bool {
	if v == nil || !v.hasFieldSet && !v.addressed || v.declaredType.Is("pointer_type") && !isDereference(value) {
		return false
	}
	if name := u.globalName(value); name != "" {
		return !u.pointers[name]
	}
	owner, _ := u.qualified(value)
	return owner != "" || isDereference(value)
}

func isDereference(n *syntax.Node) bool {
	return n.Is("unary_expression") && n.Child("operator").Is("*")
}

// isPointer recognises the declaration of a variable that surely holds one.
func (u *unit) isPointer(spec *syntax.Node) bool {
	value := spec.Child("value").Operand()
	return spec.Child("type").Is("pointer_type") || value.Child("operator").Is("&") || u.globalName(value.Child("function")) == "new"
}

func (u *unit) copyOf(value *neutral.Node, t, at *syntax.Node) *neutral.Node {
	return u.typed(u.Node(neutral.Operator, copies, at, value), t)
}

// changesOwnCopy recognises a parameter or a receiver that is a struct, and whose fields the function sets.
func (v *variable) changesOwnCopy() bool {
	return v != nil && v.hasFieldSet && v.declaredType != nil && !v.declaredType.Is("pointer_type")
}

// ownCopies appends the statements that part such variables from what the caller has passed.
func (u *unit) ownCopies(out []*neutral.Node, function *syntax.Node) []*neutral.Node {
	at := function.Child("parameters")
	if v := element(u.parameterVariables(function.Child("receiver")), 0); v.changesOwnCopy() {
		v.isReceiver = false
		out = append(out, u.Declare(v.name, "", at, u.copyOf(u.Node(neutral.This, "", at), v.declaredType, at)))
	}
	for _, v := range u.parameterVariables(at) {
		if v.changesOwnCopy() && !v.shared {
			out = append(out, u.Node(neutral.Assign, "", at, u.load(v, at), u.copyOf(u.load(v, at), v.declaredType, at)))
		}
	}
	return out
}
