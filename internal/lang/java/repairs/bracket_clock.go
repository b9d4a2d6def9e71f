package repairs

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// bracketClock serves code that reads the clock itself and takes no other. The test reads it before and after, and accepts what lies between.
var bracketClock = repair{"bracket-clock", []core.Cause{core.Clock}, func(j *job) {
	if !j.isOfClock() || !j.productionReadsClock() {
		return
	}
	brackets := map[*javaedit.Patch]*bracketing{}
	j.offerRewritten("Read the clock before and after the code that reads it too", func(p *javaedit.Patch, a *assertion, _ failure) {
		if brackets[p] == nil {
			brackets[p] = &bracketing{p, map[*node]string{}}
		}
		if a.comparesTwoValues() && a.call.Statement().Part(0) == a.call {
			brackets[p].add(*a)
		}
	})
}}

type bracketing struct {
	*javaedit.Patch
	// earlier holds, for each late read of the test, the variable with the read before the code under test.
	earlier map[*node]string
}

// readsBehind returns the reads of the clock from which a value is computed, and the variables on the way with their values.
func readsBehind(value *node) (reads []*node, values map[*node]*node) {
	values = map[*node]*node{}
	var follow func(n *node, depth int) bool
	follow = func(n *node, depth int) bool {
		found := clockReadsIn(n)
		reads = append(reads, found...)
		leadsToRead := len(found) > 0
		for _, name := range n.Find("identifier") {
			variable := name.Variable()
			if given := variable.Values(); len(given) == 1 && depth > 0 && variable.File == value.File && follow(given[0], depth-1) {
				values[variable], leadsToRead = given[0], true
			}
		}
		return leadsToRead
	}
	follow(value, 4)
	return distinct.Of(reads), values
}

func (b *bracketing) add(a assertion) {
	reads, values := readsBehind(a.expected)
	if len(reads) == 0 {
		a.expected, a.actual = a.actual, a.expected
		reads, values = readsBehind(a.expected)
	}
	if len(reads) == 0 {
		reads, values = a.repeatedRead()
	}
	if others, _ := readsBehind(a.actual); len(reads) != 1 || len(others) > 0 || isChangedLater(values) {
		return
	}
	read, statement := reads[0], a.call.Statement()
	producer := producerOf(a.actual)
	isReadFirst := runsBefore(read, producer)
	if !isReadFirst && producer.Statement() == nil {
		return
	}
	twin, actual := "", operand(a.actual, a.actual.Code())
	if !isReadFirst {
		twin = b.readBefore(read, producer.Statement(), statement)
	}
	if statement.Contains(producer) {
		actual = named(b.Patch, a.actual, cmp.Or(a.actual.Type(), typeOfValue(a.expected)), "actual")
	}
	if isReadFirst {
		twin = b.Fresh(statement, "after")
		b.InsertBefore(statement, typeOfValue(read)+" "+twin+" = "+read.Code()+";")
	}
	first, second := withRead(a.expected, values, read, twin), a.expected.Code()
	if isReadFirst {
		first, second = second, first
	}
	b.Replace(a.call, a.between(b.Patch, actual, first, second))
}

// repeatedRead serves an equality of two results of the same call that reads the clock. It makes the later one the expected value, and the test's own read.
func (a *assertion) repeatedRead() (reads []*node, values map[*node]*node) {
	if runsBefore(a.expected.Source(), a.actual.Source()) {
		a.expected, a.actual = a.actual, a.expected
	}
	read := a.expected.Source()
	if read.Text() != a.actual.Source().Text() || read.Type() == "" || !readsClock(read.Callee()) || !isRepeatable(read) {
		return nil, nil
	}
	values = map[*node]*node{}
	if variable := a.expected.Variable(); variable != nil {
		values[variable] = read
	}
	return []*node{read}, values
}

// isChangedLater reports whether the test sets a part of a calendar, which a second reading would lack.
func isChangedLater(values map[*node]*node) bool {
	for variable := range values {
		if slices.ContainsFunc(variable.Uses(), func(use *node) bool {
			return use.Role == "object" && use.Parent.IsCall("add", "set", "roll", "setTimeZone")
		}) {
			return true
		}
	}
	return false
}

// producerOf returns the expression in which the code under test most likely reads the clock.
func producerOf(actual *node) *node {
	isGetter := !actual.Is("method_invocation") || len(actual.Arguments()) == 0 && (strings.HasPrefix(actual.Name(), "get") || !readsClock(actual.Callee()))
	if values := baseOf(actual).Variable().Values(); len(values) == 1 && isGetter && !readsClock(actual.Callee()) {
		producer := values[0]
		// A later call on the object, such as order.pay(), may be what takes the time.
		for _, use := range baseOf(actual).Variable().UsesIn(actual.Method()) {
			if call := use.Parent; use.Start < actual.Start && readsClock(call.Callee()) {
				producer = call
			}
		}
		return producer
	}
	return actual
}

func readsClock(method *node) bool {
	return slices.ContainsFunc(reachedFrom(method, 2, func(*node) bool { return true }), hasClockRead)
}

func hasClockRead(scope *node) bool {
	return len(clockReadsIn(scope)) > 0 || len(scope.Calls("now", "millis", "instant")) > 0
}

// productionReadsClock looks in the classes that the tests reach.
func (j *job) productionReadsClock() bool {
	var classes []*node
	for _, scope := range j.scopes() {
		for _, method := range reachedFrom(scope, 3, func(*node) bool { return true }) {
			classes = append(classes, method.Class())
			for _, made := range method.Find("object_creation_expression") {
				classes = append(classes, made.ClassOf())
			}
		}
	}
	return j.isInProduction(j.Root) || slices.ContainsFunc(distinct.Of(classes), func(class *node) bool { return class != nil && !class.File.IsTest() && hasClockRead(class) })
}

// runsBefore takes set-ups and fields to come before a test.
func runsBefore(a, b *node) bool {
	if a.Method() != b.Method() && (a.Method().IsTest() || b.Method().IsTest()) {
		return b.Method().IsTest()
	}
	return a.Start < b.Start && a.Statement() != b.Statement() || a.Statement() == nil && a.Start < b.Start
}

// readBefore adds a reading before the statement that starts the code under test, for a later one to use.
func (b *bracketing) readBefore(read, start, user *node) string {
	switch {
	case b.earlier[read] != "":
	case start.Method() != user.Method():
		b.earlier[read] = b.Fresh(start.Class(), either(holderOf(read) == nil, "before", holderOf(read).Name()+"Before"))
		b.AddField(start.Class(), "private "+typeOfValue(read)+" "+b.earlier[read]+";")
		b.InsertBefore(start, b.earlier[read]+" = "+read.Code()+";")
	default:
		b.earlier[read] = b.Fresh(user, "before")
		b.InsertBefore(start, typeOfValue(read)+" "+b.earlier[read]+" = "+read.Code()+";")
	}
	return b.earlier[read]
}

// withRead returns the code of a value as computed from another reading.
func withRead(n *node, values map[*node]*node, read *node, other string) string {
	replaced := map[*node]string{read: other}
	for _, name := range n.Find("identifier") {
		if value := values[name.Variable()]; value != nil {
			replaced[name] = operand(value, withRead(value, values, read, other))
		}
	}
	return n.CodeWith(replaced)
}

// typeOfValue also knows the type of a read, and of one that is moved by some time.
func typeOfValue(n *node) string {
	for n = n.Source(); ; n = n.Source() {
		switch {
		case typeOfRead(n) != "":
			return typeOfRead(n)
		case n.Is("method_invocation") && (strings.HasPrefix(n.Name(), "plus") || strings.HasPrefix(n.Name(), "minus")):
			n = n.Receiver()
		case n.Is("binary_expression") && n.Type() != "String" && n.Child("operator").Is("+", "-"):
			n = n.Child("left")
		case n.IsCall("getTime", "toEpochMilli", "getTimeInMillis", "getMillis") && !strings.HasSuffix(typeOfValue(n.Receiver()), "Calendar"):
			return "long"
		default:
			return cmp.Or(n.Type(), "Object")
		}
	}
}

// between asserts a range for a time as fine as the clock's own, and otherwise one of the two values.
func (a *assertion) between(p *javaedit.Patch, actual, first, second string) string {
	switch typeName := typeOfValue(a.expected); either(a.call.ClassNamed(typeName) == nil, typeName, "") {
	case "long":
		return a.holding(p, first+" <= "+actual+" && "+actual+" <= "+second)
	case "Date":
		return a.holding(p, "!"+actual+".before("+first+") && !"+actual+".after("+second+")")
	case "Instant", "LocalDateTime", "ZonedDateTime", "OffsetDateTime", "DateTime":
		if a.library == assertJ {
			return a.thatWith(actual, "isBetween("+first+", "+second+")")
		}
		return a.holding(p, "!"+actual+".isBefore("+first+") && !"+actual+".isAfter("+second+")")
	}
	both := "(" + first + ", " + second + ")"
	switch a.library {
	case assertJ:
		return a.thatWith(actual, "isIn"+both)
	case truth:
		return a.thatWith(actual, "isAnyOf"+both)
	case hamcrest:
		equalTo := a.matcherName(p, "equalTo")
		return a.thatWith(actual, a.matcherName(p, "anyOf")+"("+equalTo+"("+first+"), "+equalTo+"("+second+"))")
	}
	return a.holding(p, p.Type(a.call, "java.util.Arrays")+".asList"+both+".contains("+actual+")")
}
