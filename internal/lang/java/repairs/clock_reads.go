package repairs

import (
	"regexp"
	"slices"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/lang/java/javaedit"
)

// The moment that a repaired test lives in: noon on a Wednesday in the middle of a month, far from any change of summer time.
const (
	safeInstant = `"2024-06-12T12:00:00Z"`
	safeMillis  = "1718193600000L"
)

// safeValues gives that moment for each class of java.time that has now().
var safeValues = map[string]string{
	"Instant": "parse(" + safeInstant + ")", "ZonedDateTime": "parse(" + safeInstant + ")", "OffsetDateTime": "parse(" + safeInstant + ")",
	"LocalDate": "of(2024, 6, 12)", "LocalTime": "of(12, 0)", "LocalDateTime": "of(2024, 6, 12, 12, 0)", "OffsetTime": `parse("12:00Z")`,
	"Year": "of(2024)", "YearMonth": "of(2024, 6)", "MonthDay": "of(6, 12)",
}

// isNow reports whether a call is now() of java.time, on the system's clock.
func isNow(call *node) bool {
	return call.IsCall("now") && safeValues[call.Receiver().Name()] != "" && !call.File.Imports("org.joda.time."+call.Receiver().Name()) &&
		!typeIs(call.Argument(0), "Clock") && !nameHas(call.Argument(0), "clock") && !isSystemClock(call.Argument(0))
}

func isSystemClock(call *node) bool {
	return isStaticCall(call, "Clock", "systemUTC", "systemDefaultZone", "system")
}

// typeOfRead returns the type of an expression that reads the real clock, and "" for any other.
func typeOfRead(n *node) string {
	switch {
	case isNow(n), n.IsCall("now") && namesClass(n.Receiver()) && len(n.Arguments()) == 0 && n.File.Imports("org.joda.time"):
		return n.Receiver().Name()
	case isStaticCall(n, "System", "currentTimeMillis"):
		return "long"
	case isStaticCall(n, "Calendar", "getInstance"):
		return "Calendar"
	case n.IsNew("Date", "GregorianCalendar", "DateTime") && len(n.Arguments()) == 0 && n.ClassOf() == nil:
		return n.Child("type").Text()
	}
	return ""
}

// clockReadsIn leaves out a calendar that is given another time before it is used.
func clockReadsIn(scopes ...*node) []*node {
	return those(callsIn(scopes...), func(n *node) bool {
		uses := holderOf(n).Uses()
		return typeOfRead(n) != "" && (len(uses) == 0 || !uses[0].Parent.IsCall("setTime", "setTimeInMillis", "clear"))
	})
}

// isOfClock reports whether the flake is one of the time, and not of the language.
func (j *job) isOfClock() bool { return j.condition().Locale == "" }

// declareAbove gives a value a variable that some expressions can all see: a local one if they share a method, and otherwise a field.
func declareAbove(p *javaedit.Patch, users []*node, typeName, name, value string) string {
	first := slices.MinFunc(users, func(a, b *node) int { return a.Start - b.Start })
	name = p.Fresh(first, name)
	for statement := first.Statement(); statement != nil; statement = statement.Parent.Statement() {
		if !slices.ContainsFunc(users, func(user *node) bool { return !statement.Parent.Contains(user) }) {
			p.InsertBefore(statement, typeName+" "+name+" = "+value+";")
			return name
		}
	}
	isStatic := slices.ContainsFunc(users, func(user *node) bool {
		return user.Enclosing("method_declaration", "field_declaration").HasModifier("static")
	})
	p.Prepend(outermostClass(first).Body(), "private "+either(isStatic, "static ", "")+"final "+typeName+" "+name+" = "+value+";")
	return name
}

// groupsOf returns, for each test, some nodes of the code that runs for it in its own file. Tests that share any of them are one group.
func (j *job) groupsOf(find func(scopes ...*node) []*node) [][]*node {
	var groups [][]*node
	for _, f := range j.failures() {
		group := those(find(f.scopes()...), func(n *node) bool { return n.File == f.method.File })
		groups = slices.DeleteFunc(groups, func(known []*node) bool {
			shares := slices.ContainsFunc(known, func(n *node) bool { return slices.Contains(group, n) })
			if shares {
				group = distinct.Of(append(known, group...))
			}
			return shares
		})
		if len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// comparedWith returns what a read, or the variable that holds it, is subtracted from or put in order with.
func comparedWith(read *node) []*node {
	var others []*node
	for _, use := range append(holderOf(read).Uses(), read) {
		call := use.Parent
		if use.Role != "object" {
			call = call.Outer()
		}
		switch parent := use.Parent; {
		case parent.Child("operator").Is("-", "<", ">", "<=", ">="):
			others = append(others, parent.Parts...)
		case call.IsCall("after", "before", "between", "compareTo", "until") || call.Is("method_invocation") && orderCheck.MatchString(call.Name()):
			others = append(append(others, call.Receiver()), call.Arguments()...)
		}
		others = those(others, func(other *node) bool { return other != use && !namesClass(other) && !isConstant(other) })
	}
	return others
}

var orderCheck = regexp.MustCompile(`^(?:is)?(?:After|Before|Between|[Gg]reaterThan|[Ll]essThan|AtLeast|AtMost)`)

// measuresTime reports whether a read is meant to differ from another: with one value for both, a check on the time between them could not fail.
func measuresTime(read *node) bool {
	return read.Enclosing("while_statement") != nil || nameHas(holderOf(read), "before", "after") || slices.ContainsFunc(comparedWith(read), func(other *node) bool {
		reads, _ := readsBehind(other)
		return slices.ContainsFunc(reads, func(n *node) bool { return n != read }) || other.Variable() != nil && len(other.Variable().Values()) != 1
	})
}
