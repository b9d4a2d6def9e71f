package repairs

import (
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// awaitCondition waits until what a test asserts holds, in place of a sleep or of no wait at all.
// It uses Awaitility if the project has it, and otherwise a loop with a deadline.
var awaitCondition = repair{"await-condition", []core.Cause{core.Timing}, func(j *job) {
	if j.Level() >= 8 && j.Has("org.awaitility", "awaitility") {
		j.offerWaits("Wait with Awaitility until the assertions hold", awaitAssertions)
	}
	j.offerWaits("Wait for the asserted condition, up to "+limitInSeconds+" seconds", pollForCondition)
}}

// readsFor returns the declarations among some checks from which one of them takes its values, in source order.
func readsFor(check *node, checks []*node) []*node {
	var reads []*node
	needed := []*node{check}
	for _, statement := range slices.Backward(checks) {
		declared := statement.First("variable_declarator")
		isUsed := slices.ContainsFunc(needed, func(user *node) bool { return declared != nil && len(declared.UsesIn(user)) > 0 })
		if value := declared.Child("value"); isUsed && value != nil && (!value.Is("object_creation_expression") || isCopy(value)) {
			needed, reads = append(needed, statement), slices.Insert(reads, 0, statement)
		}
	}
	return reads
}

func isCopy(n *node) bool {
	return n.IsNew("ArrayList", "HashSet", "HashMap", "String") && len(n.Arguments()) == 1 && !n.Argument(0).IsLiteral()
}

// awaited returns the statements that a wait is for: all that follow a pause, or else the failed check, its reads and the checks after it.
func awaited(failed *node) (pause *node, statements []*node) {
	pause, checks := checksAround(failed)
	if pause == nil {
		first := append(readsFor(failed, checks), failed)[0]
		checks = checks[slices.Index(checks, first):]
	}
	for len(checks) > 0 && !isCheck(checks[len(checks)-1]) && checks[len(checks)-1] != failed {
		checks = checks[:len(checks)-1]
	}
	return pause, checks
}

// needsQuietTime reports whether a pause must stay, because another check after it is that something has not happened.
func needsQuietTime(failed *node, statements []*node) bool {
	return slices.ContainsFunc(statements, func(s *node) bool { return s != failed && isCheck(s) && expectsNothing(s) })
}

func awaitAssertions(p *javaedit.Patch, failed *node) {
	pause, statements := awaited(failed)
	if changing := slices.IndexFunc(statements, func(s *node) bool { return !onlyLooks(s) }); changing >= 0 {
		statements = statements[:changing]
	}
	if !slices.Contains(statements, failed) || !isCheck(failed) || !canMoveIntoLambda(statements) {
		return
	}
	first, last := statements[0], statements[len(statements)-1]
	body := failed.Part(0).Code()
	if first != last {
		body = "{\n" + javaedit.Indent(first.CodeThrough(last)) + "\n}"
	}
	await := p.Static(failed, "org.awaitility.Awaitility", "await") + "()"
	if slices.ContainsFunc(statements, func(s *node) bool { return len(guardsOf(s)) > 0 }) {
		await += ".ignoreExceptions()"
	}
	if pause != nil && !needsQuietTime(failed, statements) {
		p.Remove(pause)
	}
	p.ReplaceRange(first, last, await+".untilAsserted(() -> "+body+");")
	makeVisible(p, statements)
}

// canMoveIntoLambda reports whether statements use no local variable that changes, and declare none that later ones use.
func canMoveIntoLambda(statements []*node) bool {
	first, last := statements[0], statements[len(statements)-1]
	for _, statement := range statements {
		for _, name := range statement.Find("identifier") {
			variable := name.Variable()
			if name.Role == "name" && name.Parent.Is("variable_declarator") {
				variable = name.Parent
			}
			if variable != nil && !variable.IsField() && slices.ContainsFunc(variable.Uses(), func(use *node) bool {
				return isWritten(use) || variable.Start >= first.Start && use.Start > last.End
			}) {
				return false
			}
		}
	}
	return true
}

func isWritten(use *node) bool {
	return use.Parent.Is("update_expression") || use.Role == "left" && use.Parent.Is("assignment_expression")
}

// makeVisible marks as volatile the test's own fields that a wait reads and a callback writes.
func makeVisible(p *javaedit.Patch, statements []*node) {
	for _, statement := range statements {
		for _, name := range statement.Find("identifier") {
			field := name.Variable()
			if !field.IsField() || field.File != statement.File || field.HasModifier("volatile") || field.HasModifier("final") {
				continue
			}
			if slices.ContainsFunc(field.Uses(), func(use *node) bool { return isWritten(use) && !isOnTestThread(use) }) {
				p.Wrap(field.Declaration().Child("type"), "volatile ", "")
			}
		}
	}
}

func isOnTestThread(n *node) bool {
	method := n.Method()
	isFixture := slices.Contains(slices.Concat(method.Class().SetUps(), method.Class().TearDowns(), method.Class().ClassSetUps()), method)
	return n.Enclosing("lambda_expression") == nil && (method.IsTest() || isFixture)
}

// mostConditions keeps a loop's header readable. It is a judgement.
const mostConditions = 4

func pollForCondition(p *javaedit.Patch, failed *node) {
	pause, statements := awaited(failed)
	values := map[*node]*node{}
	var conditions []string
	isCovered := false
	for _, statement := range statements {
		if declared := statement.First("variable_declarator"); declared != nil {
			values[declared] = declared.Child("value")
			continue
		}
		wanted := conditionsOf(p, statement, values)
		if isCovered && (len(wanted) == 0 || len(conditions) >= mostConditions) {
			break
		}
		conditions = distinct.Of(append(conditions, wanted...))
		isCovered = isCovered || statement == failed && len(wanted) > 0
		if slices.ContainsFunc(append(readsFor(statement, statements), statement), func(s *node) bool { return !isRepeatable(s) }) {
			break // The later checks are about what this one leaves.
		}
	}
	if !isCovered || !p.Throws(failed, interrupted) {
		return
	}
	deadline := p.Fresh(failed, "deadline")
	loop := []string{
		"long " + deadline + " = System.nanoTime() + " + p.Type(failed, "java.util.concurrent.TimeUnit") + ".SECONDS.toNanos(" + limitInSeconds + ");",
		"while (" + negation(conditions) + " && System.nanoTime() < " + deadline + ") {",
		"\tThread.sleep(10);",
		"}",
	}
	switch {
	case pause == nil:
		p.InsertBefore(statements[0], loop...)
	case needsQuietTime(failed, statements):
		p.InsertBefore(pause, loop...)
	default:
		p.ReplaceLine(pause, lines(loop))
	}
	makeVisible(p, statements)
}

var (
	oppositeOperators = map[string]string{"==": "!=", "!=": "==", ">": "<=", ">=": "<", "<": ">=", "<=": ">"}
	operatorSign      = regexp.MustCompile(`[=<>&|^?]| instanceof `)
)

func negation(conditions []string) string {
	only := conditions[0]
	switch words := strings.Fields(only); {
	case len(conditions) > 1:
	case len(words) == 3 && oppositeOperators[words[1]] != "" && strings.Count(words[0], "(") == strings.Count(words[0], ")"):
		return words[0] + " " + oppositeOperators[words[1]] + " " + words[2]
	case operatorSign.MatchString(only):
	case only[0] == '!':
		return only[1:]
	default:
		return "!" + only
	}
	return "!(" + strings.Join(conditions, " && ") + ")"
}
