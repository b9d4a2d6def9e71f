package python

import (
	"slices"
	"strconv"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// A default such as items=[] is made once, so all calls that leave the argument out share it.

// sharedDefaults gives each such default a static field, and returns the statements that let the parameters stand for those.
func (c *converter) sharedDefaults(method *ir.Method, parameters []parameter) (prologue []*node) {
	for i, p := range parameters {
		value := p.at.Child("value")
		if !c.isEmptyCollection(value) {
			continue
		}
		position := strconv.Itoa(i)
		name := method.Name + "(default of argument " + strconv.Itoa(i+1) + ")"
		c.Field(c.class.Class, c.Declaration(name, value, nil, ir.Static|ir.Final), "", value, c.expression(value))
		c.note(&method.Declaration, shares, position, name)
		prologue = append(prologue, c.assign(value, c.name(p.name, value), c.Node(neutral.Operator, ir.Choice, value, c.name(p.name, value), c.own(name, value))))
	}
	return prologue
}

func (c *converter) isEmptyCollection(n *syntax.Node) bool {
	return n != nil && slices.Contains([]string{"[]", "{}", "list()", "dict()", "set()"}, c.text(n))
}

// notePassedDefaults takes a default for unshared once any call gives the argument, since a summary cannot tell its callers apart.
func notePassedDefaults(call *ir.Op, callee *ir.Method) {
	if callee == nil {
		return
	}
	for pair := range slices.Chunk(shares.words(&callee.Declaration), 2) {
		if position, _ := strconv.Atoi(pair[0]); position < int(call.NumOperands) {
			callee.Class.Field(pair[1]).Modifiers &^= ir.Static
		}
	}
}
