package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

var atomicClasses = map[string]string{"int": "AtomicInteger", "long": "AtomicLong", "boolean": "AtomicBoolean"}

// atomicVariable turns a counter or a flag that threads share into an atomic. It also knows the array of one element that stands for a variable in a lambda.
var atomicVariable = repair{"atomic-variable", []core.Cause{core.DataRace}, func(j *job) {
	j.offerEach(j.sharedVariables(), func(p *javaedit.Patch, variable *node) {
		element, isCell := strings.CutSuffix(variable.Type(), "[]")
		initial, uses := variable.Child("value"), variable.Uses()
		isOwn := variable.HasModifier("private") || variable.File.IsTest()
		if atomicClasses[element] == "" || !isOwn || !isCell && variable.HasModifier("final") || len(variable.Declaration().Find("variable_declarator")) != 1 {
			return
		}
		if isCell {
			elements, _ := elementsOf(initial)
			if len(elements) != 1 && initial.First("dimensions_expr").Part(0).Text() != "1" || slices.ContainsFunc(uses, func(use *node) bool { return use.Role != "array" }) {
				return
			}
			initial = append(elements, nil)[0]
			for i := range uses {
				uses[i] = uses[i].Parent
			}
		}
		if !slices.ContainsFunc(uses, isWritten) || checksThenActs(uses) {
			return
		}
		declareAtomic(p, variable, p.Type(variable, "java.util.concurrent.atomic."+atomicClasses[element]), initial)
		for _, use := range uses {
			useAtomic(p, use, isCell)
		}
	}, "Share an atomic in place of a plain variable")
}}

// checksThenActs reports whether a method changes a variable after testing it, which stays a race with an atomic.
func checksThenActs(uses []*node) bool {
	return slices.ContainsFunc(uses, func(read *node) bool {
		return read.Enclosing("if_statement").Child("condition").Contains(read) && !isWritten(read) &&
			slices.ContainsFunc(uses, func(write *node) bool {
				return isWritten(write) && write.Start > read.Start && write.Method() == read.Method()
			})
	})
}

func declareAtomic(p *javaedit.Patch, variable *node, class string, initial *node) {
	declaration := variable.Declaration()
	modifiers := strings.Fields(strings.NewReplacer("volatile", "", "final", "").Replace(declaration.First("modifiers").Text()))
	if variable.IsField() || variable.HasModifier("final") {
		modifiers = append(modifiers, "final")
	}
	value := initial.Code()
	if slices.Contains([]string{"0", "0L", "false"}, value) {
		value = ""
	}
	p.Replace(declaration, strings.Join(append(modifiers, class, variable.Name()), " ")+" = new "+class+"("+value+");")
}

func useAtomic(p *javaedit.Patch, use *node, isCell bool) {
	name, change := use.Code(), use.Parent
	if isCell {
		name = use.Child("array").Code()
	}
	right, operator := change.Child("right"), change.Child("operator").Text()
	switch {
	case !isWritten(use):
		if assigned := use.Enclosing("assignment_expression"); !isSumOn(assigned) || assigned.Child("right").Child("left") != use {
			p.Replace(use, name+".get()")
		}
	case change.Is("update_expression"):
		verb := either(change.First("++") != nil, "increment", "decrement")
		if use.Start == change.Start && !change.Parent.Is("expression_statement") {
			p.Replace(change, name+".getAnd"+strings.ToUpper(verb[:1])+verb[1:]+"()")
		} else {
			p.Replace(change, name+"."+verb+"AndGet()")
		}
	case isSumOn(change):
		p.Replace(change, name+".addAndGet("+signed(right.Child("operator").Text(), right.Child("right"))+")")
	case operator == "+=" || operator == "-=":
		p.Replace(change, name+".addAndGet("+signed(operator, right)+")")
	case operator == "=" && !strings.Contains(right.Text(), use.Text()):
		p.Replace(change, name+".set("+right.Code()+")")
	default:
		p.Replace(nil, "") // No single call does that, so the patch is given up.
	}
}

// isSumOn recognises x = x + y and x = x - y.
func isSumOn(assignment *node) bool {
	sum := assignment.Child("right")
	return assignment.Child("operator").Is("=") && sum.Child("operator").Is("+", "-") && sum.Child("left").Text() == assignment.Child("left").Text()
}

func signed(operator string, amount *node) string {
	if operator[0] == '-' {
		return "-" + operand(amount, amount.Code())
	}
	return amount.Code()
}
