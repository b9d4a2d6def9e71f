package script

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// Operators that only gather values, and have none of a sequence's order.
const (
	objectOperator = "{:}"
	markupOperator = "<>"
)

func (c *converter) expression(n *syntax.Node) *neutral.Node {
	if n = bare(n); n == nil {
		return nil
	}
	switch n.Kind {
	case "identifier", "shorthand_property_identifier":
		return c.name(n)
	case "call_expression":
		return c.call(n)
	case "member_expression", "subscript_expression":
		return c.member(n)
	case "arrow_function", "function_expression", "generator_function", "method_definition", "function_declaration", "generator_function_declaration":
		return c.lambda(n)
	case "await_expression":
		return c.await(n)
	case "new_expression":
		return c.construction(n)
	case "assignment_expression", "augmented_assignment_expression", "update_expression":
		return c.assignment(n)
	case "binary_expression":
		return c.binary(n)
	case "unary_expression":
		return c.unary(n)
	case "ternary_expression":
		return c.Node(neutral.If, "", n, c.expression(n.Child("condition")), c.expression(n.Child("consequence")), c.expression(n.Child("alternative")))
	case "sequence_expression":
		return c.Node(neutral.Block, "", n, c.expressions(partsOf(n))...)
	case "spread_element", "yield_expression", "jsx_expression", "template_substitution", "computed_property_name":
		return c.expression(n.Operand())
	case "jsx_element", "jsx_self_closing_element":
		return c.markup(n)
	}
	return c.literal(n)
}

// await is a wait only for a promise that was made by hand or kept in a variable. Most others are just a call's way to return.
func (c *converter) await(n *syntax.Node) *neutral.Node {
	operand := bare(n.Operand())
	c.awaited = operand
	promise := c.expression(operand)
	if promise != nil && promise.Kind != neutral.Call && !operand.Is("call_expression") {
		promise = c.Node(neutral.Block, "", n, c.library(timers, "settle", n), promise)
	}
	return c.Node(neutral.Await, "", n, promise)
}

func (c *converter) expressions(nodes []*syntax.Node) []*neutral.Node {
	converted := make([]*neutral.Node, len(nodes))
	for i, n := range nodes {
		converted[i] = c.expression(n)
	}
	return converted
}

func (c *converter) literal(n *syntax.Node) *neutral.Node {
	switch n.Kind {
	case "string":
		return c.Text(c.content(n), n)
	case "template_string":
		return c.template(n)
	case "regex":
		return c.Text(c.text(n), n)
	case "jsx_text":
		if words := strings.Fields(c.text(n)); len(words) > 0 {
			return c.Text(strings.Join(words, " "), n)
		}
	case "number", "true", "false":
		return c.Number(c.text(n), n)
	case "null", "undefined":
		return c.Node(neutral.Null, "", n)
	case "this":
		if !c.hasThis {
			return c.Node(neutral.Operator, objectOperator, n)
		}
		return c.Node(neutral.This, "", n)
	case "super":
		return c.Node(neutral.Super, "", n)
	case "array":
		return c.Node(neutral.Operator, ir.List, n, c.expressions(partsOf(n))...)
	case "object":
		return c.object(n, c.expression)
	}
	return nil
}

// object converts an object literal, and each of its values with convert.
func (c *converter) object(n *syntax.Node, convert func(*syntax.Node) *neutral.Node) *neutral.Node {
	var entries []*neutral.Node
	for entry := range n.Parts {
		value := convert(valueOf(entry))
		if key := c.keyOf(entry); key != "" {
			value = c.Node(neutral.Labelled, key, entry, value)
		}
		entries = append(entries, value)
	}
	if len(entries) == 0 {
		return c.Node(neutral.New, "Object", n)
	}
	return c.Node(neutral.Operator, objectOperator, n, entries...)
}

func (c *converter) template(n *syntax.Node) (joined *neutral.Node) {
	start := n.Start + 1
	add := func(part *neutral.Node) {
		if joined != nil {
			part = c.Node(neutral.Operator, ir.Plus, n, joined, part)
		}
		joined = part
	}
	addText := func(end int32) {
		if start < end || joined == nil {
			add(c.Text(c.tree.Source[min(start, end):end], n))
		}
	}
	for part := range n.Parts {
		if part.Is("template_substitution") {
			addText(part.Start)
			add(c.expression(part))
			start = part.End
		}
	}
	addText(max(n.End-1, n.Start))
	return joined
}

var operators = map[string]string{"===": ir.Equal, "!==": "!=", "??": ir.Choice}

func (c *converter) binary(n *syntax.Node) *neutral.Node {
	operator := c.text(n.Child("operator"))
	if usual, ok := operators[operator]; ok {
		operator = usual
	}
	left, right := c.expression(n.Child("left")), c.expression(n.Child("right"))
	if operator == "in" && right != nil {
		return c.Call("has", n, right, left)
	}
	return c.Node(neutral.Operator, operator, n, left, right)
}

func (c *converter) unary(n *syntax.Node) *neutral.Node {
	operator, operand := c.text(n.Child("operator")), bare(n.Child("argument"))
	switch {
	case operator == "-" && operand.Is("number"):
		return c.Number("-"+c.text(operand), n)
	case operator == "delete" && operand.Child("object") != nil:
		if table := c.settingsTable(operand); table != "" {
			return c.library(table, "delete", n, c.key(operand))
		}
		return c.Call("delete", n, c.expression(operand.Child("object")), c.key(operand))
	case operator == "void" && operand.Is("call_expression"): // Its promise is dropped on purpose.
		return c.Call("void", n, c.expression(operand))
	case operator == "+":
		return c.expression(operand)
	}
	return c.Node(neutral.Operator, operator, n, c.expression(operand))
}

// split returns the two parts of a.b or a["b"]. The name is "" for any other expression.
func (c *converter) split(n *syntax.Node) (object *syntax.Node, name string) {
	switch index := n.Child("index"); {
	case n.Is("member_expression"):
		return bare(n.Child("object")), c.text(n.Child("property"))
	case index.Is("string"):
		return bare(n.Child("object")), c.content(index)
	}
	return bare(n.Child("object")), ""
}

// key converts what a member or subscript expression looks up.
func (c *converter) key(n *syntax.Node) *neutral.Node {
	if _, name := c.split(n); name != "" {
		return c.Text(name, n)
	}
	return c.expression(n.Child("index"))
}

func (c *converter) member(n *syntax.Node) *neutral.Node {
	if assertion := c.fluentAssertion(n); assertion != nil {
		return assertion
	}
	switch object, name := c.split(n); {
	case c.settingsTable(n) != "":
		return c.library(c.settingsTable(n), "get", n, c.key(n))
	case name == "mtime" || name == "mtimeMs" || name == "ctimeMs":
		return c.library("files", "mtime", n, c.expression(object))
	case (name == "length" || name == "size") && !object.Is("this"): // They depend on all entries.
		return c.Call(name, n, c.expression(object))
	}
	return c.place(n)
}

// place converts a name, member or subscript as something that can be assigned.
func (c *converter) place(n *syntax.Node) *neutral.Node {
	object, name := c.split(n)
	switch {
	case isName(n):
		return c.name(n)
	case object == nil:
		return nil
	case name == "":
		return c.Node(neutral.Operator, ir.Index, n, c.expression(object), c.expression(n.Child("index")))
	}
	return c.Node(neutral.Member, name, n, c.receiver(object))
}

// receiver converts an object whose member is used.
func (c *converter) receiver(object *syntax.Node) *neutral.Node {
	if c.isGlobalObject(object) || c.isExports(object) {
		return c.Node(neutral.Namespace, "", object)
	}
	if converted := c.expression(object); converted != nil {
		return converted
	}
	return c.Node(neutral.Null, "", object)
}

func (c *converter) assignment(n *syntax.Node) *neutral.Node {
	target, operator := bare(n.Child("left")), strings.TrimSuffix(c.text(n.Child("operator")), "=")
	var value *neutral.Node
	if n.Is("update_expression") {
		target, operator, value = bare(n.Child("argument")), ir.Plus, c.Number("1", n)
	} else {
		value = c.expression(n.Child("right"))
	}
	switch reads, resets := c.callbacksUse(n.Child("right"), target); {
	case resets: // It is set only until a callback has run.
		return value
	case reads && operator == "" && isName(target): // They run when it has its new value.
		first := c.Node(neutral.Assign, "", n, c.name(target), c.Node(neutral.New, "Object", n))
		return c.Node(neutral.Block, "", n, first, c.set(target, value, n))
	case operator == "??" || operator == ir.Or:
		missing := c.Node(neutral.Operator, ir.Not, n, c.plainPlace(target))
		return c.Node(neutral.Block, "", n, c.Node(neutral.If, "", n, missing, c.set(target, value, n)), c.plainPlace(target))
	case operator != "" && c.plainPlace(target) != nil:
		return c.Node(neutral.Assign, operator, n, c.place(target), value)
	}
	var statements []*neutral.Node
	keep := func(statement *neutral.Node) { statements = append(statements, statement) }
	c.unpack(target, value, keep, func(target *syntax.Node, value *neutral.Node) { keep(c.set(target, value, n)) })
	if len(statements) == 1 {
		return statements[0]
	}
	return c.Node(neutral.Block, "", n, statements...)
}

// callbacksUse reports whether the functions within a value read, and whether they assign, the shared variable that is set to it.
func (c *converter) callbacksUse(value, target *syntax.Node) (reads, resets bool) {
	written := c.text(target)
	if value == nil || isName(target) && c.visible[written] != nil || c.plainPlace(target) == nil || !strings.Contains(c.text(value), written) {
		return false, false
	}
	value.Walk(func(function *syntax.Node) bool {
		if !isFunction(function) {
			return true
		}
		function.Walk(func(n *syntax.Node) bool {
			reads = reads || n.Kind == "identifier" && c.text(n) == written
			resets = resets || n.Kind == "assignment_expression" && c.text(n.Child("left")) == written
			return true
		})
		return false
	})
	return reads, resets && (!isFunction(bare(value)) || !isName(target))
}

// plainPlace converts a target that is made of names alone, and so can be evaluated twice. It returns nil for any other.
func (c *converter) plainPlace(target *syntax.Node) *neutral.Node {
	for n := target; !isName(n) && !n.Is("this"); n = bare(n.Child("object")) {
		if index := n.Child("index"); n.Child("object") == nil || index != nil && len(index.Children) > 0 && !index.Is("string") {
			return nil
		}
	}
	return c.place(target)
}

func (c *converter) set(target *syntax.Node, value *neutral.Node, at *syntax.Node) *neutral.Node {
	if replaced := c.setShared(target, value, at); replaced != nil {
		return replaced
	}
	if object, name := c.split(target); name == "length" && value.Is(neutral.Number) && value.Name == "0" {
		return c.Call("clear", at, c.receiver(object))
	}
	return c.Node(neutral.Assign, "", at, c.place(target), value)
}

func (c *converter) construction(n *syntax.Node) *neutral.Node {
	class, arguments := bare(n.Child("constructor")), partsOf(n.Child("arguments"))
	typeName := c.className(class)
	if length := c.sleepIn(n); length != nil {
		return c.pause(n, length)
	}
	if name := c.libraryName(class); strings.HasPrefix(typeName, "Intl.") && c.namesFormat(name, arguments) {
		return c.library(formats, name, n, c.expressions(arguments)...)
	}
	if typeName == "" {
		return c.Call(ir.Constructor, n, c.receiver(class), c.expressions(arguments)...)
	}
	return c.Node(neutral.New, typeName, n, c.arguments(ir.SimpleName(typeName), arguments)...)
}

// className spells an expression that names a class, or returns "" if it is a local or is computed.
func (c *converter) className(n *syntax.Node) string {
	object, name := c.split(n)
	switch from, isImported := c.originOf(n); {
	case isImported && from.member == "" && !isBuiltIn(from.specifier): // A CommonJS module that is one class.
		return ir.Imported(from.specifier) + "." + defaultExport
	case isImported:
		return strings.TrimSuffix(ir.Imported(from.specifier)+"."+from.member, ".")
	case isName(n) && c.visible[c.text(n)] == nil:
		return c.text(n)
	case name != "" && c.isGlobalObject(object):
		return name
	case name != "":
		if holder := c.className(object); holder != "" {
			return holder + "." + name
		}
	}
	return ""
}

// markup converts JSX. A component is called with its attributes and children, as rendering it would.
func (c *converter) markup(n *syntax.Node) *neutral.Node {
	tag := n
	if n.Is("jsx_element") {
		tag = n.Child("open_tag")
	}
	var parts []*neutral.Node
	for attribute := range tag.Parts {
		if halves := partsOf(attribute); attribute.Is("jsx_attribute") {
			parts = append(parts, c.Node(neutral.Labelled, c.text(nth(halves, 0)), attribute, c.expression(nth(halves, 1))))
		} else if attribute.Field == "attribute" {
			parts = append(parts, c.expression(attribute))
		}
	}
	for child := range n.Parts {
		if n != tag && child.Field == "" {
			parts = append(parts, c.expression(child))
		}
	}
	inputs, name := c.Node(neutral.Operator, markupOperator, n, parts...), tag.Child("name")
	if name.Is("member_expression") || ir.IsCapitalized(c.text(name)) {
		return c.callOf(name, tag, inputs)
	}
	return inputs
}
