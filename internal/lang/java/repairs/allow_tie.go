package repairs

import (
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

var inclusiveChecks = map[string]string{
	"isAfter": "isAfterOrEqualTo", "isBefore": "isBeforeOrEqualTo", "isGreaterThan": "isGreaterThanOrEqualTo", "isLessThan": "isLessThanOrEqualTo",
	"isStrictlyBetween": "isBetween", "greaterThan": "greaterThanOrEqualTo", "lessThan": "lessThanOrEqualTo",
}

var oppositeOrders = map[string]string{"isAfter": "isBefore", "isBefore": "isAfter", "after": "before", "before": "after"}

// allowTie lets a time equal the test's own reading, since the clock need not tick between the two.
// Two times that both come from the code under test are left alone: a tie there may be the very bug that the test is for.
var allowTie = repair{"allow-tie", []core.Cause{core.Clock}, func(j *job) {
	if j.condition().Hold >= 0 {
		return
	}
	j.offerRewritten("Allow the time to equal the test's own reading", func(p *javaedit.Patch, a *assertion, _ failure) {
		isReading := func(n *node) bool { return typeOfRead(n.Source()) != "" }
		switch name := inclusiveChecks[a.check.Name()]; {
		case a.library == plainAsserts && a.relation == isTrue:
			for _, n := range a.actual.Find("binary_expression", "method_invocation") {
				if operator := n.Child("operator"); operator.Is("<", ">") && (isReading(n.Child("left")) || isReading(n.Child("right"))) {
					p.Replace(operator, operator.Text()+"=")
				} else if opposite := oppositeOrders[n.Name()]; opposite != "" && (isReading(n.Receiver()) || isReading(n.Argument(0))) {
					reverse(p, a, n, opposite)
				}
			}
		case name == "" || !isReading(a.actual) && !isReading(a.check.Argument(0)):
		case a.library == hamcrest:
			p.Replace(a.check, a.matcherName(p, name)+a.check.Child("arguments").Code())
		case a.library == truth:
			p.Replace(a.check.Child("name"), either(a.check.IsCall("isGreaterThan"), "isAtLeast", "isAtMost"))
		default:
			p.Replace(a.check.Child("name"), name)
		}
	})
}}

// reverse writes a.isAfter(b) as "not a.isBefore(b)".
func reverse(p *javaedit.Patch, a *assertion, comparison *node, opposite string) {
	code := "!" + comparison.CodeWith(map[*node]string{comparison.Child("name"): opposite})
	if comparison == a.actual {
		p.Replace(a.call, a.holding(p, code))
	} else {
		p.Replace(comparison, code)
	}
}
