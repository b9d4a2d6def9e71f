package kotlin

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
)

// maxClassDepth bounds the nesting of classes, whose names grow with it.
const maxClassDepth = 100

// owner is where declarations go.
type owner struct {
	class *ir.Class
	// static is set at the top level, in an object, and in a companion, whose members count as its class's.
	static bool
	depth  int
	// constructor, if set, takes the initialisers, which may use its parameters.
	constructor *code
	spec        *spec // Set if it may be one of Kotest's.
}

func (u *unit) initialise(o *owner, statements ...*code) {
	switch {
	case !slices.ContainsFunc(statements, func(statement *code) bool { return statement != nil }):
	case o.constructor != nil:
		o.constructor.Kids = append(o.constructor.Kids, statements...)
	default:
		u.Initialise(o.class, o.static, statements...)
	}
}

func (u *unit) declareAll(parent *node, o *owner) {
	u.surveyProperties(parent)
	for i := 0; parent != nil && i < len(parent.Children); i++ {
		switch n := &parent.Children[i]; n.Kind {
		case "class_declaration", "object_declaration":
			u.declareClass(n, o)
		case "companion_object":
			u.declareAll(n.First("class_body"), &owner{class: o.class, static: true, depth: o.depth + 1})
			u.markProvided(n.First("class_body"), o.class)
		case "function_declaration":
			u.declareFunction(n, o)
		case "secondary_constructor":
			u.declareSecondaryConstructor(n, o)
		case "property_declaration":
			u.declareProperty(n, accessorsOf(parent.Children[i:]), o)
		case "anonymous_initializer":
			u.declareInitialiser(n.First("statements"), o)
		case "enum_entry":
			constant := u.declaration(n, n.First("simple_identifier"))
			constant.Modifiers |= ir.Static | ir.Final
			u.Field(o.class, constant, o.class.Name, n.First("simple_identifier"), nil)
		case "ERROR":
			u.declareAll(n, o)
		case "class": // The parser lost this class to a syntax error; its members follow as siblings.
			if name := after(&node{Children: parent.Children[i:]}, "class"); parent.Is("ERROR") && name != nil && name.Named {
				o = &owner{class: u.Class(nil, u.Declaration(u.name(name), parent, name, ir.Public)), depth: 1}
			}
		}
	}
}

// markProvided finds the properties that a companion hands to an extension of JUnit, which sets them up for each test.
func (u *unit) markProvided(companion *node, class *ir.Class) {
	provided := map[string]bool{}
	for member := range companion.Parts {
		if member.Is("function_declaration") && slices.ContainsFunc(u.declaration(member, nil).Annotations, marksProvider) {
			member.Walk(func(n *node) bool {
				if n.Is("simple_identifier") {
					provided[u.name(n)] = true
				}
				return true
			})
		}
	}
	for i := 0; len(provided) > 0 && i < len(class.Fields); i++ {
		field := class.Fields[i]
		field.Managed = field.Managed || provided[field.Name] && field.Is(ir.Static) && field.Is(ir.Final)
	}
}

func marksProvider(a ir.Annotation) bool {
	return strings.HasSuffix(a.Name, "Provider") && !strings.HasSuffix(a.Name, "DataProvider")
}

func (u *unit) declareInitialiser(statements *node, o *owner) {
	if o.spec != nil {
		u.declareSpecBody(statements, o)
	} else {
		u.initialise(o, u.block(statements))
	}
}

func (u *unit) declareClass(n *node, outer *owner) {
	if outer.depth >= maxClassDepth || u.hasModifier(n, "expect") {
		return
	}
	d := u.declaration(n, n.First("type_identifier"))
	if n.First("interface") != nil {
		d.Modifiers |= ir.Abstract
	}
	if outer != u.top && !u.hasModifier(n, "inner") {
		d.Modifiers |= ir.Static
	}
	o := &owner{class: u.Class(outer.class, d), static: n.Is("object_declaration"), depth: outer.depth + 1}
	superArguments := u.readSupertypes(n, o.class)
	if superArguments != nil && u.mayBeSpec(o.class) {
		o.spec = &spec{names: map[string]int{}}
	}
	mark := u.open()
	defer u.close(mark)
	if lambda := specBody(superArguments); o.spec != nil && lambda != nil {
		u.surveyProperties(n.First("class_body"))
		u.declareSpecBody(lambda.First("statements"), o)
	} else if primary := n.First("primary_constructor"); primary.First("class_parameter") != nil || superArguments.Operand() != nil && !o.static {
		u.declarePrimaryConstructor(n, superArguments, o)
	}
	u.declareAll(n.First("class_body"), o)
	u.declareAll(n.First("enum_class_body"), o)
	if o.spec != nil && strings.Contains(u.tree.Text(n), "IsolationMode.InstancePer") {
		o.class.Annotations = append(o.class.Annotations, ir.Annotation{Name: freshInstances})
	}
}

// readSupertypes returns the arguments of the superclass's constructor, if it is called.
func (u *unit) readSupertypes(n *node, class *ir.Class) (superArguments *node) {
	// A class whose constructors are all secondary names its superclass as it would an interface.
	callsLater := n.First("primary_constructor") == nil && n.First("class_body").First("secondary_constructor").First("constructor_delegation_call").First("super") != nil
	for specifier := range n.Parts {
		switch call := specifier.First("constructor_invocation"); {
		case !specifier.Is("delegation_specifier"):
		case call != nil:
			class.Extends, superArguments = u.typeName(call.Operand()), call.First("value_arguments")
		case callsLater && class.Extends == "":
			class.Extends = u.typeName(specifier.Operand())
		default:
			class.Implements = append(class.Implements, u.typeName(specifier.Operand()))
		}
	}
	return superArguments
}

func (u *unit) declarePrimaryConstructor(class, superArguments *node, o *owner) {
	method := &ir.Method{Declaration: u.Declaration(ir.Constructor, class, class.First("type_identifier"), ir.Public)}
	method.EndLine = method.NameLine
	var parameters, assignments []*code
	for p := range class.First("primary_constructor").Parts {
		if !p.Is("class_parameter") {
			continue
		}
		name, typeName := p.First("simple_identifier"), u.declaredType(p)
		parameters, method.EndLine = append(parameters, u.declare(u.name(name), typeName, p, nil)), p.EndLine
		if p.First("=") != nil || u.hasModifier(p, "vararg") {
			method.Modifiers |= ir.AnyArity
		}
		if p.First("binding_pattern_kind") != nil {
			field := u.field(p, name, u.name(name), typeName, o, nil)
			assignments = append(assignments, u.Node(neutral.Assign, "", p, u.ownMember(field.Name, name), u.Node(neutral.Name, field.Name, name)))
		}
	}
	body := u.Node(neutral.Block, "", class)
	if superArguments.Operand() != nil {
		body.Kids = append(body.Kids, u.Call(ir.Constructor, superArguments, u.Node(neutral.Super, "", superArguments), u.arguments(superArguments)...))
	}
	body.Kids = append(body.Kids, assignments...)
	if u.Method(o.class, method, nil, body, parameters...); len(parameters) > 0 {
		o.constructor = body
	}
}

func (u *unit) declareSecondaryConstructor(n *node, o *owner) {
	method := &ir.Method{Declaration: u.declaration(n, n.First("constructor"))}
	method.Name = ir.Constructor
	defer u.leaveFunction(u.enterMember())
	parameters := u.parameters(n.First("function_value_parameters"), method)
	var delegation *code
	if call := n.First("constructor_delegation_call"); call != nil {
		receiver := neutral.This
		if call.First("super") != nil {
			receiver = neutral.Super
		}
		delegation = u.Call(ir.Constructor, call, u.Node(receiver, "", call), u.arguments(call.First("value_arguments"))...)
	}
	u.Method(o.class, method, nil, u.Node(neutral.Block, "", n, delegation, u.block(n.First("statements"))), parameters...)
}
