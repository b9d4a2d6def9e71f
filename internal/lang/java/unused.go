package java

import "slices"

// dropUnused removes the locals that nothing reads and whose value has no effect, such as text that was
// only logged, and the local classes that nothing names. It reports whether it found any.
func (b *body) dropUnused(block *node) bool {
	dropped := b.hasLocalClass && b.dropUnusedClasses(block)
	if len(b.locals) == 0 {
		return dropped
	}
	for i := range b.locals {
		b.locals[i].uses = 0
	}
	b.countUses(block, 1)
	return slices.ContainsFunc(b.locals, func(v local) bool { return v.uses == 0 }) && b.dropUnusedIn(block) || dropped
}

func (b *body) countUses(n *node, step int) {
	if n.Kind == kindLocal && n.Field != "name" {
		b.locals[n.Tag].uses += step
	}
	for i := range n.Children {
		child := &n.Children[i]
		if n.Kind == "block" {
			if filled := b.filledLocal(child); filled != nil {
				filled.uses -= step // Its mention here is no use.
			}
		}
		b.countUses(child, step)
	}
}

// dropUnusedIn goes backwards, so that a local read only by a dropped one goes too.
func (b *body) dropUnusedIn(n *node) (dropped bool) {
	droppedHere := false
	for i := len(n.Children) - 1; i >= 0; i-- {
		child := &n.Children[i]
		if n.Kind == "block" {
			if filled := b.filledLocal(child); filled != nil && filled.uses == 0 {
				filled.uses++
				b.countUses(child, -1)
				child.Kind, droppedHere = "", true
				continue
			}
		}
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

func isClassDeclaration(n *node) bool {
	return n.Is("class_declaration") || n.Is("record_declaration") || n.Is("enum_declaration") || n.Is("interface_declaration")
}

func (b *body) dropUnusedClasses(block *node) (dropped bool) {
	mentioned := map[string]bool{}
	block.Walk(func(n *node) bool {
		if n.Kind == "type_identifier" || n.Kind == "identifier" && n.Field != "name" {
			mentioned[b.text(n)] = true
		}
		return true
	})
	block.Walk(func(n *node) bool {
		if before := len(n.Children); n.Kind == "block" {
			n.Children = slices.DeleteFunc(n.Children, func(child node) bool { return isClassDeclaration(&child) && !mentioned[b.text(child.Child("name"))] })
			dropped = dropped || len(n.Children) < before
		}
		return true
	})
	return dropped
}
