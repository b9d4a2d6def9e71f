package golang

import (
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// Every assertion becomes a call of testify's name for it, without the test and the message.
// Those that were written as a branch have another owner, so that messages can say so.
const (
	byTestify = "assert"
	byBranch  = "if"
)

// testifyArity says how many arguments of each assertion come before its message.
var testifyArity = lang.ByName(map[int]string{
	1: "True False Nil NotNil Error NoError Empty NotEmpty Zero NotZero Positive Negative Panics NotPanics Condition FileExists NoFileExists DirExists NoDirExists IsIncreasing IsDecreasing IsNonIncreasing IsNonDecreasing",
	2: `Equal EqualValues EqualExportedValues Exactly Same NotSame NotEqual NotEqualValues Len Contains NotContains Subset NotSubset ElementsMatch NotElementsMatch
		Greater GreaterOrEqual Less LessOrEqual ErrorIs NotErrorIs ErrorAs NotErrorAs ErrorContains EqualError IsType IsNotType Implements Regexp NotRegexp JSONEq YAMLEq PanicsWithValue PanicsWithError`,
	3: "InDelta InEpsilon InDeltaSlice InEpsilonSlice WithinDuration WithinRange Eventually EventuallyWithT Never",
})

// plainAssertions mean the same in any package, if they are given the test. testifyNames has testify's names for those that it lacks.
var (
	plainAssertions = lang.NameSet("Equal Equals DeepEqual Eq NotEqual True False Assert NoError NilError Ok NotOk")
	testifyNames    = lang.ByName(map[string]string{"Equal": "Equals DeepEqual Eq", "True": "Assert", "NoError": "NilError Ok", "Error": "NotOk"})
)

// testifyCall returns nil for a name that is none of testify's.
func (u *unit) testifyCall(name string, arguments []*syntax.Node, at *syntax.Node) *neutral.Node {
	name = strings.TrimSuffix(name, "f")
	if name == "Fail" || name == "FailNow" {
		return u.failure(at)
	}
	arity := testifyArity[name]
	if arity == 0 || len(arguments) < arity {
		return nil
	}
	values := u.expressions(arguments[:arity])
	if name == "NoError" && !u.inGoroutine {
		return throwIf(u.Unit, u.Node(neutral.Operator, "!=", at, values[0], u.Node(neutral.Null, "", at)))
	}
	holds, polls := map[string]string{"Eventually": "True", "EventuallyWithT": "True", "Never": "False"}[name]
	if !polls {
		return u.inPackage(byTestify, name, at, values...)
	}
	return u.Node(neutral.Block, "", at, u.inPackage(byTestify, "Eventually", at, values[0]),
		u.inPackage(byTestify, holds, at, u.inPackage(byTestify, "within", at, values[1])))
}

// isAsserter recognises a suite, and the object that assert.New, Require or Assert returns.
func (u *unit) isAsserter(n *syntax.Node) bool {
	v := u.variableOf(n)
	if v != nil {
		if name := u.typeName(v.declaredType); v.isReceiver || strings.HasSuffix(name, ".Assertions") || strings.HasSuffix(name, "Suite") {
			return true
		}
		n = v.value
	}
	owner, _ := u.qualified(n.Child("function"))
	name := u.text(n.Child("function").Child("field"))
	return name == "Require" || name == "Assert" || name == "New" && (owner == "assert" || owner == "require")
}

// The calls that fail the test, on its own goroutine and on another.
const (
	fails          = "Fail"
	failsElsewhere = "FailNow"
)

func (u *unit) failure(at *syntax.Node) *neutral.Node {
	if u.inGoroutine {
		return u.inPackage(byBranch, failsElsewhere, at)
	}
	return u.inPackage(byBranch, fails, at)
}

func isFailure(n *neutral.Node) bool {
	return n.Is(neutral.Call) && (n.Name == fails || n.Name == failsElsewhere) && n.Kid(0).Is(neutral.Namespace) && n.Kid(0).Name == byBranch
}

// asAssertion turns a branch that fails the test into an assertion on its condition. What else that branch does only explains the failure.
func asAssertion(u *neutral.Unit, n *neutral.Node) []*neutral.Node {
	condition, then, otherwise := n.Kids[0], n.Kids[1], n.Kids[2]
	switch failure := slices.IndexFunc(then.Kids, isFailure); {
	case condition == nil:
	case failure >= 0 && then.Kids[failure].Name == fails && givesUp(condition):
		return []*neutral.Node{throwIf(u, condition), otherwise}
	case failure >= 0:
		return append(demand(u, nil, condition, false), otherwise)
	case slices.ContainsFunc(otherwise.Kids, isFailure):
		return append(demand(u, nil, condition, true), then)
	}
	return nil
}

// givesUp recognises the check for an error, or for a deadline that has passed. It stands
// where another language has an exception, after nearly every step, and is not what a test is about.
func givesUp(condition *neutral.Node) bool {
	switch {
	case condition.Is(neutral.Call):
		return condition.Name == "After" && condition.Kid(0).Is(neutral.Call) && condition.Kid(0).Name == "Now"
	case condition.Is(neutral.Operator):
		return condition.Name == "!=" && condition.Kid(1).Is(neutral.Null)
	}
	return false
}

func throwIf(u *neutral.Unit, condition *neutral.Node) *neutral.Node {
	return u.Beside(neutral.If, "", condition, condition, u.Beside(neutral.Throw, "", condition))
}

// The assertions that an operator's result is true, and false.
var comparisons = map[string][2]string{
	ir.Equal: {"Equal", "NotEqual"}, "!=": {"NotEqual", "Equal"},
	"<": {"Less", "GreaterOrEqual"}, ">=": {"GreaterOrEqual", "Less"},
	">": {"Greater", "LessOrEqual"}, "<=": {"LessOrEqual", "Greater"},
}

var sentinel = regexp.MustCompile(`^([Ee]rr[A-Z]|EOF$|DeadlineExceeded$|Canceled$)`)

// isSentinel recognises an error that a package declares.
func isSentinel(n *neutral.Node) bool {
	return n.Is(neutral.Member) && n.Kid(0).Is(neutral.Namespace) && sentinel.MatchString(n.Name)
}

// demand appends the assertions that a condition has a truth value.
func demand(u *neutral.Unit, out []*neutral.Node, condition *neutral.Node, truth bool) []*neutral.Node {
	if condition == nil {
		return out
	}
	names, operands := [2]string{"True", "False"}, []*neutral.Node{condition}
	switch operator, isOperator := condition.Name, condition.Is(neutral.Operator); {
	case condition.Is(neutral.Call) && (operator == "Is" || operator == "As") && truth && len(condition.Kids) == 3:
		names[0], operands = "ErrorIs", condition.Kids[1:]
	case !isOperator:
	case operator == ir.Not:
		return demand(u, out, condition.Kid(0), !truth)
	case operator == ir.And && truth, operator == ir.Or && !truth:
		return demand(u, demand(u, out, condition.Kid(0), truth), condition.Kid(1), truth)
	case operator == ir.Equal && condition.Kid(1).Is(neutral.Null): // What is compared with nil is mostly an error.
		names, operands = [2]string{"NoError", "Error"}, condition.Kids[:1]
	case operator == "!=" && condition.Kid(1).Is(neutral.Null):
		names, operands = [2]string{"Error", "NoError"}, condition.Kids[:1]
	case (operator == ir.Equal && truth || operator == "!=" && !truth) && isSentinel(condition.Kid(1)):
		names, operands = [2]string{"ErrorIs", "ErrorIs"}, condition.Kids
	case comparisons[operator][0] != "":
		names, operands = comparisons[operator], condition.Kids
	}
	name := names[0]
	if !truth {
		name = names[1]
	}
	owner := u.Beside(neutral.Namespace, byBranch, condition)
	return append(out, u.Beside(neutral.Call, name, condition, append([]*neutral.Node{owner}, operands...)...))
}
