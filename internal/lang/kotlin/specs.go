package kotlin

import (
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/kotlin/kotlinsyntax"
	"neuroflake/internal/lang/neutral"
)

// A Kotest spec declares its tests by calls. Each becomes a method of the spec's class, as does each hook and the rest of each
// container's code, and the locals of containers become fields. An annotation says what such a method is.
const (
	// specPart has as its Words the function that declared the method, and the path of the container that it is in.
	specPart = "kotest part"
	// freshInstances marks a spec that is made anew for its tests.
	freshInstances = "kotest instances"
	// containerCode stands for the function in the annotation of a container's own code.
	containerCode = "container"
)

type spec struct {
	containers, depth int
	names             map[string]int // Counts the members of each name, and the titles in each container.
}

var (
	declaresTest      = lang.NameSet("test it should then Then expect scenario")
	declaresContainer = lang.NameSet("context Context describe feature given Given when When and And")
	// namesByReceiver holds the infix functions of WordSpec.
	namesByReceiver = lang.NameSet("should Should when When")
	declaresHook    = lang.NameSet("beforeSpec beforeTest beforeEach beforeAny beforeContainer afterSpec afterTest afterEach afterAny afterContainer afterProject")
)

func (u *unit) mayBeSpec(class *ir.Class) bool {
	return u.usesMatchers || u.File.TestCode && strings.HasSuffix(class.Extends, "Spec")
}

func specBody(superArguments *node) *node {
	if body := valueOf(lastPart(superArguments)); body.Is("lambda_literal") {
		return body
	}
	return nil
}

// specCall is the declaration of a test or a container.
type specCall struct {
	function        string
	title, lambda   *node
	holds, disabled bool
}

// readSpecCall returns nil for any other statement.
func (u *unit) readSpecCall(n *node) *specCall {
	c, s := u.readCall(n), &specCall{}
	if n.Is("additive_expression") && n.First("-") != nil && lastChild(n).Is("lambda_literal") { // FreeSpec.
		c = &call{receiver: firstChild(n), lambda: lastChild(n), name: "-", isInfix: true}
	}
	if s.lambda = c.lambda; s.lambda == nil {
		return nil
	}
	configured := c
	if c.isInfix {
		if configured = u.readCall(c.receiver); configured.name == "config" {
			c.receiver = configured.receiver
		}
	} else if c.name == "config" {
		if c = u.readCall(c.receiver); c.whole.Is(kotlinsyntax.StringLiteral) {
			c.receiver = c.whole
		}
	}
	s.disabled = configured.name == "config" && u.tree.Text(u.named(configured, "enabled")) == "false"
	name := c.name
	if rest, found := strings.CutPrefix(name, "x"); found {
		name, s.disabled = rest, true
	} else if rest := strings.TrimPrefix(name, "f"); declaresTest[rest] || declaresContainer[rest] { // Focused.
		name = rest
	}
	switch {
	case c.isInfix && (name == "-" || namesByReceiver[name]) && c.receiver.Is(kotlinsyntax.StringLiteral):
		s.title, s.holds = c.receiver, true
	case name == "" && c.receiver.Is(kotlinsyntax.StringLiteral):
		s.title = c.receiver
	case c.receiver == nil && len(c.arguments) > 0 && (declaresTest[name] || declaresContainer[name]):
		s.title, s.holds = c.positional(0), declaresContainer[name]
	default:
		return nil
	}
	s.function = strings.ToLower(name)
	return s
}

func (u *unit) declareSpecBody(statements *node, o *owner) { u.declareContainer(statements, o, "/") }

func (u *unit) declareContainer(statements *node, o *owner, path string) {
	if statements == nil || o.spec.depth >= maxClassDepth {
		return
	}
	o.spec.depth++
	defer func() { o.spec.depth-- }()
	defer u.leaveFunction(u.enterMember())
	own := &owner{class: o.class, depth: o.depth, constructor: u.Node(neutral.Block, "", statements), spec: o.spec}
	u.Method(o.class, u.specMethod(ir.Constructor, containerCode, path, statements, nil), nil, own.constructor)
	u.surveyProperties(statements)
	u.declareSpecStatements(statements, own, path)
}

func (u *unit) declareSpecStatements(statements *node, o *owner, path string) {
	for n := range statements.Parts {
		switch s, c := u.readSpecCall(n), u.readCall(n); {
		case s != nil:
			u.declareSpecCall(s, n, o, path)
		case c.receiver == nil && c.lambda != nil && declaresHook[c.name]:
			u.declareSpecLambda(u.specMethod(c.name, c.name, path, n, nil), nil, c.lambda, o)
		case n.Is("property_declaration") && propertyName(n) != nil:
			value, name := u.initialValue(n), propertyName(n)
			u.field(n, name, u.share(u.name(name), o), u.declaredType(n.First("variable_declaration")), o, value).Local = true
		case n.Is("function_declaration"):
			u.declareFunction(n, o)
		case n.Is("class_declaration"):
			u.declareClass(n, o)
		case n.Is("if_expression") && u.holdsSpecCalls(n):
			for branch := range n.Parts {
				u.declareSpecStatements(branch.First("statements"), o, path)
			}
		case !u.holdsSpecCalls(n): // Tests that a loop or a table makes have no names before they run.
			u.initialise(o, u.statement(n))
		}
	}
}

var makesTests = lang.NameSet("withData withTests withContexts withIts withShoulds include")

func (u *unit) holdsSpecCalls(n *node) (holds bool) {
	n.Walk(func(part *node) bool {
		if part.Is("call_expression") || part.Is("infix_expression") || part.Is("additive_expression") {
			holds = holds || u.readSpecCall(part) != nil || makesTests[u.readCall(part).name]
		}
		return !holds
	})
	return holds
}

// share makes a container's local a field, under a name that no other container's has.
func (u *unit) share(name string, o *owner) (field string) {
	field = name
	if o.spec.names[name]++; o.spec.names[name] > 1 {
		field += "$" + strconv.Itoa(o.spec.names[name])
	}
	u.properties[field] = u.properties[name]
	u.declare(name, "", nil, nil)
	u.locals[name].member = field
	return field
}

func (u *unit) declareSpecCall(s *specCall, n *node, o *owner, path string) {
	title, isStatic := u.title(s.title)
	title, isBanged := strings.CutPrefix(title, "!")
	title = strings.TrimSpace(strings.TrimPrefix(title, "f:"))
	s.disabled = s.disabled || isBanged
	// A container that is disabled, or declares nothing, is reported as a test itself.
	if s.holds && !s.disabled && u.holdsSpecCalls(s.lambda) {
		o.spec.containers++
		u.declareContainer(s.lambda.First("statements"), o, path+strconv.Itoa(o.spec.containers)+"/")
		return
	}
	if !isStatic || title == "" {
		return
	}
	key := path + title
	if o.spec.names[key]++; o.spec.names[key] > 1 {
		title = "(" + strconv.Itoa(o.spec.names[key]-1) + ") " + title
	}
	method := u.specMethod(title, s.function, path, n, s.title)
	method.Annotations[0].Disabled = s.disabled
	u.declareSpecLambda(method, n, s.lambda, o)
}

func (u *unit) specMethod(name, function, path string, at, nameAt *node) *ir.Method {
	method := &ir.Method{Declaration: u.Declaration(name, at, nameAt, ir.Private), ResultName: "void"}
	method.Annotations = []ir.Annotation{{Name: specPart, Words: []string{u.Keep(function), path}}}
	return method
}

func (u *unit) declareSpecLambda(method *ir.Method, asTest, lambda *node, o *owner) {
	defer u.leaveFunction(u.enterMember())
	if !u.usesVirtualTime {
		u.context.clock = realClock
	}
	u.Method(o.class, method, asTest, u.splice(lambda, u.lambdaParameters(lambda, false)...))
}

var unescaped = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\$`, `$`, `\n`, " ", `\t`, " ", `\r`, " ", `\b`, "\b")

// title returns a test's name as Kotest tidies it, if that is known before it runs.
func (u *unit) title(n *node) (title string, isStatic bool) {
	var parts []string
	for ; n.Is("additive_expression"); n = firstChild(n) {
		parts = append(parts, u.constantText(lastChild(n)))
	}
	if parts = append(parts, u.constantText(n)); slices.Contains(parts, "") {
		return "", false
	}
	slices.Reverse(parts)
	return strings.Join(strings.Fields(strings.Join(parts, "")), " "), true
}

// constantText returns what a string without templates stands for, or "".
func (u *unit) constantText(n *node) string {
	written := strings.TrimLeft(u.tree.Text(n), "$")
	switch {
	case !n.Is(kotlinsyntax.StringLiteral) || n.Operand() != nil || len(written) < len(`""`):
		return ""
	case strings.HasPrefix(written, `"""`):
		return strings.TrimSuffix(written[len(`"""`):], `"""`)
	}
	if text, err := strconv.Unquote(written); err == nil { // Go has the same escapes, but for \$ and \'.
		return text
	}
	return unescaped.Replace(written[1 : len(written)-1])
}
