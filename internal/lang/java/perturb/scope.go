package perturb

import "slices"

// variable is a name declared within a method.
type variable struct {
	name string
	// declaredType is nil when the source gives none, or puts brackets after the name.
	declaredType *node
	mentions     []*node // The declaration and every use.
	// pinned marks a variable that cannot be renamed with certainty.
	pinned bool
	// foreignDepth counts the classes of unknown ancestry around the declaration.
	foreignDepth int
}

// resolver binds the names in one method to their declarations.
type resolver struct {
	*Source
	variables    []*variable
	visible      map[string][]*variable // By name, innermost last.
	open         []*variable            // The visible ones in order of declaration.
	patterns     map[string]bool
	foreignDepth int
}

// variablesOf returns the variables of a method in order of declaration.
func (s *Source) variablesOf(method *node) []*variable {
	r := &resolver{Source: s, visible: map[string][]*variable{}, patterns: map[string]bool{}}
	r.visit(method)
	for _, v := range r.variables {
		// The scope of a pattern's variable follows the flow of control, which is not traced here.
		v.pinned = v.pinned || r.patterns[v.name]
	}
	return r.variables
}

func (r *resolver) visit(n *node) {
	if n == nil {
		return
	}
	switch n.Kind {
	case "identifier":
		r.use(n)
	case "type_identifier":
		r.pin(n) // The parser can take (a) - b for a cast.
	case "block", "constructor_body", "switch_block", "for_statement", "catch_clause", "method_declaration":
		defer r.leave(len(r.open))
		r.visitParts(n)
	case "constructor_declaration":
		defer r.leave(len(r.open))
		r.declareMembers(n.Child("parameters")) // A record's constructor must repeat its components' names.
		r.visit(n.Child("body"))
	case "local_variable_declaration", "spread_parameter":
		r.declareEach(n)
	case "formal_parameter", "catch_formal_parameter", "resource":
		r.declareOne(n)
	case "enhanced_for_statement":
		defer r.leave(len(r.open))
		r.visit(n.Child("value"))
		r.declare(n.Child("name"), typeOf(n, n))
		r.visit(n.Child("body"))
	case "try_with_resources_statement":
		r.visitTry(n)
	case "lambda_expression":
		r.visitLambda(n)
	case "object_creation_expression", "class_declaration", "record_declaration", "enum_declaration", "interface_declaration":
		r.visitClass(n)
	default:
		r.visitOther(n)
	}
}

// visitOther leaves out the identifiers that are not variables.
func (r *resolver) visitOther(n *node) {
	switch n.Kind {
	case "break_statement", "continue_statement", "scoped_identifier":
	case "labeled_statement":
		r.visit(lastChild(n))
	case "method_reference":
		r.visit(n.Operand())
	case "instanceof_expression":
		r.patterns[r.file.Text(n.Child("name"))] = true
		r.visitParts(n)
	case "type_pattern", "record_pattern_component":
		r.patterns[r.file.Text(n.First("identifier"))] = true
	case "switch_label":
		for part := range n.Parts {
			if part.Is("identifier") {
				r.pin(part) // It may be an enum's constant.
			}
		}
		r.visitParts(n)
	default:
		r.visitParts(n)
	}
}

func (r *resolver) visitParts(n *node) {
	for part := range n.Parts {
		if part.Field != "name" && part.Field != "field" && part.Field != "key" {
			r.visit(part)
		}
	}
}

func (r *resolver) visitTry(try *node) {
	mark := len(r.open)
	for part := range try.Parts {
		r.visit(part)
		if part.Field == "body" {
			r.leave(mark) // The handlers do not see the resources.
		}
	}
}

func (r *resolver) visitLambda(lambda *node) {
	defer r.leave(len(r.open))
	switch parameters := lambda.Child("parameters"); {
	case parameters.Is("identifier"):
		r.declare(parameters, nil)
	case parameters.Is("inferred_parameters"):
		for name := range parameters.Parts {
			r.declare(name, nil)
		}
	default:
		r.visit(parameters)
	}
	r.visit(lambda.Child("body"))
}

// visitClass handles local and anonymous classes, whose fields hide the locals around them.
func (r *resolver) visitClass(class *node) {
	body := class.Child("body")
	if class.Is("object_creation_expression") {
		body = class.First("class_body")
		for part := range class.Parts {
			if part != body {
				r.visit(part)
			}
		}
	}
	if body == nil {
		return
	}
	defer r.leave(len(r.open))
	if r.mayInheritFields(class) {
		r.foreignDepth++
		defer func() { r.foreignDepth-- }()
	}
	r.declareMembers(class.Child("parameters"))
	r.declareMembers(body)
	r.visitParts(body)
}

// fieldlessTypes are the JDK's usual supertypes of anonymous classes. None passes on a field named like a local.
var fieldlessTypes = []string{
	"Object", "Thread", "Runnable", "Callable", "Comparator", "Iterator", "Iterable", "TimerTask", "ThreadFactory",
	"Supplier", "Consumer", "Function", "Predicate", "BiConsumer", "BiFunction", "Executor", "AutoCloseable", "Closeable",
}

func (r *resolver) mayInheritFields(class *node) bool {
	supertypes := []*node{class.Child("type"), class.Child("superclass").Operand()}
	supertypes = slices.AppendSeq(supertypes, class.Child("interfaces").Operand().Parts)
	supertypes = slices.AppendSeq(supertypes, class.First("extends_interfaces").Operand().Parts)
	return slices.ContainsFunc(supertypes, func(supertype *node) bool {
		return supertype != nil && !slices.Contains(fieldlessTypes, r.rawType(supertype))
	})
}

// rawType returns a type's text without its type arguments.
func (s *Source) rawType(typ *node) string {
	if typ.Is("generic_type") {
		typ = typ.Operand()
	}
	return s.file.Text(typ)
}

// declareMembers declares fields and the like, which hide locals and keep their names.
func (r *resolver) declareMembers(parent *node) {
	for member := range parent.Parts {
		switch member.Kind {
		case "field_declaration", "constant_declaration", "spread_parameter", "enum_body_declarations":
			r.declareMembers(member)
		case "variable_declarator", "formal_parameter", "enum_constant":
			r.declare(member.Child("name"), nil).pinned = true
		}
	}
}

func (r *resolver) declareEach(declaration *node) {
	for part := range declaration.Parts {
		if part.Is("variable_declarator") {
			r.declare(part.Child("name"), typeOf(declaration, part))
			r.visit(part.Child("value"))
		} else {
			r.visit(part)
		}
	}
}

func (r *resolver) declareOne(declaration *node) {
	if name := declaration.Child("name"); name != nil {
		v := r.declare(name, typeOf(declaration, declaration))
		// Frameworks bind an annotated parameter by its name.
		v.pinned = v.pinned || containsKind(declaration.First("modifiers"), "annotation", "marker_annotation")
	}
	r.visitParts(declaration)
}

func typeOf(declaration, declarator *node) *node {
	if declarator.Child("dimensions") != nil {
		return nil
	}
	return declaration.Child("type")
}

func (r *resolver) declare(name, declaredType *node) *variable {
	v := &variable{name: r.file.Text(name), declaredType: declaredType, mentions: []*node{name}, foreignDepth: r.foreignDepth}
	v.pinned = !name.Is("identifier") || v.name == "_"
	r.variables, r.open = append(r.variables, v), append(r.open, v)
	r.visible[v.name] = append(r.visible[v.name], v)
	return v
}

// leave closes the scopes that were opened since open had the given length.
func (r *resolver) leave(mark int) {
	for _, v := range r.open[mark:] {
		r.visible[v.name] = r.visible[v.name][:len(r.visible[v.name])-1]
	}
	r.open = r.open[:mark]
}

func (r *resolver) find(name *node) *variable {
	if candidates := r.visible[r.file.Text(name)]; len(candidates) > 0 {
		return candidates[len(candidates)-1]
	}
	return nil
}

func (r *resolver) use(name *node) {
	if v := r.find(name); v != nil {
		v.mentions = append(v.mentions, name)
		// An inherited field of the same name would win over the local.
		v.pinned = v.pinned || r.foreignDepth > v.foreignDepth
	}
}

func (r *resolver) pin(name *node) {
	if v := r.find(name); v != nil {
		v.pinned = true
	}
}
