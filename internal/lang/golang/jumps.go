package golang

import (
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// maxLabels bounds the targets of goto statements that count in one function, as each nests what follows it.
const maxLabels = 64

// noteGoto keeps the place of the last goto to each label.
func (r *resolver) noteGoto(n *syntax.Node) {
	if r.gotos == nil {
		r.gotos = map[string]int32{}
	}
	r.gotos[r.text(n.Operand())] = n.Start
}

// labelled converts the rest of a block, from a statement that a goto leads to.
// Code that is jumped back to is a loop, which is how some tests poll.
func (u *unit) labelled(before []*neutral.Node, rest []*syntax.Node, lastGoto int32) []*neutral.Node {
	at := rest[0]
	for i, statement := range before {
		if leaves(statement) { // What follows is reached all the same.
			before[i] = u.Beside(neutral.If, "", statement, nil, statement)
		}
	}
	after := u.statements(u.statement(nil, at), rest[1:])
	if lastGoto < at.Start {
		return append(before, after...)
	}
	return append(before, u.Node(neutral.Loop, "", at, nil, u.Node(neutral.Block, "", at, after...)))
}

func leaves(n *neutral.Node) bool {
	for n.Is(neutral.Block) && len(n.Kids) > 0 {
		n = n.Kids[len(n.Kids)-1]
	}
	return n.Is(neutral.Return) || n.Is(neutral.Throw) || n.Is(neutral.Break) || n.Is(neutral.Continue)
}
