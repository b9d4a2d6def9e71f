package java

import "slices"

// isInert reports whether running n can neither throw nor change anything but a local.
func (b *body) isInert(n *node) bool {
	switch n.Kind {
	case kindText, kindLocal, "true", "false", "null_literal", "character_literal":
		return true
	case kindDeclare:
		return n.Child("value") == nil || b.isInert(n.Child("value"))
	case "binary_expression":
		return operator(n) != "/" && operator(n) != "%" && b.allInert(n)
	case "unary_expression", "array_initializer":
		return b.allInert(n)
	}
	return isNumber(n)
}

func (b *body) allInert(n *node) bool {
	for child := range n.Parts {
		if !b.isInert(child) {
			return false
		}
	}
	return true
}

// dropUnusedLocals removes declarations that nothing reads and whose value has
// no effect, such as text that was only logged. It reports whether it found any.
func (b *body) dropUnusedLocals(block *node) bool {
	if len(b.locals) == 0 {
		return false
	}
	for i := range b.locals {
		b.locals[i].uses = 0
	}
	b.countUses(block, 1)
	return slices.ContainsFunc(b.locals, func(v local) bool { return v.uses == 0 }) && b.dropUnusedIn(block)
}

func (b *body) countUses(n *node, step int) {
	if n.Kind == kindLocal && n.Field != "name" {
		b.locals[n.Tag].uses += step
	}
	for i := range n.Children {
		b.countUses(&n.Children[i], step)
	}
}

// dropUnusedIn goes backwards, so that a local read only by a dropped one goes too.
func (b *body) dropUnusedIn(n *node) (dropped bool) {
	droppedHere := false
	for i := len(n.Children) - 1; i >= 0; i-- {
		child := &n.Children[i]
		if child.Kind == kindDeclare && b.locals[child.Child("name").Tag].uses == 0 && b.isInert(child) {
			b.countUses(child, -1)
			child.Kind, droppedHere = "", true
		} else if b.dropUnusedIn(child) {
			dropped = true
		}
	}
	if droppedHere {
		n.Children = slices.DeleteFunc(n.Children, func(child node) bool { return child.Kind == "" })
	}
	return dropped || droppedHere
}
