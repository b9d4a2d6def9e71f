package neutral

import (
	"slices"

	"neuroflake/internal/analysis/ir"
)

// maxRounds bounds the alternation of two steps that each give the other more to remove.
const maxRounds = 4

// simplify returns a body without the code that cannot run or has no effect, as a Block with no blocks directly within.
func (u *Unit) simplify(body *Node) *Node {
	for range maxRounds {
		body = u.block(body)
		countUses(body, 1)
		dropped := u.dropUnused(body)
		if countUses(body, -1); !dropped {
			break
		}
	}
	countUses(body, 1)
	return body
}

func (u *Unit) block(n *Node) *Node {
	switch {
	case n == nil:
		return u.node(Block, "")
	case !n.Is(Block):
		n = u.Beside(Block, "", n, n)
	}
	n.Kids = u.statements(make([]*Node, 0, len(n.Kids)), n.Kids)
	return n
}

func jumps(n *Node) bool { return n.Is(Return) || n.Is(Throw) || n.Is(Break) || n.Is(Continue) }

func (u *Unit) statements(out, statements []*Node) []*Node {
	for _, n := range statements {
		if len(out) > 0 && jumps(out[len(out)-1]) {
			break
		}
		out = u.statement(out, n)
	}
	return out
}

// statement appends what is left of one.
func (u *Unit) statement(out []*Node, n *Node) []*Node {
	switch {
	case n == nil:
		return out
	case n.Kind == Block:
		return u.statements(out, n.Kids)
	case n.Kind == If:
		return u.branch(out, n)
	case n.Kind == Loop, n.Kind == Each:
		return u.loop(out, n)
	case n.Kind == Try:
		return u.try(out, n)
	case n.Kind == Defer && !n.Kid(0).Is(Call) || n.Kind == Defer && listed(u.style.Logging, n.Kid(0)):
		if n.Kids = []*Node{u.block(n.Kid(0))}; isEmpty(n.Kids[0]) {
			return out
		}
		return append(out, n)
	case n.Kind == Inline && len(n.Kids) > 0:
		if n.Kids[0] = u.block(n.Kids[0]); isEmpty(n.Kids[0]) {
			return out
		}
		return append(out, n)
	case listed(u.style.Logging, n):
		return u.statements(out, n.Kids)
	case n.Kind == Operator && n.Name != ir.And && n.Name != ir.Or && n.Name != ir.Choice && n.Name != ir.Index, n.Kind == Labelled:
		return u.statements(out, n.Kids) // Its own value is not used.
	case u.isInert(n):
		return out
	}
	return append(out, u.expression(n))
}

func isEmpty(block *Node) bool { return len(block.Kids) == 0 }

// expression simplifies the functions and blocks within a node whose value may be used.
func (u *Unit) expression(n *Node) *Node {
	switch {
	case n == nil:
	case (n.Kind == Function || n.Kind == Inline) && len(n.Kids) > 0:
		n.Kids[0] = u.block(n.Kids[0])
	case n.Kind == Block && len(n.Kids) > 0:
		last := len(n.Kids) - 1
		if n.Kids = append(u.statements(nil, n.Kids[:last]), u.expression(n.Kids[last])); len(n.Kids) == 1 {
			return n.Kids[0]
		}
	case n.Kind == If && truthOf(n.Kid(0)) == holds:
		return u.expression(n.Kid(1))
	case n.Kind == If && truthOf(n.Kid(0)) == fails:
		return u.expression(n.Kid(2))
	case n.Kind == Loop, n.Kind == Each, listed(u.style.Logging, n):
		return u.block(n)
	default:
		for i, kid := range n.Kids {
			n.Kids[i] = u.expression(kid)
		}
	}
	return n
}

func (u *Unit) branch(out []*Node, n *Node) []*Node {
	condition := u.expression(n.Kid(0))
	switch truthOf(condition) {
	case holds:
		return u.statement(out, n.Kid(1))
	case fails:
		return u.statement(out, n.Kid(2))
	}
	n.Kids = []*Node{condition, u.block(n.Kid(1)), u.block(n.Kid(2))}
	if isEmpty(n.Kids[1]) && isEmpty(n.Kids[2]) {
		return u.statement(out, condition)
	}
	if u.style.Branch != nil {
		if replaced := u.style.Branch(u, n); replaced != nil {
			return u.statements(out, replaced)
		}
	}
	return append(out, n)
}

func (u *Unit) loop(out []*Node, n *Node) []*Node {
	for len(n.Kids) < 2 {
		n.Kids = append(n.Kids, nil)
	}
	head := u.expression(n.Kids[0])
	if n.Kind == Each && hasNoElements(head) || n.Kind == Loop && failsAtFirst(head, out) {
		return out
	}
	n.Kids[0], n.Kids[1] = head, u.block(n.Kids[1])
	isIdle := !slices.ContainsFunc(n.Kids[1].Kids, func(statement *Node) bool { return !statement.Is(Continue) && !statement.Is(Break) })
	switch update := n.Kid(2); {
	case isIdle && n.Kind == Each && u.isInert(head):
		return out
	case isIdle && n.Kind == Loop && isCounted(head) && u.isInert(head) && update.Is(Assign) && update.Kid(0).Is(local):
		return out
	}
	return append(out, n)
}

func (u *Unit) try(out []*Node, n *Node) []*Node {
	body, always := u.block(n.Kid(0)), u.block(n.Kid(1))
	if !slices.ContainsFunc(body.Kids, func(statement *Node) bool { return !statement.Is(Declare) || !u.isInert(statement.Kid(0)) }) {
		return append(append(out, body.Kids...), always.Kids...) // Nothing in it can throw.
	}
	kids := []*Node{body, always}
	for _, handler := range n.from(2) {
		kids = append(kids, u.block(handler))
	}
	if n.Kids = kids; len(kids) == 2 && isEmpty(always) {
		return append(out, body.Kids...)
	}
	return append(out, n)
}

// isInert reports whether evaluating an expression changes nothing.
func (u *Unit) isInert(n *Node) bool {
	if n == nil {
		return true
	}
	switch n.Kind {
	case Text, Number, Null, Name, Namespace, This, Super, ClassLiteral, Function, local:
		return true
	case Call, New:
		if !listed(u.style.Idle, n) {
			return false
		}
	case Operator:
		if n.Name == ir.Index { // It may be meant to throw.
			return false
		}
	case Member, Cast, Labelled:
	default:
		return false
	}
	return !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return !u.isInert(kid) })
}

// listed reports whether a node is a call or construction that a Style's set holds.
func listed(set map[string]bool, n *Node) bool {
	var owner, name string
	switch receiver := n.Kid(0); {
	case n.Is(New):
		owner, name = ir.SimpleName(n.Name), ir.Constructor
	case !n.Is(Call):
		return false
	case receiver == nil, receiver.Is(Namespace) && receiver.Name == "":
		owner, name = ir.Global, n.Name
	case receiver.Is(Namespace):
		owner, name = ir.SimpleName(ir.Imported(receiver.Name)), n.Name
	case receiver.Is(local): // Its name must not matter.
		owner, name = ir.SimpleName(receiver.variable.typeName), n.Name
	default:
		owner, name = receiver.Name, n.Name
	}
	return set[owner+"."+name] || set[owner+".*"]
}

// setsLocal returns the local that a statement does nothing but declare or assign, or nil.
func setsLocal(n *Node) (v *variable, value *Node) {
	switch {
	case n.Is(Declare):
		return n.variable, n.Kid(0)
	case n.Is(Assign) && n.Kid(0).Is(local):
		return n.Kids[0].variable, n.Kid(1)
	}
	return nil, nil
}

func countUses(n *Node, step int) {
	if n == nil {
		return
	}
	if n.Kind == local {
		n.variable.uses += step
	}
	for _, kid := range n.Kids {
		if v, value := setsLocal(kid); v != nil && n.Kind == Block {
			kid = value
		}
		countUses(kid, step)
	}
}

// dropUnused leaves of each local that nothing reads only the effects of its values.
// It goes backwards, so that a local read only by a dropped one goes too.
func (u *Unit) dropUnused(n *Node) (dropped bool) {
	if n == nil {
		return false
	}
	for i, kid := range slices.Backward(n.Kids) {
		if v, value := setsLocal(kid); n.Kind == Block && v != nil && v.uses == 0 {
			if kid, dropped = value, true; u.isInert(value) {
				countUses(value, -1)
				kid = nil
			}
			n.Kids[i] = kid
		}
		dropped = u.dropUnused(kid) || dropped
	}
	return dropped
}
