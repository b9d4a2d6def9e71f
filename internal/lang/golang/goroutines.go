package golang

import (
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

func (u *unit) goStatement(n *syntax.Node) *neutral.Node {
	defer func(outer bool) { u.inGoroutine = outer }(u.inGoroutine)
	u.inGoroutine = true
	how := u.startOf(n.Operand().Child("function"), goes)
	return u.later(n.Operand(), func(work *neutral.Node) *neutral.Node { return u.spawn(how, work, n) })
}

// groupGo converts the Go method of a WaitGroup or an errgroup.
func (u *unit) groupGo(function, at *syntax.Node) *neutral.Node {
	defer func(outer surroundings) { u.surroundings = outer }(u.surroundings)
	u.inClosure, u.inGoroutine = true, true
	how := u.startOf(function, groupGoes)
	return u.invoke(function, nil, func(work *neutral.Node) *neutral.Node { return u.spawn(how, work, at) })
}

// spawn returns work that starts on a goroutine of its own.
func (u *unit) spawn(how string, work *neutral.Node, at *syntax.Node) *neutral.Node {
	if work.Is(neutral.Inline) {
		work = work.Kid(0)
	}
	function := u.Node(neutral.Function, "", at, work)
	if how == goesOn && !u.File.TestCode {
		// A server's loop owns what it changes, so reading it again for each test would only cost time.
		return u.Node(neutral.Block, "", at, u.inPackage(language, "background", at, function), u.inPackage(language, how, at))
	}
	return u.inPackage(language, how, at, function)
}

// startOf returns the usual name for the start of a function that is seen to end, and goesOn for one that may run beside the whole test.
func (u *unit) startOf(function *syntax.Node, usual string) string {
	if v := u.variableOf(function); v != nil {
		function = v.value
	}
	loops, isKnown := u.servers[u.calledName(function)]
	if function.Is("func_literal") {
		loops, isKnown = serves(function) || u.isPeer(function), true
	}
	if loops || !isKnown {
		return goesOn
	}
	return usual
}

func (u *unit) calledName(function *syntax.Node) string {
	if function.Is("selector_expression") {
		return u.text(function.Child("field"))
	}
	return u.globalName(function)
}

// isPeer recognises a literal that calls a loop, or a function that it was given, or that plays
// the other end of a connection: it alone calls something, and then sends how that went.
func (u *unit) isPeer(function *syntax.Node) bool {
	hasResult := false
	for statement := range function.Child("body").Parts {
		called := statement.Operand().Child("function")
		switch v := u.variableOf(called); {
		case statement.Is("expression_statement") && (u.servers[u.calledName(called)] || v != nil && v.value == nil):
			return true
		case statement.Is("short_var_declaration"):
			hasResult = hasResult || statement.Child("right").Operand().Is("call_expression")
		case statement.Is("send_statement") && !u.inLoop && (hasResult || statement.Child("value").Is("call_expression")):
			return true
		}
	}
	return false
}

// serves recognises a function that loops until it is told to stop.
func serves(function *syntax.Node) bool {
	for statement := range function.Child("body").Parts {
		if statement.Is("labeled_statement") {
			statement = statement.First("for_statement")
		}
		if clause := statement.Operand(); statement.Is("for_statement") && !clause.Is("range_clause") && !clause.Is("for_clause") && !neverRuns(statement) {
			return true
		}
	}
	return false
}
