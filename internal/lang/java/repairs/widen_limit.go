package repairs

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// limit is the amount of time that code gives to a wait.
type limit struct {
	amount *node
	unit   time.Duration
	// unitName is the TimeUnit beside the amount, or the Duration.ofMillis around it.
	unitName *node
}

var timeUnits = map[string]time.Duration{
	"NANOSECONDS": time.Nanosecond, "MICROSECONDS": time.Microsecond, "MILLISECONDS": time.Millisecond, "SECONDS": time.Second,
	"ofNanos": time.Nanosecond, "ofMillis": time.Millisecond, "ofSeconds": time.Second,
}

// limitedWaits end as soon as what they wait for has happened. A sleep, Object.wait and Mockito's after are not among them.
var limitedWaits = []string{"await", "awaitTermination", "get", "poll", "offer", "tryAcquire", "tryLock", "waitFor", "join", "timeout", "atMost", "waitAtMost", "orTimeout",
	"block", "blockFirst", "blockLast", "verify", "verifyThenAssertThat", "assertTimeout", "assertTimeoutPreemptively", "succeedsWithin", "awaitDone", "awaitQuiescence",
	"awaitUninterruptibly", "getUninterruptibly", "takeRequest", "setSoTimeout", "setReadTimeout", "setConnectTimeout", "setResultWaitTime"}

// widenLimit gives more time to a wait that ends early on success, so that a passing test takes no longer.
// A second patch takes in the tests' other limits.
var widenLimit = repair{"widen-limit", []core.Cause{core.Timing}, func(j *job) {
	if j.fixedPort() != "" {
		return
	}
	blamed := j.callsAt(j.Root)
	var others []*node
	for _, f := range j.failures() {
		for _, statement := range f.stack {
			blamed = append(blamed, callsIn(statement)...)
		}
		if strings.Contains(strings.ToLower(f.Failure), "timed out") || strings.Contains(f.Failure, "time-out") {
			blamed = append(blamed, f.method.Annotation("Test"), f.method.Annotation("Timeout"), f.method.Class().Annotation("Timeout"))
		}
		others = append(others, callsIn(f.scopes()...)...)
	}
	for _, waits := range [][]*node{blamed, append(blamed, others...)} {
		j.offerEach(waits, func(p *javaedit.Patch, wait *node) {
			if l := limitOf(wait); l != nil && wait.File.IsTest() && !mustExpire(wait) && l.isTight() {
				j.widen(p, *l)
				assertItEnded(p, wait)
			}
		}, "Give the wait up to "+limitInSeconds+" seconds")
	}
}}

func limitOf(wait *node) *limit {
	switch {
	case wait.Is("annotation") && wait.Name() == "Timeout":
		if unit := wait.Element("unit"); unit != nil {
			return &limit{wait.Element("value"), timeUnits[unit.Name()], unit}
		}
		return &limit{amount: wait.Element("value"), unit: time.Second}
	case wait.Is("annotation") && wait.Element("timeOut") != nil:
		return &limit{amount: wait.Element("timeOut"), unit: time.Millisecond}
	case wait.Is("annotation"):
		return &limit{amount: wait.Element("timeout"), unit: time.Millisecond}
	case wait.Callee() != nil:
		return limitOfHelper(wait)
	case !wait.IsCall(limitedWaits...):
		return nil
	}
	if l := limitWithUnit(wait.Arguments()); l != nil {
		return l
	}
	if len(wait.Arguments()) == 1 && (wait.IsCall("timeout", "join") || strings.HasPrefix(wait.Name(), "set")) {
		return &limit{amount: wait.Argument(0), unit: time.Millisecond}
	}
	return nil
}

func limitWithUnit(arguments []*node) *limit {
	for i, argument := range arguments {
		switch source := argument.Source(); {
		case source.Is("method_invocation") && timeUnits[source.Name()] != 0:
			return &limit{source.Argument(0), timeUnits[source.Name()], source}
		case i > 0 && timeUnits[argument.Name()] != 0:
			return &limit{arguments[i-1], timeUnits[argument.Name()], argument}
		}
	}
	return nil
}

// limitOfHelper finds the limit in a call of the project's own method, which must loop or wait with it.
func limitOfHelper(call *node) *limit {
	callee := call.Callee()
	loopsOrWaits := len(callee.Find("while_statement", "do_statement")) > 0 || slices.ContainsFunc(callee.Calls(limitedWaits...), func(wait *node) bool {
		return wait.Callee() == nil && limitOf(wait) != nil
	})
	if !loopsOrWaits || !nameHas(callee, "wait", "until", "eventually", "within", "expect", "poll") {
		return nil
	}
	if l := limitWithUnit(call.Arguments()); l != nil {
		return l
	}
	for i, parameter := range callee.Parameters() {
		switch {
		case !typeIs(parameter, "int", "long") || nameHas(parameter, "interval", "period", "count"):
		case nameHas(parameter, "sec") && !nameHas(parameter, "milli", "msec"):
			return &limit{amount: call.Argument(i), unit: time.Second}
		case nameHas(parameter, "timeout", "limit", "millis", "wait") || parameter.Name() == "ms":
			return &limit{amount: call.Argument(i), unit: time.Millisecond}
		}
	}
	return nil
}

// mustExpire reports whether a test wants a wait to run out. More time there would be a longer sleep.
func mustExpire(wait *node) bool {
	statement := wait.Statement()
	if statement == nil {
		return false
	}
	isOfSocket := strings.HasPrefix(wait.Name(), "set") && strings.Contains(wait.Method().Body().Text(), "TimeoutException")
	if isOfSocket || wait.Enclosing("while_statement", "do_statement") != nil { // A loop ends, or goes round, when its wait runs out.
		return true
	}
	checks := []*node{statement}
	for _, use := range statement.First("variable_declarator").Uses() {
		checks = append(checks, use.Statement())
	}
	inLambda := wait.Enclosing("lambda_expression").Outer().Outer()
	return slices.ContainsFunc(checks, func(check *node) bool {
		return isCheck(check) && expectsNothing(check) && (verificationOf(check) != nil || assertionOf(check) == nil || assertionOf(check).actual.Source() == wait)
	}) || inLambda.IsCall("assertThrows", "assertThatThrownBy", "isThrownBy", "expectThrows") || slices.Contains(expectedThrow(statement.Parent), statement) ||
		strings.Contains(wait.Method().Annotation("Test").Element("expected").Text(), "Timeout")
}

func (l limit) isTight() bool {
	amount, isKnown := numberOf(l.amount)
	return isKnown && amount > 0 && l.unit != 0 && amount < int64(waitLimit/l.unit)
}

// assertItEnded checks a wait whose outcome the test ignores. If that always ran out, more time would be a longer sleep.
func assertItEnded(p *javaedit.Patch, wait *node) {
	if wait.Parent != wait.Statement() || wait.Callee() != nil {
		return
	}
	switch {
	case wait.IsCall("join"):
		p.InsertAfter(wait.Parent, assertTrueAt(p, wait, "!"+wait.Receiver().Code()+".isAlive()")+";")
	case wait.IsCall("await", "awaitTermination", "tryAcquire", "waitFor") && !typeIs(wait.Receiver(), "CyclicBarrier"):
		before, after, _ := strings.Cut(assertTrueAt(p, wait, "\x00"), "\x00")
		p.Wrap(wait, before, after)
	}
}

func (j *job) widen(p *javaedit.Patch, l limit) {
	switch constant := l.amount.Variable(); {
	case constant != nil && isOnlyALimit(constant, l.unit):
		p.Replace(constant.Child("value"), j.numberLike(constant.Child("value"), int64(waitLimit/l.unit)))
	case l.unitName.Is("method_invocation") && l.unitName.Receiver() != nil:
		if !hasOtherUses(l.unitName) {
			p.Replace(l.unitName, l.unitName.Receiver().Text()+".ofSeconds("+limitInSeconds+")")
		}
	case l.unitName.Is("field_access"):
		p.Replace(l.amount, limitInSeconds)
		p.Replace(l.unitName.Child("field"), "SECONDS")
	default:
		p.Replace(l.amount, j.numberLike(l.amount, int64(waitLimit/l.unit)))
	}
}

// hasOtherUses reports whether a duration is held in a variable that something other than a wait's limit uses.
func hasOtherUses(duration *node) bool {
	return slices.ContainsFunc(holderOf(duration).Uses(), func(use *node) bool { return limitOf(use.Parent.Parent) == nil || mustExpire(use.Parent.Parent) })
}

func isOnlyALimit(constant *node, unit time.Duration) bool {
	return (constant.HasModifier("private") || !constant.IsField()) && constant.Child("value") != nil && !slices.ContainsFunc(constant.Uses(), func(use *node) bool {
		wait := use.Enclosing("method_invocation", "annotation")
		if timeUnits[wait.Name()] != 0 {
			wait = wait.Parent.Enclosing("method_invocation")
		}
		l := limitOf(wait)
		return l == nil || l.amount != use || l.unit != unit || mustExpire(wait)
	})
}

func (j *job) numberLike(old *node, number int64) string {
	if strings.HasSuffix(old.Text(), "L") || number != int64(int32(number)) {
		return j.grouped(number) + "L"
	}
	if number < 10_000 {
		return strconv.FormatInt(number, 10)
	}
	return j.grouped(number)
}
