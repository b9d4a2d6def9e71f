package golang

import (
	"strings"

	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// The names that library.csv gives the types which Go spells with brackets and keywords.
const (
	mapType   = "map"
	sliceType = "slice"
	arrayType = "array" // Also a slice that is made at its full length. Goroutines may each fill an entry of it.
	chanType  = "chan"
)

var (
	typeNames = map[string]string{
		"map_type": mapType, "slice_type": sliceType, "array_type": arrayType, "implicit_length_array_type": arrayType,
		"channel_type": chanType, "function_type": "func", "interface_type": "any",
	}
	numberTypes = lang.NameSet("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr byte rune float32 float64")
)

// maxTypeSteps bounds the variables, fields and definitions that a type is followed through.
const maxTypeSteps = 8

// bare strips pointers, parentheses and type arguments, none of which matter to the analysis.
func bare(t *syntax.Node) *syntax.Node {
	for t.Is("pointer_type") || t.Is("parenthesized_type") || t.Is("generic_type") {
		t = t.Operand()
	}
	return t
}

// typeName spells a type for the linker. One that has no name outside a function is known by its fields.
func (u *unit) typeName(t *syntax.Node) string {
	t = bare(t)
	for steps := 0; t.Is("type_identifier") && u.localTypes[u.text(t)] != nil && steps < maxTypeSteps; steps++ {
		t = bare(u.localTypes[u.text(t)])
	}
	switch {
	case t == nil:
		return ""
	case t.Is("type_identifier"), t.Is("identifier"):
		return u.text(t)
	case t.Is("qualified_type"), t.Is("selector_expression"):
		return u.text(t.Operand()) + "." + u.text(&t.Children[len(t.Children)-1])
	case t.Is("struct_type"):
		name := "struct{" + strings.Join(u.fieldNames(t), ",") + "}"
		if u.classes[name] == nil {
			u.declareType(name, t, t)
		}
		return name
	}
	return typeNames[t.Kind]
}

func (u *unit) fieldNames(structType *syntax.Node) (names []string) {
	for field := range structType.First("field_declaration_list").Parts {
		own := withRole(field, "name")
		if embedded := bare(field.Child("type")); len(own) == 0 {
			own = append(own, embedded)
			if embedded.Is("qualified_type") {
				own[0] = embedded.Child("name")
			}
		}
		for _, name := range own {
			names = append(names, u.text(name))
		}
	}
	return names
}

// definition returns what a type's name stands for, as far as this file tells.
func (u *unit) definition(t *syntax.Node) *syntax.Node {
	for range maxTypeSteps {
		switch t = bare(t); {
		case !t.Is("type_identifier"):
			return t
		case u.localTypes[u.text(t)] != nil:
			t = u.localTypes[u.text(t)]
		case u.types[u.text(t)] != nil:
			t = u.types[u.text(t)]
		}
	}
	return t
}

// elementType returns that of a slice's, an array's or a channel's elements, or of a map's values.
func (u *unit) elementType(t *syntax.Node) *syntax.Node {
	if t = u.definition(t); t.Child("element") != nil {
		return t.Child("element")
	}
	return t.Child("value")
}

func resultType(result *syntax.Node, i int) *syntax.Node {
	if result.Is("parameter_list") {
		return element(partsOf(result), i).Child("type")
	}
	return element([]*syntax.Node{result}, i)
}

// typeOf returns the type of an expression where this file alone tells it, and else nil. The linker works out the others.
func (u *unit) typeOf(n *syntax.Node) *syntax.Node { return u.typeWithin(n, maxTypeSteps) }

func (u *unit) typeWithin(n *syntax.Node, steps int) *syntax.Node {
	if n == nil || steps == 0 {
		return nil
	}
	switch n.Kind {
	case "identifier":
		if v := u.variableOf(n); v != nil {
			return v.declaredType
		}
	case "composite_literal", "type_assertion_expression", "type_conversion_expression":
		return n.Child("type")
	case "parenthesized_expression", "slice_expression":
		return u.typeWithin(n.Operand(), steps-1)
	case "index_expression":
		return u.elementType(u.typeWithin(n.Operand(), steps-1))
	case "unary_expression":
		if u.received(n) != nil {
			return u.elementType(u.typeWithin(n.Operand(), steps-1))
		}
		return u.typeWithin(n.Operand(), steps-1)
	case "selector_expression":
		return u.fieldType(u.definition(u.typeWithin(n.Operand(), steps-1)), u.text(n.Child("field")))
	case "call_expression":
		if name := u.globalName(n.Child("function")); name != "make" && name != "new" {
			return resultType(u.results[name], 0)
		}
		return n.Child("arguments").Operand()
	}
	return nil
}

func (u *unit) fieldType(structType *syntax.Node, name string) *syntax.Node {
	for field := range structType.First("field_declaration_list").Parts {
		for part := range field.Parts {
			if part.Field == "name" && u.text(part) == name {
				return field.Child("type")
			}
		}
	}
	return nil
}

// isMadeByDeclaring reports whether a variable of a type is an object that is ready for use, as a sync.Mutex or a slice is.
func (u *unit) isMadeByDeclaring(t *syntax.Node) bool {
	if t == nil || t.Is("pointer_type") {
		return false
	}
	switch name := u.typeName(t); name {
	case mapType, chanType, "func", "any", "error", "string", "bool", "time.Duration":
		return false
	default:
		return !numberTypes[name] && !u.definition(t).Is("interface_type")
	}
}

// zero returns the value of a variable that is given none.
func (u *unit) zero(t, at *syntax.Node) *neutral.Node {
	switch name := u.typeName(t); {
	case u.isMadeByDeclaring(t):
		return u.Node(neutral.New, name, at)
	case t.Is("pointer_type"):
	case name == "string":
		return u.Text("", at)
	case name == "bool":
		return u.Number("false", at)
	case numberTypes[name]:
		return u.Number("0", at)
	}
	return u.Node(neutral.Null, "", at)
}

// typed returns a value that the linker would have no type for, with one if it is known.
func (u *unit) typed(value *neutral.Node, t *syntax.Node) *neutral.Node {
	name := u.typeName(t)
	if name == "" || value == nil {
		return value
	}
	cast := u.Beside(neutral.Cast, "", value, value)
	cast.Type = name
	return cast
}
