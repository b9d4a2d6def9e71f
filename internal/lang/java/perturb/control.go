package perturb

import (
	"fmt"
	"slices"
	"strings"
)

// rewriteLoops gives each loop another shape, where that is certain to do the same.
func rewriteLoops(r *rewriter, method *node) {
	types := r.typesOfSteadyLocals(method)
	jumpy := holdersOfContinue(method)
	var visit func(*node) bool
	visit = func(n *node) bool {
		switch n.Kind {
		case "while_statement":
			r.replaceHeader(n, "for (; "+r.text(n.Child("condition").Operand())+"; ) ")
		case "for_statement":
			// A continue would skip the updates.
			if body := n.Child("body"); !jumpy[body] && endsPlainly(body) {
				r.forToWhile(n)
			}
		case "enhanced_for_statement":
			r.expandForEach(n, types[n.Child("value")])
		default:
			return true
		}
		n.Child("body").Walk(visit) // The header may have been replaced.
		return false
	}
	method.Walk(visit)
}

// typesOfSteadyLocals gives the declared type at each mention of a local that is never assigned again.
func (r *rewriter) typesOfSteadyLocals(method *node) map[*node]*node {
	assigned := map[*node]bool{}
	method.Walk(func(n *node) bool {
		if n.Is("assignment_expression") {
			assigned[n.Child("left")] = true
		}
		return true
	})
	types := map[*node]*node{}
	for _, v := range r.variablesOf(method) {
		if !v.pinned && !slices.ContainsFunc(v.mentions, func(mention *node) bool { return assigned[mention] }) {
			for _, mention := range v.mentions {
				types[mention] = v.declaredType
			}
		}
	}
	return types
}

// holdersOfContinue marks the nodes that hold a continue statement at any depth.
func holdersOfContinue(method *node) map[*node]bool {
	marked := map[*node]bool{}
	var mark func(*node) bool
	mark = func(n *node) bool {
		found := n.Is("continue_statement")
		for part := range n.Parts {
			found = mark(part) || found
		}
		if found {
			marked[n] = true
		}
		return found
	}
	mark(method)
	return marked
}

// endsPlainly reports whether the updates can follow a loop's body. A pattern's variable could leak into them.
func endsPlainly(body *node) bool {
	return isAny(body, "block", "expression_statement") && completes(body)
}

func (r *rewriter) replaceHeader(loop *node, header string) {
	r.replaceRange(loop.Start, loop.Child("body").Start, header)
}

func (r *rewriter) forToWhile(loop *node) {
	condition := "true"
	if given := loop.Child("condition"); given != nil {
		if containsKind(given, "instanceof_expression") {
			return // A pattern's variable may be in scope after the loop.
		}
		condition = r.text(given)
	}
	r.replaceHeader(loop, "{ "+r.statements(loop, "init")+"while ("+condition+") ")
	r.wrap(loop.Child("body"), "{ ", " "+r.statements(loop, "update")+"} }")
}

// statements writes the parts of a for loop's header that have a role as statements.
func (r *rewriter) statements(loop *node, role string) string {
	var out strings.Builder
	for _, part := range withRole(loop, role) {
		out.WriteString(strings.TrimSuffix(r.text(part), ";") + "; ")
	}
	return out.String()
}

// expandForEach spells out a loop over a local whose type shows it to be an array or a collection.
func (r *rewriter) expandForEach(loop, iteratedType *node) {
	iterated := r.text(loop.Child("value"))
	element := r.file.Source[loop.First("(").End:loop.First(":").Start]
	var next string
	switch {
	case iteratedType.Is("array_type"):
		index := r.fresh("index")
		r.replaceHeader(loop, fmt.Sprintf("for (int %[1]s = 0; %[1]s < %[2]s.length; %[1]s++) ", index, iterated))
		next = iterated + "[" + index + "]"
	case slices.Contains([]string{"List", "Set", "Collection", "Iterable", "ArrayList", "HashSet", "Queue"}, r.rawType(iteratedType)):
		cursor := r.fresh("cursor")
		r.replaceHeader(loop, fmt.Sprintf("for (var %[1]s = %[2]s.iterator(); %[1]s.hasNext(); ) ", cursor, iterated))
		next = cursor + ".next()"
	default:
		return
	}
	r.wrap(loop.Child("body"), "{ "+element+"= "+next+"; ", " }")
}

// invertIfs negates the outermost ifs and swaps their branches.
func invertIfs(r *rewriter, method *node) {
	method.Child("body").Walk(func(n *node) bool {
		if !n.Is("if_statement") {
			return true
		}
		r.replace(n, "if (!"+r.text(n.Child("condition"))+") "+r.braced(n.Child("alternative"))+" else "+r.braced(n.Child("consequence")))
		return false
	})
}

func (r *rewriter) braced(statement *node) string {
	if statement.Is("block") {
		return r.text(statement)
	}
	return "{ " + r.text(statement) + " }"
}

// wrapBody needs a void method, since javac cannot tell that the loop runs.
func wrapBody(r *rewriter, method *node) {
	if isVoid(method) {
		r.wrap(method.Child("body"), fmt.Sprintf("{ for (int %[1]s = 0; %[1]s < 1; %[1]s++) ", r.fresh("pass")), " }")
	}
}
