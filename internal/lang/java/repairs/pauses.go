package repairs

import (
	"slices"
	"strconv"
	"time"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javaedit"
)

// waitLimit is Awaitility's default. A wait ends as soon as its condition holds, so only a failing test pays for it.
const waitLimit = 10 * time.Second

var limitInSeconds = strconv.Itoa(int(waitLimit.Seconds()))

const interrupted = "java.lang.InterruptedException"

// limitArguments returns the amount and the unit for a wait of java.util.concurrent.
func limitArguments(p *javaedit.Patch, at *node) string {
	if at.File.Imports("java.util.concurrent.TimeUnit.SECONDS") {
		return limitInSeconds + ", SECONDS"
	}
	return limitInSeconds + ", " + p.Type(at, "java.util.concurrent.TimeUnit") + ".SECONDS"
}

// isPause reports whether a statement only lets time pass, by itself, in a try or through a helper.
func isPause(statement *node) bool { return pausesWithin(statement, 3) }

func pausesWithin(statement *node, depth int) bool {
	onlyPauses := func(block *node) bool { return len(block.Children()) == 1 && pausesWithin(block.Part(0), depth-1) }
	switch call := statement.Part(0); {
	case depth == 0:
		return false
	case statement.Is("try_statement"):
		return statement.First("finally_clause") == nil && onlyPauses(statement.Body())
	case !statement.Is("expression_statement"):
		return false
	case call.Callee() != nil:
		return onlyPauses(call.Callee().Body())
	default:
		return call.IsCall("sleep", "sleepUninterruptibly", "sleepQuietly", "parkNanos")
	}
}

// earlierStatements returns those that run before a statement in its method, nearest first, from the blocks around it too.
func earlierStatements(statement *node) []*node {
	var earlier []*node
	for ; statement != nil; statement = statement.Parent.Statement() {
		preceding := statement.Preceding()
		slices.Reverse(preceding)
		earlier = append(earlier, preceding...)
	}
	return earlier
}

// isCheck reports whether a statement asserts or verifies something.
func isCheck(statement *node) bool {
	return assertionOf(statement) != nil || verificationOf(statement) != nil || statement.Is("expression_statement") && nameHas(statement.Part(0), "assert", "verify")
}

// isRead reports whether a statement only gives a local variable a value.
func isRead(statement *node) bool {
	return statement.Is("local_variable_declaration") && (isRepeatable(statement) || queueTakenFrom(statement) != nil)
}

// checksAround returns the run of checks, and of reads for them, in which a statement stands, and the pause before it if there is one.
func checksAround(statement *node) (pause *node, checks []*node) {
	if statement == nil {
		return nil, nil
	}
	siblings := statement.Outer().Children()
	belongs := func(i int) bool { return i >= 0 && i < len(siblings) && (isCheck(siblings[i]) || isRead(siblings[i])) }
	first := slices.Index(siblings, statement)
	last := first
	for belongs(first - 1) {
		first--
	}
	for belongs(last + 1) {
		last++
	}
	if first > 0 && isPause(siblings[first-1]) {
		return siblings[first-1], siblings[first : last+1]
	}
	return nil, siblings[max(first, 0) : last+1]
}

// expectsNothing reports whether a check says that something has not happened. A pause before it gives that time to happen.
func expectsNothing(statement *node) bool {
	if a := assertionOf(statement); a != nil {
		return a.relation == isFalse || a.relation == isNull || a.relation == isEmpty || slices.Contains([]string{"0", "0L", "false", "null"}, a.expected.Text())
	}
	mode := modeOf(verificationOf(statement))
	return mode.IsCall("never", "atMost", "atMostOnce", "only") || mode.Argument(0).Text() == "0" || nameHas(statement.Part(0), "nointeractions", "nomoreinteractions", "zerointeractions")
}

// isLate reports whether the flake is one of work that the test does not wait for long enough.
func (j *job) isLate() bool {
	return j.condition().Delay != lang.InTest && j.fixedPort() == ""
}

// failedStatements returns the checks at which the tests failed. Without a stack, they are the checks after the root cause.
func (j *job) failedStatements() []*node {
	var failed []*node
	for _, f := range j.failures() {
		if i := slices.IndexFunc(f.stack, func(s *node) bool { return assertionOf(s) != nil || verificationOf(s) != nil }); i >= 0 && !f.method.Contains(f.stack[i]) {
			if pause, _ := checksAround(f.stack[i]); pause != nil {
				failed = append(failed, f.stack[i])
				continue
			}
		}
		if statement := f.statement(); statement != nil {
			failed = append(failed, checkFor(statement))
		} else if root := j.StatementAt(j.Root); f.method.Contains(root) {
			if checks := those(root.Following(), isCheck); len(checks) > 0 {
				failed = append(failed, checks[0])
			}
		}
	}
	return distinct.Of(failed)
}

// checkFor returns the check that a read is for, since a missing result can fail a test before its assertion.
func checkFor(statement *node) *node {
	_, checks := checksAround(statement)
	for _, check := range those(checks, isCheck) {
		if slices.Contains(readsFor(check, checks), statement) {
			return check
		}
	}
	return statement
}

// offerWaits offers a wait before each check that failed. A second patch also replaces the tests' other pauses that are followed by checks for something.
func (j *job) offerWaits(description string, wait func(p *javaedit.Patch, check *node)) {
	if !j.isLate() {
		return
	}
	failed := j.failedStatements()
	all := slices.Clone(failed)
	for _, check := range failed {
		for _, pause := range those(check.Method().Find("expression_statement", "try_statement"), isPause) {
			if following := pause.Following(); len(following) > 0 && pause.Enclosing("lambda_expression") == nil && pause.Method() == check.Method() {
				_, checks := checksAround(following[0])
				wanting := those(checks, func(s *node) bool { return isCheck(s) && !expectsNothing(s) })
				if len(wanting) > 0 && !slices.ContainsFunc(checks, func(s *node) bool { return slices.Contains(all, s) }) {
					all = append(all, wanting[0])
				}
			}
		}
	}
	p := j.NewPatch()
	for _, check := range failed {
		wait(p, check)
	}
	if !p.IsEmpty() {
		j.offer(p, description)
		j.offerEach(all, wait, description)
	}
}
