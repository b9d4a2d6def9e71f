package java

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
)

// Kinds of node that the canonical form adds to the grammar's.
const (
	kindLocal   = "local"   // An identifier bound to body.locals[Tag].
	kindDeclare = "declare" // One local's declaration: type, name, and perhaps dimensions and value.
	kindText    = "text"    // A string constant whose content is body.texts[Tag].
)

// body is the state of bringing one method into canonical form.
type body struct {
	*unit
	members *members
	locals  []local
	texts   [][]byte
	hidden  []hiddenName

	hasLocalClass bool
}

// local is a local variable or parameter.
type local struct {
	typeName    string
	assignments int  // Other than its declaration.
	idle        bool // It holds one new object, which does nothing until it is used.
	constant    constant
	uses        int
}

// maxSimplifyRounds bounds the alternation of two steps that each give the other more to remove.
const maxSimplifyRounds = 4

func (u *unit) lowerBody(method *ir.Method, m *members, parameters, block *node) {
	b := &body{unit: u, members: m}
	if u.options.Raw {
		method.Canonical = ir.Pack(u.rawTokens(block), nil)
		return
	}
	b.bindMethod(parameters, block)
	for range maxSimplifyRounds {
		b.simplifyFunctionBody(block)
		if !b.dropUnused(block) {
			break
		}
	}
	b.emitOps(method, parameters, block)
	if u.options.AllTokens || couldBeTest(method) {
		b.emitTokens(method, block)
	}
}

// couldBeTest errs towards yes: what is inherited or composed is not known until the program is linked.
func couldBeTest(m *ir.Method) bool {
	switch {
	case m.Name == ir.Constructor:
		return false
	case m.Class.Name == "" || hasAnnotation(&m.Class.Declaration, "Test"):
		return true
	case m.ResultName == "void":
		return len(m.Parameters) == 0 || len(m.Annotations) > 0
	}
	return len(m.Annotations) > 0 && m.Class.File.TestCode ||
		slices.ContainsFunc(m.Annotations, func(a ir.Annotation) bool { return strings.Contains(a.Name, "Test") })
}

// synthetic makes a node that stands where at does.
func synthetic(kind string, at *node, children ...node) node {
	return node{Kind: kind, Named: true, Children: children, Line: at.Line, EndLine: at.EndLine}
}

func statementOf(expression node) node {
	expression.Field = ""
	return synthetic("expression_statement", &expression, expression, node{Kind: ";", Line: expression.EndLine})
}

// replace puts another node in n's place, in n's role.
func replace(n *node, with node) {
	with.Field = n.Field
	*n = with
}

func operator(n *node) string {
	if op := n.Child("operator"); op != nil {
		return op.Kind
	}
	return ""
}
