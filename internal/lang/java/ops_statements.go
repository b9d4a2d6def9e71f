package java

import (
	"cmp"
	"math"
	"slices"

	"neuroflake/internal/analysis/ir"
)

// emitter turns a simplified method into operations.
type emitter struct {
	*body
	values  []ir.Ref // The current value of each local.
	flags   ir.Flags
	guard   ir.Ref    // The condition of the innermost if.
	results *[]ir.Ref // Where a return goes inside a lambda.
	stack   []ir.Ref  // Operands of operations not yet emitted.
}

func (b *body) emitOps(method *ir.Method, parameters, block *node) {
	e := &emitter{body: b, values: slices.Repeat([]ir.Ref{ir.None}, len(b.locals)), guard: ir.None}
	b.ops, b.operands = b.ops[:0], b.operands[:0]
	for parameter := range parameters.Parts {
		if name := parameterName(parameter); name != nil {
			e.values[name.Tag] = e.op(ir.Parameter, e.locals[name.Tag].typeName, ir.None, name)
		}
	}
	e.statement(block)
	method.Ops, method.Operands = slices.Clone(b.ops), slices.Clone(b.operands)
}

func parameterName(parameter *node) (name *node) {
	parameter.Walk(func(n *node) bool {
		if n.Kind == kindLocal {
			name = n
		}
		return true
	})
	return name
}

func (e *emitter) op(kind ir.OpKind, name string, target ir.Ref, at *node, operands ...ir.Ref) ir.Ref {
	operands = operands[:min(len(operands), math.MaxUint16)]
	e.ops = append(e.ops, placed(ir.Op{Kind: kind, Name: e.symbol(name), Target: target, Flags: e.flags,
		FirstArg: uint32(len(e.operands)), NumOperands: uint16(len(operands))}, at))
	e.operands = append(e.operands, operands...)
	return ir.Ref(len(e.ops) - 1)
}

// placed returns op with the place of a node. One that the canonical form made up stands where its parts do.
func placed(op ir.Op, at *node) ir.Op {
	op.Line, op.EndLine, op.Start, op.End = at.Line, at.EndLine, at.Start, at.End
	if at.End == 0 && len(at.Children) > 0 {
		op.Start, op.End = at.Children[0].Start, lastChild(at).End
	}
	return op
}

// under runs a statement or expression with further flags.
func (e *emitter) under(flags ir.Flags, n *node) ir.Ref {
	outer := e.flags
	e.flags |= flags
	value := e.statement(n)
	e.flags = outer
	return value
}

// statement emits any node, and returns its value if it is an expression.
func (e *emitter) statement(n *node) ir.Ref {
	if n == nil {
		return ir.None
	}
	switch n.Kind {
	case kindDeclare, "variable_declarator", "resource":
		e.setLocal(n.Child("name"), e.statement(n.Child("value")), ir.None)
	case "if_statement":
		outer := e.guard
		e.guard = e.condition(n.Child("condition"))
		e.under(ir.Guarded, n.Child("consequence"))
		e.under(ir.Guarded, n.Child("alternative"))
		e.guard = outer
	case "while_statement", "do_statement", "for_statement":
		e.loop(n)
	case "enhanced_for_statement":
		e.setLocal(n.Child("name"), e.op(ir.Element, "", e.expression(n.Child("value")), header(n)), ir.None)
		e.under(ir.InLoop, n.Child("body"))
	case "catch_clause":
		e.setLocal(parameterName(n.First("catch_formal_parameter")), ir.None, ir.None)
		e.under(ir.Guarded, n.Child("body"))
	case "throw_statement":
		e.expression(n.Operand())
		e.op(ir.Combine, ir.Throw, ir.None, n)
	case "try_with_resources_statement":
		e.tryWithResources(n)
	case "switch_expression":
		e.condition(n.Child("condition"))
		e.statement(n.Child("body"))
	case "finally_clause":
		e.under(ir.Cleanup, n.First("block"))
	case "switch_block":
		for group := range n.Parts {
			e.under(ir.Guarded, group)
		}
	case "synchronized_statement":
		e.op(ir.Call, "synchronized", ir.None, header(n), e.expression(n.Operand()))
		e.statement(n.Child("body"))
	case "assert_statement":
		e.op(ir.Call, "assertTrue", ir.None, n, e.expression(n.Operand()))
	case "return_statement":
		if value := e.expression(n.Operand()); e.results != nil {
			*e.results = append(*e.results, value)
		} else if value != ir.None {
			e.op(ir.Return, "", value, n)
		} else if e.flags&ir.Guarded != 0 {
			e.op(ir.Combine, ir.Leave, ir.None, n)
		}
	case "class_body":
		e.lambda(n, ir.None)
	case "formal_parameter":
		e.setLocal(n.Child("name"), ir.None, ir.None)
	case "modifiers", "switch_label", "throws":
	case "block", "expression_statement", "local_variable_declaration", "field_declaration", "try_statement",
		"resource_specification", "labeled_statement", "yield_statement", "switch_rule",
		"switch_block_statement_group", "formal_parameters", "ERROR":
		for child := range n.Parts {
			e.statement(child)
		}
	case "class_declaration", "record_declaration", "enum_declaration", "interface_declaration", "method_declaration", "constructor_declaration":
		e.statement(n.Child("parameters"))
		e.statement(n.Child("body"))
	default:
		return e.expression(n)
	}
	return ir.None
}

// condition emits an expression that decides what runs next, and returns its value.
func (e *emitter) condition(n *node) ir.Ref {
	value := e.expression(n)
	if value != ir.None {
		e.op(ir.Combine, ir.Branch, ir.None, n, value)
	}
	return value
}

// tryWithResources spells out the calls that close the resources.
func (e *emitter) tryWithResources(n *node) {
	for child := range n.Parts {
		e.statement(child)
	}
	outer := e.flags
	e.flags |= ir.Cleanup
	for resource := range n.First("resource_specification").Parts {
		if value := e.expression(cmp.Or(resource.Child("name"), resource.Operand())); value != ir.None {
			e.op(ir.Call, "close", value, resource)
		}
	}
	e.flags = outer
}

// header returns the place of a statement without its body.
func header(statement *node) *node {
	place := &node{Line: statement.Line, EndLine: statement.EndLine, Start: statement.Start, End: statement.End}
	if parts := statement.Children; len(parts) >= 2 && parts[len(parts)-2].End > 0 {
		place.EndLine, place.End = parts[len(parts)-2].EndLine, parts[len(parts)-2].End
	}
	return place
}

func (e *emitter) setLocal(name *node, value, earlier ir.Ref) ir.Ref {
	if !name.Is(kindLocal) {
		return value
	}
	var operands []ir.Ref
	if earlier != ir.None {
		operands = []ir.Ref{earlier}
	}
	e.values[name.Tag] = e.op(ir.Local, e.locals[name.Tag].typeName, value, name, operands...)
	return e.values[name.Tag]
}

func (e *emitter) loop(n *node) {
	flags := ir.InLoop
	if !e.isCounted(n.Child("condition")) || leavesEarly(n.Child("body"), maxExitDepth) {
		flags |= ir.Retried
	}
	for _, field := range []string{"init", "condition", "body", "update"} {
		for child := range n.Parts {
			if child.Field == field && field == "init" {
				e.statement(child)
			} else if child.Field == field {
				e.under(flags, child)
			}
		}
	}
}

// isCounted recognises the condition of a loop over a range or an iterator.
func (e *emitter) isCounted(condition *node) bool {
	if name := e.lastName(condition); name == "hasNext" || name == "hasMoreElements" {
		return true
	}
	if !condition.Is("binary_expression") || precedence(condition) != relationLevel {
		return false
	}
	left := condition.Child("left")
	return left.Is(kindLocal) || left.Is("update_expression")
}

// maxExitDepth is how deep in a loop's body an exit is looked for: enough for an if within a try.
const maxExitDepth = 7

func leavesEarly(n *node, depth int) bool {
	if n.Is("break_statement") || n.Is("return_statement") {
		return true
	}
	if depth == 0 || n.Is("expression_statement") || n.Is(kindDeclare) || n.Is("switch_expression") {
		return false
	}
	for child := range n.Parts {
		if leavesEarly(child, depth-1) {
			return true
		}
	}
	return false
}
