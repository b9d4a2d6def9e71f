package repairs

import (
	"slices"

	"neuroflake/internal/lang/java/javaedit"
)

// borrow puts statements of one method into a chore, with the earlier ones that declare and prepare their variables.
func (c *chore) borrow(p *javaedit.Patch, statements ...*node) bool {
	statements = withPreparation(statements)
	for _, statement := range statements {
		code, isPortable := p.Port(statement, c.class, statements...)
		if !isPortable || c.when == afterAll && usesInstance(statement, c.class) {
			return false
		}
		c.do(code)
		c.throws = c.throws || mayThrow(statement)
	}
	return true
}

func withPreparation(statements []*node) []*node {
	statements = slices.Clone(statements)
	for i := 0; i < len(statements); i++ {
		for _, use := range statements[i].Find("identifier") {
			variable := use.Variable()
			if !variable.Declaration().Is("local_variable_declaration") {
				continue
			}
			needed := []*node{variable.Declaration()}
			for _, between := range variable.Declaration().Following() {
				if between.End <= use.Start && between.Is("expression_statement") && assertionOf(between) == nil && preparedBy(between) == variable {
					needed = append(needed, between)
				}
			}
			for _, statement := range needed {
				if !slices.ContainsFunc(statements, func(taken *node) bool { return taken.Contains(statement) }) {
					statements = append(statements, statement)
				}
			}
		}
	}
	slices.SortStableFunc(statements, func(a, b *node) int { return a.Start - b.Start })
	return statements
}

// preparedBy returns the variable that a statement assigns to, or calls a method of.
func preparedBy(statement *node) *node {
	if expression := statement.Part(0); expression.Is("assignment_expression") {
		return baseOf(expression.Child("left")).Variable()
	}
	return baseOf(statement.Part(0)).Variable()
}

func usesInstance(statement, class *node) bool {
	return slices.ContainsFunc(statement.Find("identifier"), func(use *node) bool {
		field := use.Variable()
		return field.IsField() && !field.HasModifier("static") && slices.Contains(class.Lineage(), field.Class())
	})
}

// deeds returns the plain statements of a method that do something other than check.
func deeds(method *node) []*node {
	return slices.DeleteFunc(method.Find("expression_statement"), func(statement *node) bool {
		call := statement.Part(0)
		isCheck := assertionOf(statement) != nil || call.IsCall("fail", "println", "print", "printStackTrace") || len(statement.Calls("verify", "assertThat", "assertThrows")) > 0
		return isCheck || statement.Enclosing("catch_clause", "lambda_expression") != nil || statement.Method() != method.Method()
	})
}
