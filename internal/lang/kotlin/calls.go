package kotlin

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/kotlin/kotlinsyntax"
	"neuroflake/internal/lang/neutral"
)

// call is one as it is written, whether with brackets, a trailing lambda or infix.
type call struct {
	whole, at *node
	name      string // Empty if an expression is invoked, which is then the receiver.
	receiver  *node
	// arguments holds nodes of the kind value_argument, or an infix call's right side. It lacks the lambda.
	arguments       []*node
	lambda          *node
	label           string // That a return in the lambda would name.
	typeArgument    string
	isInfix, isSafe bool
}

func (u *unit) readCall(n *node) *call {
	c := &call{whole: n, at: n}
	switch {
	case n.Is("infix_expression") && len(n.Children) == 3:
		c.receiver, c.name, c.isInfix = &n.Children[0], u.name(&n.Children[1]), true
		if right := &n.Children[2]; right.Is("lambda_literal") {
			c.lambda = right
		} else {
			c.arguments = []*node{right}
		}
		return c
	case !n.Is("call_expression"):
		return c
	}
	callee := firstChild(n)
	u.readSuffix(c, lastChild(n))
	if inner := lastChild(callee); callee.Is("call_expression") && lastChild(n).First("value_arguments") == nil && inner.First("annotated_lambda") == nil {
		u.readSuffix(c, inner) // The grammar reads f(a) { } as two calls.
		callee = firstChild(callee)
	}
	switch suffix := lastChild(callee); {
	case callee.Is("simple_identifier"):
		c.name = u.name(callee)
	case callee.Is("navigation_expression"):
		c.name, c.receiver, c.isSafe, c.at = u.name(lastChild(suffix)), firstChild(callee), suffix.First("?.") != nil, placeOfCall(n, suffix)
	default:
		c.receiver = callee
	}
	if c.label == "" {
		c.label = c.name
	}
	return c
}

func (u *unit) readSuffix(c *call, suffix *node) {
	for argument := range suffix.First("value_arguments").Parts {
		c.arguments = append(c.arguments, argument)
	}
	if trailing := suffix.First("annotated_lambda"); trailing != nil {
		c.lambda, c.label = trailing.First("lambda_literal"), strings.TrimSuffix(u.name(trailing.First("label")), "@")
	}
	if types := suffix.First("type_arguments"); types != nil {
		c.typeArgument = u.typeName(types.Operand())
	}
}

// placeOfCall reports a call in a chain over several lines from its own name on.
func placeOfCall(n, suffix *node) *node {
	name := lastChild(suffix)
	if name == nil || name.Line == n.Line {
		return n
	}
	return &node{Start: name.Start, Line: name.Line, End: n.End, EndLine: n.EndLine}
}

// valueOf returns an argument's expression.
func valueOf(argument *node) *node {
	if argument.Is("value_argument") {
		return lastChild(argument)
	}
	return argument
}

func (u *unit) labelOf(argument *node) string {
	if argument.Is("value_argument") && argument.First("=") != nil {
		return u.name(firstChild(argument))
	}
	return ""
}

// positional returns the expression of the i-th argument, or nil.
func (c *call) positional(i int) *node {
	if i < 0 || i >= len(c.arguments) {
		return nil
	}
	return valueOf(c.arguments[i])
}

// named returns the expression of the argument with a name, or nil.
func (u *unit) named(c *call, name string) *node {
	return c.positional(slices.IndexFunc(c.arguments, func(argument *node) bool { return u.labelOf(argument) == name }))
}

func (u *unit) arguments(list *node) (values []*code) {
	for argument := range list.Parts {
		values = append(values, u.expression(valueOf(argument)))
	}
	return values
}

// argumentsOf converts those between the brackets.
func (u *unit) argumentsOf(c *call) []*code {
	values := make([]*code, len(c.arguments), len(c.arguments)+1)
	for i := range values {
		values[i] = u.expression(c.positional(i))
	}
	return values
}

// allArguments adds the trailing lambda.
func (u *unit) allArguments(c *call) []*code {
	values := u.argumentsOf(c)
	if c.lambda != nil {
		values = append(values, u.lambda(c.lambda, !takesTask[c.name]))
	}
	return values
}

var (
	// takesTask holds the functions whose lambda has no parameter, so that an "it" within is an outer one's.
	takesTask = lang.NameSet(`launch async thread Thread Runnable Callable submit execute schedule runAsync supplyAsync until untilAsserted
		assertThrows assertFailsWith assertFails shouldThrow eventually runCatching getOrPut post`)
	// functionalInterfaces are those whose constructor only gives a lambda a type.
	functionalInterfaces = lang.NameSet("Runnable Callable Supplier Consumer Function Predicate Comparator Executable")
	// emptyCollections gives the class that each factory makes.
	emptyCollections = map[string]string{"mutableListOf": "ArrayList", "arrayListOf": "ArrayList", "mutableMapOf": "LinkedHashMap", "linkedMapOf": "LinkedHashMap",
		"mutableSetOf": "LinkedHashSet", "linkedSetOf": "LinkedHashSet", "hashMapOf": "HashMap", "hashSetOf": "HashSet"}
	// keepsValue holds the conversions after which a literal or a time is still the same.
	keepsValue = lang.NameSet("trimIndent trimMargin toLong toInt toDouble toJavaDuration toKotlinDuration toJavaInstant toKotlinInstant")
	// ofStandardLibrary holds the bare calls that are no member of an implicit receiver.
	ofStandardLibrary = lang.NameSet(`listOf listOfNotNull setOf mapOf arrayOf emptyList emptySet emptyMap hashMapOf hashSetOf mutableListOf mutableMapOf mutableSetOf
		check checkNotNull require requireNotNull error fail mock mockk spy spyk verify whenever when any eq never times delay yield`)
	// holdsOnlyStatics holds the classes whose methods are imported as often as not.
	holdsOnlyStatics = lang.NameSet("Assert Assertions MatcherAssert Matchers CoreMatchers Mockito ArgumentMatchers Awaitility")
)

func (u *unit) call(c *call) *code {
	if c.name == "" || c.name == "invoke" && c.receiver != nil {
		return u.Call("call", c.at, u.receiverOf(c.receiver, "", c.at), u.allArguments(c)...)
	}
	if v := u.local(c.name); c.receiver == nil && v != nil && v.isCallable {
		return u.Call("call", c.at, u.identifier(firstIdentifier(c.whole)), u.allArguments(c)...)
	}
	if c.receiver.Is("simple_identifier") && holdsOnlyStatics[u.name(c.receiver)] {
		c.receiver = nil
	}
	if c.receiver == nil {
		c.name = u.resolve(c.name)
	} else {
		c.name = u.original(c.name)
	}
	if ir.IsCapitalized(ir.SimpleName(c.name)) && !c.isInfix {
		return u.construction(c)
	}
	for _, spell := range [...]func(*call) (*code, bool){u.logging, u.assertion, u.mocking, u.concurrency, u.inlined, u.standard} {
		if spelled, ok := spell(c); ok {
			return spelled
		}
	}
	return u.plainCall(c, c.name, u.allArguments)
}

func firstIdentifier(n *node) *node {
	for n.Is("call_expression") {
		n = firstChild(n)
	}
	return n
}

// plainCall converts the receiver, and then the arguments.
func (u *unit) plainCall(c *call, name string, arguments func(*call) []*code) *code {
	var receiver *code
	if c.receiver != nil || !ofStandardLibrary[name] && !strings.HasPrefix(name, "assert") {
		receiver = u.receiverOf(c.receiver, name, c.at)
	}
	if receiver == nil && u.locals[name] != nil { // A local of that name is not what is called.
		receiver = u.Node(neutral.This, "", c.at)
	}
	return u.Call(name, c.at, receiver, arguments(c)...)
}

func (u *unit) construction(c *call) *code {
	class := c.name
	if outer := u.className(c.receiver); outer != "" {
		class = outer + "." + class
	} else if qualified := u.qualifiedClass(firstIdentifier(c.whole)); qualified != "" {
		class = qualified
	}
	switch {
	case c.lambda != nil && functionalInterfaces[class]:
		return u.lambda(c.lambda, !takesTask[class])
	case c.lambda != nil && len(c.arguments) == 1 && (class == "List" || class == "MutableList" || class == "Array"):
		return u.collect(c, u.expression(c.positional(0)))
	case class == "Any":
		class = "Object"
	}
	return u.Node(neutral.New, class, c.at, u.allArguments(c)...)
}

// standard spells calls of the standard library as those of the JDK that do the same.
func (u *unit) standard(c *call) (*code, bool) {
	count := len(c.arguments)
	switch {
	case c.receiver == nil && count == 0 && emptyCollections[c.name] != "":
		return u.Node(neutral.New, emptyCollections[c.name], c.at), true
	case c.receiver == nil && strings.HasSuffix(c.name, "rrayOf"):
		return u.Node(neutral.Operator, ir.List, c.at, u.argumentsOf(c)...), true
	case c.receiver == nil:
	case keepsValue[c.name] && count == 0:
		return u.expression(c.receiver), true
	case c.isInfix && count == 1 && (c.name == "until" || c.name == "downTo" || c.name == "step"):
		return u.Node(neutral.Operator, rangeOperator, c.at, u.expression(c.receiver), u.expression(c.positional(0))), true
	case c.isInfix && c.name == "to":
		return u.Node(neutral.Operator, "to", c.at, append([]*code{u.expression(c.receiver)}, u.allArguments(c)...)...), true
	case c.name == "format" && c.receiver.Is(kotlinsyntax.StringLiteral):
		return u.plainCall(c, "formatted", u.allArguments), true
	case strings.HasPrefix(c.name, "next") && ir.SimpleName(strings.TrimSuffix(u.className(c.receiver), ".Default")) == "Random":
		return u.Call(c.name, c.at, u.Node(neutral.New, "Random", c.at), u.allArguments(c)...), true
	}
	return nil, false
}

var (
	logLevels = lang.NameSet("trace debug info warn warning error fine finer severe log v d i w e")
	// onlyDescribes holds the methods that, by universal convention, change nothing.
	onlyDescribes = lang.NameSet("toString format formatted joinToString trim size length keys values entries hashCode currentThread contentToString")
)

// logging leaves of a call that only prints what its arguments do.
func (u *unit) logging(c *call) (*code, bool) {
	switch {
	case c.name == "println" || c.name == "print":
		if c.receiver != nil && u.className(firstChild(c.receiver)) != "System" {
			return nil, false
		}
	case c.name == "printStackTrace" && len(c.arguments) == 0:
		return u.effectsOf(c.at, u.expression(c.receiver)), true
	case !logLevels[c.name] || !u.isLogger(c.receiver):
		return nil, false
	}
	return u.effectsOf(c.at, u.argumentsOf(c)...), true
}

func (u *unit) isLogger(n *node) bool {
	name := u.name(n)
	if !n.Is("simple_identifier") {
		return false
	} else if v := u.local(name); v != nil {
		name = v.declaration.Type // Its name must not matter.
	}
	return slices.Contains([]string{"log", "logger", "timber"}, strings.ToLower(name))
}

// effectsOf returns the parts of unused values that could have an effect, or nil.
func (u *unit) effectsOf(at *node, values ...*code) *code {
	var effects []*code
	var visit func(*code)
	visit = func(n *code) {
		switch {
		case n == nil, n.Is(neutral.Function):
		case n.Is(neutral.Call) && !onlyDescribes[n.Name] && (len(n.Kids) > 1 || kotlinDialect.Property(n.Name) == ""), n.Is(neutral.Assign), n.Kind >= neutral.Block:
			effects = append(effects, n)
		default:
			for _, kid := range n.Kids {
				visit(kid)
			}
		}
	}
	for _, value := range values {
		visit(value)
	}
	if len(effects) == 0 {
		return nil
	}
	return u.Node(neutral.Block, "", at, effects...)
}
