package repairs

import (
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// mostSingleSetUps is the number of a needed test's statements that are each tried alone. It is a judgement.
const mostSingleSetUps = 4

// neededSetUp gives a test that passes only after another the statements of that one which it needs.
var neededSetUp = repair{"needed-set-up", stateCauses, func(j *job) {
	var ids []string
	for _, test := range j.Tests {
		ids = append(ids, test.Needs...)
	}
	s, at := j.state(), placement{homesOf(j.victims()), beforeEach}
	var singles, wholes [][]*node
	for _, needed := range j.actors(ids) {
		for _, method := range slices.Concat(needed.class.ClassSetUps(), needed.class.SetUps(), []*node{needed.method}) {
			statements := setUpsIn(method, s)
			for _, statement := range statements {
				singles = append(singles, []*node{statement})
			}
			if len(statements) > 1 {
				wholes = append(wholes, statements)
			}
		}
	}
	for _, statements := range slices.Concat(singles[:min(len(singles), mostSingleSetUps)], wholes) {
		deed := "Set up " + s.name + ", as " + core.JoinID(statements[0].Class().Name(), statements[0].Method().Name()) + " does,"
		j.offerChores(at, "setUp"+s.noun, deed, func(p *javaedit.Patch, c *chore) bool {
			isRunAlready := !statements[0].Method().IsTest() && slices.Contains(c.class.Lineage(), statements[0].Class())
			return !isRunAlready && c.borrow(p, statements...)
		})
	}
}}

// setUpsIn returns the statements of a method that reach the state, or where none is seen to, all that reach anything shared.
func setUpsIn(method *node, s sharedState) []*node {
	statements := slices.Concat(deeds(method), method.Body().Find("local_variable_declaration"))
	slices.SortStableFunc(statements, func(a, b *node) int { return a.Start - b.Start })
	for _, isWanted := range []func(*node) bool{s.isChangedBy, s.isTouchedBy, reachesShared} {
		if wanted := slices.DeleteFunc(slices.Clone(statements), func(statement *node) bool { return !isWanted(statement) }); len(wanted) > 0 {
			return wanted
		}
	}
	return nil
}

func reachesShared(statement *node) bool {
	action := statement.Part(0)
	if action.Is("assignment_expression") {
		action = action.Child("left")
	}
	return statement.Is("expression_statement") && isShared(action)
}
