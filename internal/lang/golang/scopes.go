package golang

import (
	"strconv"

	"neuroflake/internal/lang/syntax"
)

// variable is a local or a parameter. Each identifier that means it has its number as a Tag.
type variable struct {
	name         string // No other has it, so code can be moved to where it is called.
	declaredType *syntax.Node
	value        *syntax.Node // What it is declared with, if that is one expression of its own.
	closures     int          // How many function literals are around its declaration.
	loops        int          // And how many loops over a range.

	isReceiver, isKey   bool
	assigned, addressed bool
	hasFieldSet         bool
	// inCallback is set when a function literal that is handed to other code changes it, and onGoroutine when one does that surely runs beside its function.
	inCallback, onGoroutine bool
	// shared is set when code that may run on another goroutine assigns it, and counted when that code computes from its old value.
	shared, counted bool
}

// body is what is known of the top-level declaration that is being converted.
type body struct {
	variables  []*variable
	localTypes map[string]*syntax.Node
	// changesOuter holds the parallel subtests that change something which they have not declared.
	changesOuter map[*syntax.Node]bool
	inlineBytes  int32 // How much more of the local functions may be converted where they are called.
	notes        []string
	gotos        map[string]int32
	labels       int
	output       *syntax.Node // The comment that says what an example prints.
	surroundings
}

// surroundings is where in its function the code that is being converted lies.
type surroundings struct {
	firstResult *variable // If results have names.
	loops       int
	inSwitch    bool // A bare break ends that, and no loop.
	inClosure   bool
	isRepeat    bool // The code has been converted already, with the function literals in it.
	inLoop      bool
	inGoroutine bool
	inlined     int
}

// maxInlineGrowth bounds the code that calls of local functions add, as a multiple of their function's own.
const maxInlineGrowth = 8

// begin resolves the locals of a top-level declaration.
func (u *unit) begin(declaration *syntax.Node) {
	u.body = body{inlineBytes: maxInlineGrowth * (declaration.End - declaration.Start)}
	r := resolver{unit: u, visible: map[string]int32{}}
	switch declaration.Kind {
	case "function_declaration", "method_declaration":
		r.function(declaration)
	case "var_spec":
		r.visit(declaration.Child("value"))
	}
}

func (u *unit) variableOf(n *syntax.Node) *variable {
	if !n.Is("identifier") || n.Tag == 0 {
		return nil
	}
	return element(u.variables, int(n.Tag)-1)
}

// globalName returns the text of an identifier that is no local, and else "".
func (u *unit) globalName(n *syntax.Node) string {
	if !n.Is("identifier") || n.Tag != 0 {
		return ""
	}
	return u.text(n)
}

// runs says when a function literal runs.
type runs uint8

const (
	whenCalled runs = iota
	inPlace
	onGoroutine
	asParallelSubtest
)

type resolver struct {
	*unit
	visible map[string]int32
	hidden  []hiddenName
	scope   int // Where in hidden the innermost scope begins.
	first   int // And the first of its variables.
	ranges  int

	closures int
	// How many function literals are around the body of the innermost one of each kind.
	depths  [asParallelSubtest + 1]int
	subtest *syntax.Node
}

type hiddenName struct {
	name     string
	previous int32
}

func (r *resolver) within(visit func()) {
	scope, first := r.scope, r.first
	r.scope, r.first = len(r.hidden), len(r.variables)
	visit()
	for i := len(r.hidden) - 1; i >= r.scope; i-- {
		r.visible[r.hidden[i].name] = r.hidden[i].previous
	}
	r.hidden, r.scope, r.first = r.hidden[:r.scope], scope, first
}

func (r *resolver) declare(name, declaredType, value *syntax.Node) *variable {
	v := &variable{name: "#" + strconv.Itoa(len(r.variables)), declaredType: declaredType, value: value, closures: r.closures, loops: r.ranges}
	if text := r.text(name); name.Is("identifier") && text != "_" {
		r.variables = append(r.variables, v)
		r.hidden = append(r.hidden, hiddenName{text, r.visible[text]})
		name.Tag, r.visible[text] = int32(len(r.variables)), int32(len(r.variables))
		name.Field = declares
	}
	return v
}

// declares is the role that an identifier is given where it declares its variable, since := may also only assign.
const declares = "name"

func (r *resolver) function(n *syntax.Node) {
	r.within(func() {
		for _, role := range []string{"receiver", "parameters", "result"} {
			for parameter := range n.Child(role).Parts {
				for _, name := range withRole(parameter, "name") {
					v := r.declare(name, parameter.Child("type"), nil)
					if v.isReceiver = role == "receiver"; parameter.Is("variadic_parameter_declaration") {
						v.declaredType = nil
					}
				}
			}
		}
		r.all(n.Child("body"))
	})
}

func (r *resolver) all(n *syntax.Node) {
	for part := range n.Parts {
		r.visit(part)
	}
}

func (r *resolver) visit(n *syntax.Node) {
	if n == nil || neverRuns(n) {
		return
	}
	switch n.Kind {
	case "identifier":
		n.Tag = r.visible[r.text(n)]
	case "block", "if_statement", "expression_switch_statement", "expression_case", "default_case", "type_case", "communication_case":
		r.within(func() { r.all(n) })
	case "for_statement":
		ranges := r.ranges
		r.within(func() { r.all(n) })
		r.ranges = ranges
	case "type_switch_statement":
		r.within(func() { r.typeSwitch(n) })
	case "range_clause":
		r.rangeClause(n)
	case "var_spec", "const_spec":
		r.visit(n.Child("value"))
		r.declareAll(withRole(n, "name"), n.Child("type"), partsOf(n.Child("value")))
	case "short_var_declaration", "receive_statement", "assignment_statement":
		r.assignment(n)
	case "inc_statement", "dec_statement":
		r.assign(n.Operand(), true)
	case "unary_expression":
		r.all(n)
		if v := r.variableOf(n.Operand()); v != nil && n.Child("operator").Is("&") {
			v.addressed = true
		}
	case "type_spec", "type_alias":
		if r.localTypes == nil {
			r.localTypes = map[string]*syntax.Node{}
		}
		r.localTypes[r.text(n.Child("name"))] = n.Child("type")
	case "goto_statement":
		r.noteGoto(n)
	case "func_literal":
		r.closure(n, whenCalled)
	case "go_statement":
		r.call(n.Operand(), onGoroutine)
	case "call_expression":
		r.call(n, inPlace)
	default:
		r.all(n)
	}
}

func (r *resolver) typeSwitch(n *syntax.Node) {
	r.visit(n.Child("initializer"))
	r.visit(n.Child("value"))
	r.declare(n.Child("alias").Operand(), nil, nil)
	for clause := range n.Parts {
		if clause.Field == "" {
			r.visit(clause)
		}
	}
}

func (r *resolver) rangeClause(n *syntax.Node) {
	r.visit(n.Child("right"))
	r.ranges++
	over := r.typeOf(n.Child("right"))
	for i, name := range partsOf(n.Child("left")) {
		switch {
		case n.First(":=") == nil:
			r.assign(name, false)
		case i == 0 && !r.definition(over).Is("channel_type"):
			r.declare(name, r.definition(over).Child("key"), nil).isKey = true
		default:
			r.declare(name, r.elementType(over), nil)
		}
	}
}

func (r *resolver) declareAll(names []*syntax.Node, declaredType *syntax.Node, values []*syntax.Node) {
	for i, name := range names {
		t, value := declaredType, element(values, i)
		switch {
		case int(r.visible[r.text(name)]) > r.first: // The scope has it already.
			r.assign(name, false)
			continue
		case t != nil:
		case value != nil:
			t = r.typeOf(value)
		case len(values) == 1:
			t = resultType(r.results[r.globalName(values[0].Child("function"))], i)
		}
		r.declare(name, t, value)
	}
}

func (r *resolver) assignment(n *syntax.Node) {
	r.visit(n.Child("right"))
	targets, values := partsOf(n.Child("left")), sidesOf(n.Child("right"))
	if n.First(":=") != nil {
		r.declareAll(targets, nil, values)
		return
	}
	for i, target := range targets {
		if r.visit(target); r.appendsTo(target, element(values, i)) {
			r.noteChange(target)
		} else {
			r.assign(target, n.First("=") == nil)
		}
	}
}

// sidesOf returns the expressions of a list, or the one that stands in its place.
func sidesOf(n *syntax.Node) []*syntax.Node {
	if n.Is("expression_list") {
		return partsOf(n)
	}
	return []*syntax.Node{n}
}

func (r *resolver) assign(target *syntax.Node, counts bool) {
	r.visit(target)
	r.noteChange(target)
	v := r.variableOf(target)
	if v == nil {
		return
	}
	v.assigned = true
	// A callback may run anywhere. What it sets is mostly a flag or a count, which has no value to lose track of.
	if r.isInCallback(v) && (v.value == nil || isLiteral(v.value)) || r.isOnGoroutine(v) {
		v.shared, v.counted = !v.isReceiver, v.counted || counts
	}
}

func (r *resolver) isInCallback(v *variable) bool {
	return v.closures < r.depths[whenCalled] && r.File.TestCode
}

func (r *resolver) isOnGoroutine(v *variable) bool {
	return v.closures < max(r.depths[onGoroutine], r.depths[asParallelSubtest])
}

func (r *resolver) noteChange(target *syntax.Node) {
	isField := false
	for target.Is("selector_expression") || target.Is("index_expression") {
		target, isField = target.Operand(), target.Is("selector_expression")
	}
	v := r.variableOf(target)
	if v != nil {
		v.hasFieldSet, v.inCallback, v.onGoroutine = v.hasFieldSet || isField, v.inCallback || r.isInCallback(v), v.onGoroutine || r.isOnGoroutine(v)
	}
	if r.subtest != nil && r.text(target) != "_" && (v == nil || v.closures < r.depths[asParallelSubtest]) {
		if r.changesOuter == nil {
			r.changesOuter = map[*syntax.Node]bool{}
		}
		r.changesOuter[r.subtest] = true
	}
}

// call takes when the function itself runs.
func (r *resolver) call(n *syntax.Node, when runs) {
	function := n.Child("function")
	if function.Is("func_literal") {
		r.closure(function, when)
	} else {
		r.visit(function)
	}
	if owner, name := r.qualified(function); owner == "os" && (name == "Setenv" || name == "Chdir") {
		r.noteChange(function)
	}
	for argument := range n.Child("arguments").Parts {
		if argument.Is("func_literal") {
			r.closure(argument, r.whenGivenTo(function, argument))
		} else {
			r.visit(argument)
		}
	}
}

func (r *resolver) whenGivenTo(function, closure *syntax.Node) runs {
	switch name := r.text(function.Child("field")); {
	case name == "Go", name == "AfterFunc":
		return onGoroutine
	case name == "Run" && r.beginsParallel(closure):
		return asParallelSubtest
	case name == "Run", name == "Cleanup", name == "Fuzz", name == "Test":
		return inPlace
	}
	return whenCalled
}

func (r *resolver) closure(n *syntax.Node, when runs) {
	depths, subtest := r.depths, r.subtest
	r.closures++
	if r.depths[when] = r.closures; when == asParallelSubtest {
		r.subtest = n
	}
	r.function(n)
	r.closures--
	r.depths, r.subtest = depths, subtest
}
