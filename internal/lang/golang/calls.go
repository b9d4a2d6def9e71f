package golang

import (
	"cmp"
	"regexp"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// language owns the calls that stand for statements.
const language = "go"

// The calls that stand for Go's statements and built-in functions. No method can have such a name.
const (
	goes       = "go"
	goesOn     = "go-on"
	groupGoes  = "group-go"
	afterFunc  = "after-func"
	inParallel = "parallel-subtest"
	tableCases = "table-cases"
	selects    = "select"
	mustSelect = "select-or-fail"
	sends      = "chan-send"
	receives   = "chan-receive"
	peeks      = "chan-peek"
	getsEntry  = "get-entry"
	setsEntry  = "set-entry"
	appends    = "append-entry"
	loads      = "get-variable"
	stores     = "set-variable"
)

// onFirstArgument holds the built-in functions that become a method of their first argument.
var onFirstArgument = map[string]string{
	"len": "count-entries", "cap": "count-entries", "delete": "delete-entry", "clear": "clear-entries", "close": "chan-close", "copy": appends,
}

func (u *unit) call(n *syntax.Node) *neutral.Node {
	function, arguments := n.Child("function"), partsOf(n.Child("arguments"))
	if literal := u.literalOf(function); literal != nil {
		return u.inline(literal, u.expressions(arguments), n, atOnce)
	}
	var special *neutral.Node
	switch owner, name := u.qualified(function); {
	case owner == "assert" && name == "Check": // Of gotest.tools.
		special = u.testifyCall("True", arguments[min(1, len(arguments)):], n)
	case owner == "assert", owner == "require", owner != "" && plainAssertions[name] && u.isTestValue(element(arguments, 0)):
		special = u.testifyCall(cmp.Or(testifyNames[name], name), arguments[min(1, len(arguments)):], n)
	case owner != "":
		special = u.libraryCall(owner+"."+name, arguments, n)
	case function.Is("selector_expression"):
		special = u.methodCall(function.Operand(), u.text(function.Child("field")), arguments, n)
	case len(arguments) > 0:
		special = u.builtinCall(u.globalName(function), arguments, n)
	}
	if special != nil {
		return special
	}
	return u.callOf(function, u.expressions(arguments), n)
}

func (u *unit) callOf(function *syntax.Node, arguments []*neutral.Node, at *syntax.Node) *neutral.Node {
	if function.Is("index_expression") && u.variableOf(function.Operand()) == nil && u.variableOf(function.Child("index")) == nil {
		function = function.Operand() // The index is a type argument.
	}
	switch name := u.globalName(function); {
	case name != "":
		return u.Call(name, at, nil, arguments...)
	case function.Is("selector_expression"):
		return u.Call(u.text(function.Child("field")), at, u.object(function.Operand()), arguments...)
	}
	return u.Call("call", at, u.object(function), arguments...)
}

func (u *unit) builtinCall(name string, arguments []*syntax.Node, at *syntax.Node) *neutral.Node {
	first, rest := arguments[0], arguments[1:]
	switch {
	case name == "make" && first.Is("slice_type") && len(rest) > 0 && u.text(rest[0]) != "0":
		return u.Node(neutral.New, arrayType, at)
	case name == "make", name == "new" && u.typeName(first) != "" && u.variableOf(first) == nil:
		return u.Node(neutral.New, u.typeName(first), at)
	case name == "append" && u.loops > 0: // Its result is not where a loop collects its entries.
		return u.Node(neutral.Operator, ir.Choice, at, u.expressions(arguments)...)
	case name == "append":
		return u.Call(appends, at, u.Node(neutral.New, sliceType, at), u.expressions(arguments)...)
	case name == "panic":
		return u.Node(neutral.Throw, "", at)
	case onFirstArgument[name] != "":
		return u.Call(onFirstArgument[name], at, u.object(first), u.expressions(rest)...)
	case name == "new", name == "string", numberTypes[name], u.localTypes[name] != nil:
		return u.expression(first)
	}
	return nil
}

// libraryCall returns nil for a function that library.csv describes as it is written.
func (u *unit) libraryCall(name string, arguments []*syntax.Node, at *syntax.Node) *neutral.Node {
	first, last := element(arguments, 0), element(arguments, len(arguments)-1)
	switch name {
	case "time.Duration":
		return u.expression(first)
	case "time.Unix", "time.UnixMilli", "time.UnixMicro":
		return u.Call("Local", at, u.callOf(at.Child("function"), u.expressions(arguments), at))
	case "time.AfterFunc":
		return u.invoke(last, nil, func(work *neutral.Node) *neutral.Node { return u.spawn(afterFunc, work, at) })
	case "context.WithTimeout", "context.WithTimeoutCause":
		return u.inPackage("context", "WithTimeout", at, u.expression(element(arguments, 1)))
	case "synctest.Test", "synctest.Run":
		return u.Node(neutral.Block, "", at, u.inPackage("testing/synctest", "Test", at), u.invoke(last, nil, atOnce))
	case "sort.Sort", "sort.Stable":
		for first.Child("arguments").Operand() != nil { // The slice is converted to a type that says how.
			first = first.Child("arguments").Operand()
		}
		return u.inPackage("sort", "Sort", at, u.expression(first))
	case "fmt.Sprintf":
		return u.formattedAddress(first, last, at)
	case "fmt.Print", "fmt.Printf", "fmt.Println":
		return u.print(arguments, at)
	case "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString":
		return u.write(first, arguments[min(1, len(arguments)):], at)
	case "log.Fatal", "log.Fatalf", "log.Fatalln", "log.Panic", "log.Panicf":
		return u.Node(neutral.Throw, "", at)
	}
	return nil
}

func (u *unit) write(to *syntax.Node, arguments []*syntax.Node, at *syntax.Node) *neutral.Node {
	if owner, _ := u.qualified(to); owner == "os" || to == nil {
		return u.print(arguments, at)
	}
	if t := u.typeOf(to); t != nil && !bufferTypes[u.typeName(t)] {
		return nil
	}
	return u.extend(to, []*neutral.Node{u.inPackage("fmt", "Sprint", at, u.expressions(arguments)...)}, at)
}

// localPort matches a pattern whose last argument is a port of this machine.
var localPort = regexp.MustCompile(`^(\w+://)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|%[sv])?:%[dsv]$`)

func (u *unit) formattedAddress(pattern, port, at *syntax.Node) *neutral.Node {
	if !isString(pattern) || !localPort.MatchString(u.content(pattern)) {
		return nil
	}
	return u.Node(neutral.Operator, ir.Plus, at, u.Text("localhost:", at), u.expression(port))
}

// methodCall returns nil for a method that library.csv describes as it is written.
func (u *unit) methodCall(receiver *syntax.Node, name string, arguments []*syntax.Node, at *syntax.Node) *neutral.Node {
	last := element(arguments, len(arguments)-1)
	switch {
	case name == "Go" && len(arguments) == 1: // Of a WaitGroup or an errgroup.
		return u.groupGo(last, at)
	case strings.HasPrefix(name, "Write") && len(arguments) == 1 && bufferTypes[u.typeName(u.typeOf(receiver))]:
		return u.extend(receiver, u.expressions(arguments), at)
	case u.File.TestCode && last != nil:
		return u.testingCall(receiver, name, arguments, at)
	}
	return nil
}

var bufferTypes = map[string]bool{"strings.Builder": true, "bytes.Buffer": true}
