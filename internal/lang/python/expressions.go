package python

import (
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

const commandLine = "sys.argv"

func (c *converter) expressions(nodes []*syntax.Node) []*node {
	converted := make([]*node, len(nodes))
	for i, n := range nodes {
		converted[i] = c.expression(n)
	}
	return converted
}

func (c *converter) expression(n *syntax.Node) *node {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case "identifier":
		return c.identifier(n)
	case "attribute":
		return c.attribute(n)
	case "call":
		return c.call(n)
	case "string", "concatenated_string":
		return c.joinedText(n)
	case "integer", "float", "true", "false":
		return c.Number(c.text(n), n)
	case "none":
		return c.Node(neutral.Null, "", n)
	case "assignment":
		return c.assignment(n)
	case "augmented_assignment":
		return c.augmentedAssignment(n)
	case "named_expression":
		return c.assignTo(n.Child("name"), nil, c.expression(n.Child("value")), n)
	case "parenthesized_expression", "list_splat", "dictionary_splat":
		return c.expression(n.Operand())
	case "lambda":
		return c.function(n.Child("parameters"), n.Child("body"), n)
	case "await":
		return c.await(n)
	case "yield":
		return c.yield(n)
	case "list", "tuple", "expression_list", "set", "dictionary":
		return c.collection(n)
	case "list_comprehension", "generator_expression", "set_comprehension", "dictionary_comprehension":
		return c.comprehension(n)
	}
	return c.operation(n)
}

func (c *converter) operation(n *syntax.Node) *node {
	switch n.Kind {
	case "subscript":
		if index := n.Child("subscript"); index.Is("slice") {
			return c.libraryCall("", "slice", n, c.expression(n.Child("value"))) // A copy, with the order of the whole.
		}
		return c.Call("__getitem__", n, c.expression(n.Child("value")), c.expression(n.Child("subscript")))
	case "not_operator":
		return c.operator(ir.Not, n, c.condition(n.Child("argument")))
	case "boolean_operator":
		return c.boolean(n)
	case "binary_operator":
		return c.binary(n)
	case "comparison_operator":
		return c.comparisons(n, c.comparison)
	case "conditional_expression":
		if three := parts(n); len(three) == 3 {
			return c.Node(neutral.If, "", n, c.condition(three[1]), c.expression(three[0]), c.expression(three[2]))
		}
	case "unary_operator":
		if operand := n.Child("argument"); operand.Is("integer") || operand.Is("float") {
			return c.Number(c.text(n.Child("operator"))+c.text(operand), n)
		}
	}
	return c.operator("", n, c.expressions(parts(n))...)
}

func (c *converter) identifier(n *syntax.Node) *node {
	name := c.text(n)
	switch s := c.scopeOf(name); {
	case c.aliases[name] != "":
		name = c.aliases[name]
	case s != nil && s.receiver == name:
		return c.Node(neutral.This, "", n)
	case c.scope == nil && c.class.outer != nil && c.class.attributes[name]:
		return c.own(name, n)
	case name == "__file__": // Paths that begin with it are as fixed as literal ones.
		return c.Text("${__file__}", n)
	}
	return c.name(name, n)
}

func (c *converter) attribute(n *syntax.Node) *node {
	object, name := n.Child("object"), c.text(n.Child("attribute"))
	switch {
	case name == "__class__" && c.isReceiver(object):
		return c.name(c.class.Name, n)
	case name == "argv" && c.qualified(n) == commandLine:
		return c.libraryCall("sys", "__getattr__", n, c.Text(name, n))
	case name == "parent" && strings.Contains(c.text(object), "__file__"):
		return c.expression(object)
	case name == "st_mtime" || name == "st_ctime" || name == "st_mtime_ns":
		return c.Call(name, n, c.expression(object))
	}
	return c.Node(neutral.Member, name, n, c.expression(object))
}

func (c *converter) isReceiver(n *syntax.Node) bool {
	s := c.scopeOf(c.text(n))
	return s != nil && s.receiver == c.text(n)
}

// await of a call only runs it, as far as the order of events goes. That of anything else waits for work that was started before.
func (c *converter) await(n *syntax.Node) *node {
	if operand := unparenthesised(n.Operand()); operand.Is("call") && !takesCoroutine[c.lastName(operand.Child("function"))] {
		return c.expression(operand)
	}
	return c.Node(neutral.Await, "", n, c.expression(n.Operand()))
}

func (c *converter) yield(n *syntax.Node) *node {
	if c.scope != nil && c.scope.fixture != "" {
		return c.Node(neutral.Block, yielded, n, c.provide(n.Operand(), n))
	}
	given := c.perhaps(n, c.Node(neutral.Return, "", n, c.expression(n.Operand())))
	if c.scope != nil && c.scope.isManager {
		return c.Node(neutral.Block, yielded, n, given)
	}
	return given
}

// joinedText converts adjacent strings, and the fields of f-strings, into one literal or a sum.
func (c *converter) joinedText(n *syntax.Node) *node {
	pieces := n.Children
	if n.Is("concatenated_string") {
		pieces = nil
		for part := range n.Parts {
			pieces = append(pieces, part.Children...)
		}
	}
	var terms []*node
	var text strings.Builder
	for i := range pieces {
		switch piece := &pieces[i]; piece.Kind {
		case "string_content":
			if len(pieces) == 3 {
				return c.Text(c.text(piece), n)
			}
			text.WriteString(c.text(piece))
		case "interpolation":
			terms = append(terms, c.Text(text.String(), n), c.expression(piece.Child("expression")))
			text.Reset()
		}
	}
	if text.Len() > 0 || len(terms) == 0 {
		terms = append(terms, c.Text(text.String(), n))
	}
	for len(terms) > 1 && len(terms) <= maxJoinedTerms {
		terms[1] = c.operator(ir.Plus, n, terms[0], terms[1])
		terms = terms[1:]
	}
	if len(terms) > 1 {
		return c.operator(ir.Plus, n, terms...)
	}
	return terms[0]
}

// maxJoinedTerms bounds the depth of the sum that one string becomes. Paths and addresses, which need sums of two, have far fewer.
const maxJoinedTerms = 16

func (c *converter) boolean(n *syntax.Node) *node {
	left, right := c.condition(n.Child("left")), c.expression(n.Child("right"))
	switch {
	case c.text(n.Child("operator")) == "and":
		return c.operator(ir.And, n, left, right)
	case n.Field == "condition" || n.Child("left").Is("comparison_operator"):
		return c.operator(ir.Or, n, left, right)
	}
	return c.operator(ir.Choice, n, left, right) // As in: given or default.
}

var setOperators = map[string]string{"|": "union", "&": "intersection", "-": "difference", "^": "symmetric_difference"}

func (c *converter) binary(n *syntax.Node) *node {
	left, right := c.expression(n.Child("left")), c.expression(n.Child("right"))
	isSet := func(side *node) bool { return side.Is(neutral.New) && side.Name == "set" }
	switch operator := c.text(n.Child("operator")); {
	case operator == "%" && left.Is(neutral.Text):
		return c.Call("format", n, left, right)
	case operator == "/" && right.Is(neutral.Text):
		return c.Call("joinpath", n, left, right)
	case setOperators[operator] != "" && (isSet(left) || isSet(right)):
		return c.Node(neutral.New, "set", n, c.operator(operator, n, left, right))
	default:
		return c.operator(operator, n, left, right)
	}
}

// comparisons converts each link of a chain such as low < x <= high.
func (c *converter) comparisons(n *syntax.Node, link func(operator string, left, right *node, at *syntax.Node) *node) *node {
	var all, left *node
	var operator string
	for i := range n.Children {
		child := &n.Children[i]
		if !child.Named {
			operator = child.Kind
			continue
		}
		right := c.expression(child)
		if left == nil {
			left = right
			continue
		}
		var next *node
		if i < len(n.Children)-1 {
			held := c.temporary()
			all, right, next = c.block(n, all, c.Declare(held, "", child, right)), c.name(held, child), c.name(held, child)
		}
		if one := link(operator, left, right, n); all == nil {
			all = one
		} else {
			all = c.block(n, all, one)
		}
		left = next
	}
	return all
}

func (c *converter) comparison(operator string, left, right *node, at *syntax.Node) *node {
	switch operator {
	case "in":
		return c.Call("__contains__", at, right, left)
	case "not in":
		return c.operator(ir.Not, at, c.Call("__contains__", at, right, left))
	case "is":
		operator = ir.Equal
	case "is not":
		operator = "!="
	}
	if left.Is(neutral.Text) && right.Is(neutral.Text) && (operator == ir.Equal || operator == "!=") && (left.Name == right.Name) != (operator == ir.Equal) {
		return c.Number(ir.False, at)
	}
	return c.operator(operator, at, left, right)
}

func (c *converter) collection(n *syntax.Node) *node {
	entries := parts(n)
	switch {
	case n.Is("dictionary"):
		var values []*node
		for _, entry := range entries {
			if entry.Is("pair") {
				values = append(values, c.expression(entry.Child("key")), c.expression(entry.Child("value")))
			} else {
				values = append(values, c.expression(entry))
			}
		}
		return c.Node(neutral.New, "dict", n, values...)
	case n.Is("set"):
		return c.set(entries, n)
	case len(entries) == 0:
		return c.Node(neutral.New, "list", n)
	}
	return c.operator(ir.List, n, c.expressions(entries)...)
}

// set leaves out of the hash tables those with no order to vary: numbers hash alike in every run.
func (c *converter) set(entries []*syntax.Node, at *syntax.Node) *node {
	isSingle := len(entries) == 1 && !entries[0].Is("list_splat")
	if isSingle || !slices.ContainsFunc(entries, func(entry *syntax.Node) bool { return !entry.Is("integer") && !entry.Is("float") }) {
		return c.Node(neutral.New, "dict", at, c.expressions(entries)...)
	}
	return c.Node(neutral.New, "set", at, c.operator(ir.List, at, c.expressions(entries)...))
}

// comprehension spells out the loops that fill a new collection.
func (c *converter) comprehension(n *syntax.Node) *node {
	result, hidden := c.temporary(), map[string]string{}
	outermost := c.block(n, c.Declare(result, "", n, nil), nil, c.name(result, n))
	body := &outermost.Kids[1]
	for clause := range n.Parts {
		var step *node
		switch clause.Kind {
		case "for_in_clause":
			source := c.expression(clause.Child("right"))
			step = c.Node(neutral.Each, "", clause, append([]*node{source, nil}, c.targets(clause.Child("left"), hidden)...)...)
		case "if_clause":
			step = c.Node(neutral.If, "", clause, c.condition(clause.Operand()), nil)
		default:
			continue
		}
		*body, body = step, &step.Kids[1]
	}
	class, entry := "list", n.Child("body")
	switch n.Kind {
	case "set_comprehension":
		class, *body = "set", c.Call("add", n, c.name(result, n), c.expression(entry))
	case "dictionary_comprehension":
		class, *body = "dict", c.Call("__setitem__", n, c.name(result, n), c.expression(entry.Child("key")), c.expression(entry.Child("value")))
	default:
		*body = c.Call("append", n, c.name(result, n), c.expression(entry))
	}
	outermost.Kids[0].Kids[0] = c.Node(neutral.New, class, n)
	maps.Copy(c.aliases, hidden)
	return outermost
}
