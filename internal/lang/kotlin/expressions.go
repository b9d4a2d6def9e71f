package kotlin

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/kotlin/kotlinsyntax"
	"neuroflake/internal/lang/neutral"
)

func (u *unit) expression(n *node) *code {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case "simple_identifier":
		return u.identifier(n)
	case kotlinsyntax.StringLiteral:
		return u.text(n)
	case kotlinsyntax.CharacterLiteral:
		return u.Text(strings.Trim(u.tree.Text(n), "'"), n)
	case kotlinsyntax.NumberLiteral:
		return u.Number(withoutSuffix(u.tree.Text(n)), n)
	case "boolean_literal":
		return u.Number(u.tree.Text(n), n)
	case "null":
		return u.Node(neutral.Null, "", n)
	case "this_expression":
		return u.this(n)
	case "super_expression":
		return u.Node(neutral.Super, "", n)
	case "parenthesized_expression", "spread_expression":
		return u.expression(after(n, firstChild(n).Kind))
	case "navigation_expression":
		return u.navigation(n)
	case "call_expression", "infix_expression":
		return u.call(u.readCall(n))
	case "indexing_expression":
		return u.Call("get", n, u.expression(firstChild(n)), u.expressions(lastChild(n))...)
	case "callable_reference":
		return u.reference(n, n.First("type_identifier"), lastChild(n))
	case "lambda_literal":
		return u.lambda(n, true)
	case "anonymous_function":
		return u.anonymousFunction(n)
	case "object_literal":
		return u.objectLiteral(n)
	case "if_expression":
		return u.branch(n)
	case "when_expression":
		return u.when(n)
	case "try_expression":
		return u.try(n)
	case "jump_expression":
		return u.jump(n)
	case "assignment":
		return u.statement(n)
	}
	return u.operation(n)
}

// expressions converts the children that are expressions, as those between square brackets.
func (u *unit) expressions(list *node) (values []*code) {
	for i := range list.Children {
		if value := u.expression(&list.Children[i]); value != nil {
			values = append(values, value)
		}
	}
	return values
}

func withoutSuffix(number string) string {
	if strings.HasPrefix(number, "0x") {
		return strings.TrimRight(number, "LuU")
	}
	return strings.TrimRight(number, "LuUfF")
}

var operatorNames = map[string]string{"===": ir.Equal, "!==": "!="}

func (u *unit) operation(n *node) *code {
	if !n.Named || len(n.Children) < 2 {
		return nil
	}
	left, operator, right := &n.Children[0], n.Children[1].Kind, lastChild(n)
	switch n.Kind {
	case "prefix_expression":
		return u.unary(n, left.Kind, right)
	case "postfix_expression":
		return u.unary(n, operator, left)
	case "as_expression":
		cast := u.Node(neutral.Cast, "", n, u.expression(left))
		cast.Type = u.typeName(right)
		return cast
	case "elvis_expression":
		return u.elvis(n, u.expression(left), u.expression(right))
	case "check_expression":
		return u.check(n, left, operator, right)
	case "collection_literal":
		return u.Node(neutral.Operator, ir.List, n, u.expressions(n)...)
	case "additive_expression", "multiplicative_expression", "range_expression", "comparison_expression", "equality_expression", "conjunction_expression", "disjunction_expression":
		if name, ok := operatorNames[operator]; ok {
			operator = name
		}
		return u.Node(neutral.Operator, operator, n, u.expression(left), u.expression(right))
	}
	return nil
}

func (u *unit) unary(n *node, operator string, operand *node) *code {
	switch operator {
	case "++", "--":
		return u.assign(n, operand, operator[:1]+"=", u.Number("1", n))
	case "!", "-":
		value := u.expression(operand)
		if operator == "-" && value.Is(neutral.Number) {
			return u.Number("-"+value.Name, n)
		}
		return u.Node(neutral.Operator, operator, n, value)
	}
	return u.expression(operand)
}

func (u *unit) check(n, left *node, operator string, right *node) (result *code) {
	if value := u.expression(left); strings.HasSuffix(operator, "is") {
		result = u.Node(neutral.Operator, "is", n, value)
	} else if bounds := u.expression(right); isRange(bounds) {
		kept, again := u.keep(value)
		result = u.Node(neutral.Block, "", n, kept, u.Node(neutral.Operator, ir.And, n,
			u.Node(neutral.Operator, ">=", n, again(), bounds.Kid(0)), u.Node(neutral.Operator, "<=", n, again(), bounds.Kid(1))))
	} else {
		result = u.Call("contains", n, bounds, value)
	}
	if operator[0] == '!' {
		return u.not(result, n)
	}
	return result
}

const rangeOperator = ".."

func isRange(value *code) bool { return value.Is(neutral.Operator) && value.Name == rangeOperator }

// elvis spells "a ?: b" with a local, which keeps the type that a choice would lose.
func (u *unit) elvis(n *node, value, fallback *code) *code {
	name := u.temporary()
	kept := func() *code { return u.Node(neutral.Name, name, n) }
	if !fallback.Is(neutral.Return) && !fallback.Is(neutral.Throw) && !fallback.Is(neutral.Continue) && !fallback.Is(neutral.Break) {
		fallback = u.Node(neutral.Assign, "", n, kept(), fallback)
	}
	isNull := u.Node(neutral.Operator, ir.Equal, n, kept(), u.Node(neutral.Null, "", n))
	return u.Node(neutral.Block, "", n, u.Declare(name, "", n, value), u.Node(neutral.If, "", n, isNull, fallback), kept())
}

func (u *unit) text(n *node) *code {
	written := strings.TrimLeft(u.tree.Text(n), "$")
	quote := 1
	if strings.HasPrefix(written, `"""`) {
		quote = len(`"""`)
	}
	from, end := n.End-int32(len(written))+int32(quote), n.End-int32(quote)
	piece := func(upTo int32) string { return u.tree.Source[min(from, max(upTo, 0)):max(upTo, 0)] }
	var joined *code
	add := func(part *code) {
		if joined != nil {
			part = u.Node(neutral.Operator, ir.Plus, n, joined, part)
		}
		joined = part
	}
	for i, count := 0, 0; i < len(n.Children) && count < maxTemplates; i++ {
		template := &n.Children[i]
		if !template.Named {
			continue
		}
		add(u.Text(strings.TrimRight(strings.TrimRight(piece(template.Start), "{ "), "$"), n))
		add(u.expression(template))
		if from, count = template.End, count+1; strings.HasPrefix(u.tree.Source[from:], "}") {
			from++
		}
	}
	if rest := piece(end); rest != "" || joined == nil {
		add(u.Text(rest, n))
	}
	return joined
}

// maxTemplates bounds those of one string that are read, since each nests the sum one level deeper.
const maxTemplates = 1000

func (u *unit) identifier(n *node) *code {
	name := u.name(n)
	if v := u.local(name); v != nil {
		read := u.Node(neutral.Name, name, n)
		if !v.readOnly {
			v.reads = append(v.reads, read)
		}
		return read
	}
	name = u.resolve(name)
	return u.property(u.receiverOf(nil, name, n), name, n)
}

// receiverOf converts what stands before a member's name. For a bare name it returns the implicit receiver, if that may have it.
func (u *unit) receiverOf(written *node, name string, at *node) *code {
	switch {
	case written != nil:
		if value := u.expression(written); value != nil {
			return value
		}
		return u.Node(neutral.Null, "", written)
	case ir.IsCapitalized(ir.SimpleName(name)) || name == "field" && u.backingField != "":
		return nil
	}
	return u.implicitReceiver(at)
}

// property reads one. Its holder is nil for a bare name.
func (u *unit) property(holder *code, name string, at *node) *code {
	isOwn, getter := holder == nil || holder.Is(neutral.This), getterOf(name)
	switch {
	case isOwn && name == "field" && u.backingField != "":
		return u.ownMember(u.backingField, at)
	case getter != "" && (!isOwn || u.properties[name].hasGetter):
		return u.Call(getter, at, holder)
	case holder == nil && u.locals[name] == nil:
		return u.Node(neutral.Name, name, at)
	}
	return u.Node(neutral.Member, name, at, holder)
}

var (
	// durations maps the properties that make a kotlin.time.Duration to the factories of Java's.
	durations = map[string]string{"nanoseconds": "ofNanos", "milliseconds": "ofMillis", "seconds": "ofSeconds", "minutes": "ofMinutes", "hours": "ofHours", "days": "ofDays"}
	// sameObject holds the members that only give another view of their receiver.
	sameObject = lang.NameSet("Companion java javaObjectType kotlin")
)

func (u *unit) navigation(n *node) *code {
	holder, suffix := firstChild(n), lastChild(n)
	name := u.name(lastChild(suffix))
	if suffix.First("::") != nil {
		return u.reference(n, holder, lastChild(suffix))
	}
	if qualified := u.qualifiedClass(n); qualified != "" {
		return u.Node(neutral.Name, qualified, n)
	}
	value, at := u.receiverOf(holder, name, n), placeOfCall(n, suffix)
	switch {
	case sameObject[name]:
		return value
	case name == "javaClass":
		return u.Call("getClass", at, value)
	case durations[name] != "" && (value.Is(neutral.Number) || strings.HasPrefix(u.imports[name], "kotlin.time.")):
		return u.Call(durations[name], at, u.Node(neutral.Name, "Duration", n), value)
	case name == "Main" && isNamed(value, "Dispatchers"):
		return u.mainDispatcher(at)
	}
	return u.property(value, name, at)
}

func isNamed(value *code, class string) bool {
	return value.Is(neutral.Name) && ir.SimpleName(value.Name) == class
}

var packageRoots = lang.NameSet("java javax jakarta kotlin kotlinx android androidx com org io net")

// maxPackageParts is more than a package's name has.
const maxPackageParts = 16

// qualifiedClass returns a name such as java.time.Instant, or "" for any other expression.
func (u *unit) qualifiedClass(n *node) string {
	var parts []string
	for ; n.Is("navigation_expression") && len(parts) < maxPackageParts; n = firstChild(n) {
		name := u.name(lastChild(lastChild(n)))
		if ir.IsCapitalized(name) != (len(parts) == 0) {
			return ""
		}
		parts = append(parts, name)
	}
	if root := u.name(n); !n.Is("simple_identifier") || !packageRoots[root] || u.local(root) != nil || len(parts) == 0 {
		return ""
	}
	parts = append(parts, u.name(n))
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

// className returns the class that an expression names, or "".
func (u *unit) className(n *node) string {
	switch {
	case n.Is("simple_identifier") || n.Is("type_identifier"):
		if name := u.name(n); ir.IsCapitalized(name) && u.local(name) == nil {
			return u.original(name)
		}
	case n.Is("navigation_expression") && ir.IsCapitalized(u.name(lastChild(lastChild(n)))):
		outer, name := u.className(firstChild(n)), u.name(lastChild(lastChild(n)))
		switch {
		case outer == "":
			return u.qualifiedClass(n)
		case name == "Companion":
			return outer
		}
		return outer + "." + name
	}
	return ""
}

// reference converts A::class, and a::f to the function that calls it.
func (u *unit) reference(n, holder, member *node) *code {
	class := u.className(holder)
	if class != "" && u.tree.Text(member) == "class" {
		return u.Node(neutral.ClassLiteral, class, n)
	}
	if holder.Is("type_identifier") {
		holder = &node{Kind: "simple_identifier", Named: true, Start: holder.Start, End: holder.End, Line: holder.Line, EndLine: holder.EndLine}
	}
	name, element := u.name(member), u.temporary()
	var result *code
	switch argument := u.Node(neutral.Name, element, n); {
	case name == "class":
		return u.Call("getClass", n, u.receiverOf(holder, name, n))
	case ir.IsCapitalized(name):
		result = u.Node(neutral.New, name, n, argument)
	case class != "":
		result = u.Call(name, n, u.expression(holder))
	default:
		result = u.Call(name, n, u.expression(holder), argument)
	}
	return u.Node(neutral.Function, "", n, u.Node(neutral.Return, "", n, result), u.Declare(element, "", n, nil))
}
