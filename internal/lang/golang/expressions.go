package golang

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// processVariables are the standard library's variables that tests set. They are read and set through calls of their names.
var processVariables = lang.NameSet("os.Args os.Stdin os.Stdout os.Stderr time.Local http.DefaultTransport net.DefaultResolver flag.CommandLine")

func (u *unit) expressions(nodes []*syntax.Node) []*neutral.Node {
	values := make([]*neutral.Node, len(nodes))
	for i, n := range nodes {
		values[i] = u.expression(n)
	}
	return values
}

// object is expression for a receiver, which must not be missing: the call would be taken for one of a function.
func (u *unit) object(n *syntax.Node) *neutral.Node {
	if value := u.expression(n); value != nil {
		return value
	}
	return u.Node(neutral.Null, "", n)
}

// again converts an expression that stands in two places. Function literals do so once, or nesting them would double the work each time.
func (u *unit) again(n *syntax.Node) *neutral.Node {
	defer func(outer bool) { u.isRepeat = outer }(u.isRepeat)
	u.isRepeat = true
	return u.object(n)
}

func (u *unit) expression(n *syntax.Node) *neutral.Node {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case "identifier":
		if v := u.variableOf(n); v != nil {
			return u.load(v, n)
		}
		return u.Node(neutral.Name, u.text(n), n)
	case "int_literal", "float_literal", "imaginary_literal", "true", "false":
		return u.Number(u.text(n), n)
	case "interpreted_string_literal", "raw_string_literal", "rune_literal":
		return u.Text(asAddress(u.content(n)), n)
	case "nil":
		return u.Node(neutral.Null, "", n)
	case "parenthesized_expression", "variadic_argument", "literal_element", "slice_expression":
		return u.expression(n.Operand())
	case "type_assertion_expression":
		return u.typed(u.expression(n.Operand()), n.Child("type"))
	case "type_conversion_expression":
		return u.conversion(n)
	case "selector_expression":
		return u.selector(n)
	case "index_expression":
		return u.typed(u.Call(getsEntry, n, u.object(n.Operand()), u.expression(n.Child("index"))), u.typeOf(n))
	case "unary_expression":
		return u.unary(n)
	case "binary_expression":
		return u.binary(n)
	case "call_expression":
		return u.call(n)
	case "composite_literal":
		return u.composite(n.Child("type"), n.Child("body"), n)
	case "func_literal":
		return u.function(n)
	}
	return nil
}

// qualified returns the package and the name of an expression such as os.Args, whatever the file calls that package.
func (u *unit) qualified(n *syntax.Node) (owner, name string) {
	if !n.Is("selector_expression") {
		return "", ""
	}
	specifier, _, isImport := u.Imported(u.globalName(n.Operand()))
	if !isImport {
		return "", ""
	}
	return ir.SimpleName(ir.Imported(specifier)), u.text(n.Child("field"))
}

func (u *unit) selector(n *syntax.Node) *neutral.Node {
	switch owner, name := u.qualified(n); {
	case processVariables[owner+"."+name]:
		return u.Call(name, n, u.expression(n.Operand()))
	case u.isUnitOfTime(n):
		return u.inPackage("time", "Duration", n, u.member(n))
	}
	return u.member(n)
}

func (u *unit) member(n *syntax.Node) *neutral.Node {
	return u.Node(neutral.Member, u.text(n.Child("field")), n, u.object(n.Operand()))
}

func (u *unit) isUnitOfTime(n *syntax.Node) bool {
	owner, name := u.qualified(n)
	return owner == "time" && goDialect.Units[name] > 0
}

// inPackage returns a call of a library's function.
func (u *unit) inPackage(specifier, name string, at *syntax.Node, arguments ...*neutral.Node) *neutral.Node {
	return u.Call(name, at, u.Node(neutral.Namespace, specifier, at), arguments...)
}

func (u *unit) unary(n *syntax.Node) *neutral.Node {
	switch operator := u.text(n.Child("operator")); operator {
	case "&", "*", "+":
		return u.expression(n.Operand())
	case "<-":
		return u.receive(n)
	default:
		return u.Node(neutral.Operator, operator, n, u.expression(n.Operand()))
	}
}

func (u *unit) binary(n *syntax.Node) *neutral.Node {
	operator, left, right := u.text(n.Child("operator")), n.Child("left"), n.Child("right")
	if u.isUnitOfTime(left) && operator == ir.Times {
		left, right = right, left
	}
	if u.isUnitOfTime(right) && operator == ir.Times {
		return u.inPackage("time", "Duration", n, u.Node(neutral.Operator, operator, n, u.expression(left), u.member(right)))
	}
	return u.Node(neutral.Operator, operator, n, u.expression(left), u.expression(right))
}

// conversion also takes f[T](x), which only a type checker could tell from one.
func (u *unit) conversion(n *syntax.Node) *neutral.Node {
	value, t := u.expression(n.Child("operand")), n.Child("type")
	switch name := bare(t); {
	case !t.Is("generic_type"):
		return u.typed(value, t)
	case name.Is("qualified_type"):
		return u.Call(u.text(name.Child("name")), n, u.Node(neutral.Name, u.text(name.Operand()), n), value)
	default:
		return u.Call(u.text(name), n, nil, value)
	}
}

func isLiteral(n *syntax.Node) bool {
	return n != nil && (isString(n) || n.Is("int_literal") || n.Is("float_literal") || n.Is("true") || n.Is("false"))
}

func isString(n *syntax.Node) bool {
	return n.Is("interpreted_string_literal") || n.Is("raw_string_literal")
}

// content returns what stands between a literal's quotes.
func (u *unit) content(literal *syntax.Node) string {
	text := u.text(literal)
	return text[min(1, len(text)):max(len(text)-1, min(1, len(text)))]
}

// asAddress spells a port on every interface, or on the loopback one, in the one way that the analysis knows.
func asAddress(text string) string {
	for _, host := range []string{":", "0.0.0.0:", "[::]:", "[::1]:"} {
		if port, found := strings.CutPrefix(text, host); found && len(port) > 3 && strings.Trim(port, "0123456789") == "" {
			return "localhost:" + port
		}
	}
	return text
}
