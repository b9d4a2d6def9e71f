package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// mostCleaners is the number of statements that are tried. It is a judgement.
const mostCleaners = 3

// cleaningStatements copies a statement with which some test or fixture puts the state back.
var cleaningStatements = repair{"cleaning-statements", stateCauses, func(j *job) {
	s := j.state()
	cleaners := j.cleaners(s)
	for _, at := range j.resets(s) {
		for _, statement := range cleaners[:min(len(cleaners), mostCleaners)] {
			deed := "Clean " + s.name + ", as " + statement.Class().Name() + "." + statement.Method().Name() + " does,"
			j.offerChores(at, "reset"+s.noun, deed, func(p *javaedit.Patch, c *chore) bool { return c.borrow(p, statement) })
		}
	}
}}

// cleaners returns distinct statements of the tests that change the state, those that look most like cleaning first.
func (j *job) cleaners(s sharedState) (statements []*node) {
	table, isTable := strings.CutPrefix(j.State, "table ")
	var files []*javaedit.File
	for _, class := range []*node{s.owner, s.object} {
		if class != nil {
			files = append(files, j.Mentioning(class.Name())...)
		}
	}
	if isTable {
		files = slices.Concat(j.Mentioning(strings.ToLower(table)), j.Mentioning(strings.ToUpper(table)), j.Mentioning("deleteAll"))
	}
	seen := map[string]bool{}
	for _, file := range files {
		if !file.IsTest() {
			continue
		}
		for _, method := range file.Root.Find("method_declaration") {
			for _, statement := range deeds(method) {
				isCleaner := isTable && emptiesTable(statement, table) || !isTable && cleanliness(statement) > 0 && s.isChangedBy(statement)
				if isCleaner && !seen[statement.Code()] {
					statements, seen[statement.Code()] = append(statements, statement), true
				}
			}
		}
	}
	slices.SortStableFunc(statements, func(a, b *node) int { return cleanliness(b) - cleanliness(a) })
	return statements
}

// cleanliness counts the signs that a statement puts state back: its name, its value, and where it stands.
func cleanliness(statement *node) (signs int) {
	action, method := statement.Part(0), statement.Method()
	value := action.Argument(-1)
	if action.Is("assignment_expression") {
		value = action.Child("right")
	}
	for _, isSign := range []bool{
		slices.ContainsFunc(resetVerbs, func(verb string) bool { return strings.HasPrefix(action.Name(), verb) }),
		value.Is("null_literal", "false") || value.Text() == "0" || nameHas(value, "default", "empty", "none"),
		slices.Contains(slices.Concat(method.Class().SetUps(), method.Class().TearDowns(), classTearDowns(method.Class())), method) || statement.Enclosing("finally_clause") != nil,
	} {
		if isSign {
			signs++
		}
	}
	return signs
}

func emptiesTable(statement *node, table string) bool {
	table, call := strings.ToLower(table), statement.Part(0)
	words := strings.Fields(strings.ToLower(strings.TrimRight(textOf(call.Argument(0)), "; ")))
	if len(words) > 1 && words[len(words)-1] == table {
		return words[0] == "delete" || words[0] == "truncate"
	}
	entity := strings.TrimSuffix(strings.ReplaceAll(table, "_", ""), "s")
	return call.IsCall("deleteAll", "deleteAllInBatch") && len(call.Arguments()) == 0 && strings.Contains(strings.ToLower(call.Receiver().Text()+call.Receiver().Type()), entity)
}
