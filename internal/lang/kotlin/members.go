package kotlin

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/java"
	"neuroflake/internal/lang/neutral"
)

// property is what a file's own text says about the properties of some name.
type property struct {
	readOnly, hasGetter, hasSetter bool
	// onThreads is set for a coroutine scope or dispatcher that has threads of its own.
	onThreads bool
}

type accessors struct{ getter, setter *node }

// accessorsOf finds those of the first node. The grammar makes siblings of the ones that begin a line.
func accessorsOf(siblings []node) accessors {
	found := accessors{siblings[0].First("getter"), siblings[0].First("setter")}
	for i := 1; i < len(siblings) && (siblings[i].Is("getter") || siblings[i].Is("setter")); i++ {
		if siblings[i].Is("getter") {
			found.getter = &siblings[i]
		} else {
			found.setter = &siblings[i]
		}
	}
	if found.getter.First("function_body") == nil {
		found.getter = nil
	}
	if found.setter.First("function_body") == nil {
		found.setter = nil
	}
	return found
}

func propertyName(n *node) *node { return n.First("variable_declaration").First("simple_identifier") }

func isReadOnly(n *node) bool { return n.First("binding_pattern_kind").First("val") != nil }

// surveyProperties runs before a body is declared, since a function may use a property that stands after it.
func (u *unit) surveyProperties(body *node) {
	for i := 0; body != nil && i < len(body.Children); i++ {
		if n := &body.Children[i]; n.Is("property_declaration") {
			custom := accessorsOf(body.Children[i:])
			u.properties[u.name(propertyName(n))] = property{isReadOnly(n), custom.getter != nil || u.lazyBody(n) != nil && !body.Is("statements"), custom.setter != nil, u.hasThreads(after(n, "="))}
		}
	}
}

func (u *unit) ownMember(name string, at *node) *code {
	return u.Node(neutral.Member, name, at, u.Node(neutral.This, "", at))
}

func (u *unit) field(n, nameAt *node, name, typeName string, o *owner, value *code) *ir.Field {
	d := u.declaration(n, nameAt)
	d.Name = name
	if o.static {
		d.Modifiers |= ir.Static
	}
	if isReadOnly(n) && !u.hasModifier(n, "open") {
		d.Modifiers |= ir.Final
	}
	isConstant := d.Is(ir.Final) && (value.Is(neutral.Text) || value.Is(neutral.Number))
	if value != nil && !isConstant {
		u.initialise(o, u.Node(neutral.Assign, "", n, u.ownMember(name, nameAt), value))
		value = nil
	}
	field := u.Field(o.class, d, typeName, nameAt, value)
	java.DescribeField(field)
	field.Mock = field.Mock || slices.ContainsFunc(d.Annotations, func(a ir.Annotation) bool { return mockAnnotations[a.Name] })
	return field
}

func (u *unit) declareProperty(n *node, custom accessors, o *owner) {
	name, typeName := propertyName(n), u.declaredType(n.First("variable_declaration"))
	if name == nil {
		u.initialise(o, u.statement(n))
		return
	}
	if lambda := u.lazyBody(n); lambda != nil && getterOf(u.name(name)) != "" {
		u.declareLazy(n, lambda, typeName, o)
		return
	}
	value, extended := u.initialValue(n), receiverType(n)
	if value.Is(neutral.Text) && typeName == "" {
		typeName = "String"
	}
	if extended == nil && (custom.getter == nil || value != nil) {
		u.field(n, name, u.name(name), typeName, o, value)
	}
	u.declareAccessor(custom.getter, getterOf(u.name(name)), typeName, n, o)
	u.declareAccessor(custom.setter, setterOf(u.name(name)), "void", n, o)
}

// lazyBody returns the lambda of "by lazy", or nil.
func (u *unit) lazyBody(property *node) *node {
	if delegate := lastChild(property.First("property_delegate")); delegate != nil {
		if c := u.readCall(delegate); c.name == "lazy" {
			return c.lambda
		}
	}
	return nil
}

// declareLazy spells a getter that fills its field on the first call.
func (u *unit) declareLazy(n, lambda *node, typeName string, o *owner) {
	at := propertyName(n)
	field := u.field(n, at, u.name(at), typeName, o, nil)
	field.Modifiers &^= ir.Final
	getter := &ir.Method{Declaration: u.Declaration(getterOf(field.Name), n, at, ir.Public|field.Modifiers&ir.Static), ResultName: typeName}
	defer u.leaveFunction(u.enterMember())
	isEmpty := u.Node(neutral.Operator, ir.Equal, at, u.ownMember(field.Name, at), u.Node(neutral.Null, "", at))
	fill := u.Node(neutral.Assign, "", n, u.ownMember(field.Name, at), u.spliceCall(&call{lambda: lambda, label: "lazy"}))
	u.Method(o.class, getter, nil, u.Node(neutral.Block, "", n, u.Node(neutral.If, "", n, isEmpty, fill), u.Node(neutral.Return, "", at, u.ownMember(field.Name, at))))
}

func (u *unit) initialValue(property *node) *code {
	if lambda := u.lazyBody(property); lambda != nil {
		return u.splice(lambda)
	}
	if delegate := lastChild(property.First("property_delegate")); delegate != nil {
		return u.expression(delegate)
	}
	return u.expression(after(property, "="))
}

// receiverType returns the type that a function or a property extends, or nil.
func receiverType(n *node) *node {
	for i := 1; i < len(n.Children); i++ {
		if n.Children[i].Is(".") {
			return &n.Children[i-1]
		}
	}
	return nil
}

func (u *unit) declareAccessor(accessor *node, name, result string, property *node, o *owner) {
	if accessor == nil || name == "" {
		return
	}
	method := &ir.Method{Declaration: u.Declaration(name, accessor, nil, ir.Public), ResultName: result}
	if o.static {
		method.Modifiers |= ir.Static
	}
	defer u.leaveFunction(u.enterMember())
	u.backingField = u.name(propertyName(property))
	parameters := u.receiverParameter(receiverType(property), "", method)
	if p := accessor.First("parameter_with_optional_type"); p != nil {
		parameters = append(parameters, u.declare(u.name(p.Operand()), "", p, nil))
	}
	u.Method(o.class, method, nil, u.functionBody(accessor.First("function_body"), true), parameters...)
}

func (u *unit) receiverParameter(extended *node, label string, method *ir.Method) []*code {
	if extended == nil {
		return nil
	}
	method.Modifiers, method.Extended = method.Modifiers|ir.Extension, u.typeName(extended)
	return []*code{u.declareReceiver(label, method.Extended, extended, nil)}
}

func (u *unit) declareFunction(n *node, o *owner) {
	name := n.First("simple_identifier")
	if name == nil || u.hasModifier(n, "expect") {
		return
	}
	method := &ir.Method{Declaration: u.declaration(n, name), ResultName: u.declaredType(n)}
	isMarked, body := len(method.Annotations) > 0, n.First("function_body")
	if o.static && (!isMarked || o.class.Is(ir.Namespace) || strings.Contains(u.tree.Source[n.Start:name.Start], "JvmStatic")) {
		method.Modifiers |= ir.Static // JUnit runs the tests of an object as those of any instance.
	}
	if n.First(":") == nil && body.First("=") == nil {
		method.ResultName = "void"
	}
	var asTest *node
	if isMarked || strings.HasPrefix(method.Name, "test") || len(o.class.Annotations) > 0 && u.File.TestCode {
		asTest = n
	}
	isTest := annotationNamed(&method.Declaration, "Test") != nil || annotationNamed(&method.Declaration, "ParameterizedTest") != nil
	if isTest {
		method.Name = u.jvmName(n, method.Name)
	}
	defer u.leaveFunction(u.enterMember())
	parameters := u.receiverParameter(receiverType(n), method.Name, method)
	parameters = append(parameters, u.parameters(n.First("function_value_parameters"), method)...)
	if isTest {
		u.testBody = after(body, "=")
	}
	u.Method(o.class, method, asTest, u.functionBody(body, !isTest && method.ResultName != "void"), parameters...)
}

// parameters declares a function's parameters, and notes on method, if there is one, how it may be called.
func (u *unit) parameters(list *node, method *ir.Method) (declared []*code) {
	for p := range list.Parts {
		if p.Is("parameter") {
			declared = append(declared, u.declare(u.name(p.Operand()), u.declaredType(p), p, nil))
		} else if method != nil && p.Is("parameter_modifiers") && strings.Contains(u.tree.Text(p), "vararg") {
			method.Modifiers |= ir.AnyArity
		}
	}
	if method != nil && list.First("=") != nil {
		method.Modifiers |= ir.AnyArity
	}
	return declared
}

func (u *unit) functionBody(body *node, hasResult bool) *code {
	switch expression := after(body, "="); {
	case body == nil:
		return nil
	case expression == nil:
		return u.Node(neutral.Block, "", body, u.block(body.First("statements")))
	case hasResult:
		return u.Node(neutral.Return, "", expression, u.expression(expression))
	default:
		return u.Node(neutral.Block, "", body, u.statement(expression))
	}
}

// hasOwnGetterName holds for the properties of Kotlin's collections and text, whose getters have Java's names.
var hasOwnGetterName = map[string]bool{"size": true, "length": true, "keys": true, "values": true, "entries": true}

// getterOf returns the name of a property's getter, or "" for a name that has no case, or a capital as constants do.
func getterOf(property string) string {
	switch {
	case hasOwnGetterName[property], isFlag(property):
		return property
	case capitalise(property) == property:
		return ""
	}
	return "get" + capitalise(property)
}

func setterOf(property string) string {
	switch {
	case isFlag(property):
		return "set" + property[len("is"):]
	case capitalise(property) == property:
		return ""
	}
	return "set" + capitalise(property)
}

func isFlag(property string) bool {
	rest, found := strings.CutPrefix(property, "is")
	return found && ir.IsCapitalized(rest)
}
