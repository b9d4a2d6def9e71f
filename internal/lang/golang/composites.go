package golang

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// entry is one element of a composite literal. Its key may be nil.
type entry struct{ at, key, value *syntax.Node }

func entriesOf(literal *syntax.Node) (entries []entry) {
	for part := range literal.Parts {
		if sides := partsOf(part); part.Is("keyed_element") {
			entries = append(entries, entry{part, element(sides, 0).Operand(), element(sides, 1).Operand()})
		} else {
			entries = append(entries, entry{part, nil, part.Operand()})
		}
	}
	return entries
}

// elementValue converts an element, which may leave out its type.
func (u *unit) elementValue(n, t *syntax.Node) *neutral.Node {
	if n.Is("literal_value") {
		return u.composite(t, n, n)
	}
	return u.expression(n)
}

func (u *unit) composite(t, literal, at *syntax.Node) *neutral.Node {
	entries, definition, elementType := entriesOf(literal), u.definition(t), u.elementType(t)
	switch {
	case len(entries) == 0:
		return u.Node(neutral.New, u.typeName(t), at)
	case elementType == nil:
		return u.structValue(t, entries, at)
	case u.isTable(elementType, entries):
		return u.table(elementType, entries, at)
	}
	values := make([]*neutral.Node, len(entries))
	for i, e := range entries {
		if values[i] = u.elementValue(e.value, elementType); definition.Is("map_type") {
			values[i] = u.Node(neutral.Operator, ":", e.at, u.elementValue(e.key, definition.Child("key")), values[i])
		}
	}
	switch list := u.Node(neutral.Operator, ir.List, at, values...); {
	case !definition.Is("map_type"):
		return list
	case len(values) == 1: // Adding it tells the analysis that there is just one, and so no order.
		return u.Call(setsEntry, at, u.Node(neutral.New, u.typeName(t), at), values[0].Kids...)
	default:
		return u.Node(neutral.New, u.typeName(t), at, list)
	}
}

// fieldOf returns the name of the field that the i-th entry of a struct's literal sets, or "".
func (u *unit) fieldOf(e entry, i int, inOrder []string) string {
	if e.key == nil && i < len(inOrder) {
		return inOrder[i]
	}
	if e.key.Is("identifier") {
		return u.text(e.key)
	}
	return ""
}

// structValue also takes the literal of a type from another file, which may be anything.
func (u *unit) structValue(t *syntax.Node, entries []entry, at *syntax.Node) *neutral.Node {
	var inOrder []string
	if entries[0].key == nil {
		inOrder = u.fieldNames(u.definition(t))
	}
	values := make([]*neutral.Node, len(entries))
	for i, e := range entries {
		values[i] = u.elementValue(e.value, nil)
		if name := u.fieldOf(e, i, inOrder); name != "" {
			values[i] = u.Node(neutral.Labelled, name, e.at, values[i])
		}
	}
	if len(values) > maxValueFields && !u.File.TestCode && values[0].Is(neutral.Labelled) {
		return u.fieldByField(t, values, at)
	}
	return u.Node(neutral.New, u.typeName(t), at, values...)
}

// maxValueFields is a judgement: a struct with more is seldom compared whole.
const maxValueFields = 5

// fieldByField makes an object that takes on nothing from its fields. A server that notes when it was started is not a time.
func (u *unit) fieldByField(t *syntax.Node, fields []*neutral.Node, at *syntax.Node) *neutral.Node {
	const made = "#made"
	statements := []*neutral.Node{u.Declare(made, "", at, u.Node(neutral.New, u.typeName(t), at))}
	for _, field := range fields {
		if field.Is(neutral.Labelled) {
			field = u.Beside(neutral.Assign, "", field, u.Beside(neutral.Member, field.Name, field, u.Beside(neutral.Name, made, field)), field.Kid(0))
		}
		statements = append(statements, field)
	}
	return u.Node(neutral.Block, "", at, append(statements, u.Node(neutral.Name, made, at))...)
}

// isTable recognises the cases of a test: rows of a struct type that is declared for them.
func (u *unit) isTable(row *syntax.Node, entries []entry) bool {
	isOwn := bare(row).Is("struct_type") || u.localTypes[u.text(bare(row))] != nil
	return u.File.TestCode && isOwn && len(entries) > 1 && entries[0].value.Is("literal_value") && len(u.fieldNames(u.definition(row))) > 0
}

// table makes one row of all, each of whose fields may have any value of its column. The analysis keeps one value for each field.
func (u *unit) table(row *syntax.Node, entries []entry, at *syntax.Node) *neutral.Node {
	names, columns := u.fieldNames(u.definition(row)), map[string][]*neutral.Node{}
	for _, e := range entries {
		literal := e.value
		if !literal.Is("literal_value") {
			literal = literal.Child("body")
		}
		for i, cell := range entriesOf(literal) {
			name := u.fieldOf(cell, i, names)
			columns[name] = append(columns[name], u.expression(cell.value))
		}
	}
	var fields []*neutral.Node
	for _, name := range names {
		if cells := columns[name]; cells != nil {
			fields = append(fields, u.Node(neutral.Labelled, name, at, u.Node(neutral.Operator, ir.Choice, at, cells...)))
			delete(columns, name)
		}
	}
	return u.Node(neutral.Operator, ir.List, at, u.Node(neutral.New, u.typeName(row), at, fields...))
}
