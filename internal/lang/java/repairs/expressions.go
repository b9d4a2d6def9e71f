package repairs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"neuroflake/internal/lang/java/javaedit"
)

// deepestValue limits how many variables an expression is followed through.
const deepestValue = 12

// unknownText stands in a string's value for a part that only a run can tell.
const unknownText = "0"

var javaEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\r`, "\r", `\t`, "\t")

// textOf returns the value of a string expression as far as its literals show it, or "" if it has none.
func textOf(n *node) string {
	var text strings.Builder
	hasLiteral := false
	for _, term := range termsOf(n, deepestValue) {
		if term.Is("string_literal") {
			hasLiteral = true
			text.WriteString(javaEscapes.Replace(contentOf(term)))
		} else {
			text.WriteString(unknownText)
		}
	}
	if !hasLiteral {
		return ""
	}
	return text.String()
}

// contentOf returns what stands between a string literal's quotes.
func contentOf(literal *node) string {
	text := literal.Text()
	if strings.HasPrefix(text, `"""`) {
		return strings.TrimLeft(strings.TrimSuffix(text[3:], `"""`), " \t\n")
	}
	return strings.TrimSuffix(text[1:], `"`)
}

func termsOf(n *node, depth int) []*node {
	switch n = n.Source(); {
	case n == nil:
		return nil
	case depth > 0 && n.Is("binary_expression") && n.Child("operator").Is("+"):
		next := func(term *node) []*node {
			if term.Variable() != nil {
				return termsOf(term, depth/2) // Variables can name each other twice over, or in a circle.
			}
			return termsOf(term, depth)
		}
		return append(next(n.Child("left")), next(n.Child("right"))...)
	}
	return []*node{n}
}

// numberOf returns the value of a whole number, of a constant that is one, or of their product.
func numberOf(n *node) (int64, bool) {
	if n = n.Source(); n.Is("binary_expression") && n.Child("operator").Is("*") && len(n.Find("identifier")) == 0 {
		left, leftKnown := numberOf(n.Child("left"))
		right, rightKnown := numberOf(n.Child("right"))
		return left * right, leftKnown && rightKnown
	}
	number, err := strconv.ParseInt(strings.TrimRight(n.Text(), "lL"), 0, 64)
	return number, err == nil
}

// isConstant reports whether an expression is made of literals, or is a list of them.
func isConstant(n *node) bool {
	parts, isList := elementsOf(n)
	if !isList {
		parts = termsOf(n, deepestValue)
	}
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(part *node) bool { return !part.IsLiteral() })
}

// elementsOf returns the elements of a list or an array that is written out.
func elementsOf(n *node) (elements []*node, isWrittenOut bool) {
	switch n = n.Source(); {
	case n.Is("array_creation_expression"):
		return n.Child("value").Children(), n.Child("value") != nil
	case n.Is("array_initializer"):
		return n.Parts, true
	case n.IsNew("ArrayList", "LinkedList") && len(n.Arguments()) == 1:
		if argument := n.Argument(0); argument.Variable() == nil {
			return elementsOf(argument)
		}
	case n.IsCall("asList", "newArrayList"), n.IsCall("of") && strings.HasSuffix(n.Receiver().Name(), "List"):
		return n.Arguments(), len(n.Arguments()) > 1
	}
	return nil, false
}

// isStaticCall reports whether a node calls one of some methods on a class with a simple name.
func isStaticCall(n *node, class string, names ...string) bool {
	return n.IsCall(names...) && (n.Receiver().Name() == class || n.Receiver() == nil && n.Callee() == nil &&
		slices.ContainsFunc(n.Owners(), func(owner string) bool { return strings.HasSuffix(owner, "."+class) }))
}

// namesClass goes by the convention that only a class's name begins with a capital, and is no variable's.
func namesClass(n *node) bool {
	return n.Name() != "" && unicode.IsUpper(rune(n.Name()[0])) && !n.Is("method_invocation") && n.Variable() == nil
}

func typeIs(n *node, names ...string) bool {
	return slices.Contains(names, javaedit.BareType(n.Type()))
}

func nameHas(n *node, words ...string) bool {
	name := strings.ToLower(n.Name())
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// operand returns code that can stand before a dot, or beside any operator.
func operand(n *node, code string) string {
	if n.Is("binary_expression", "ternary_expression", "cast_expression", "instanceof_expression", "unary_expression", "assignment_expression", "lambda_expression") {
		return "(" + code + ")"
	}
	return code
}

func codesOf(nodes []*node) []string {
	codes := make([]string, len(nodes))
	for i, n := range nodes {
		codes[i] = n.Code()
	}
	return codes
}

// baseOf returns the expression at the start of a chain of calls, fields and indexes.
func baseOf(n *node) *node {
	for {
		switch n = n.Unwrapped(); {
		case n.Is("array_access"):
			n = n.Child("array")
		case n.Receiver() != nil && !n.Receiver().Is("this"):
			n = n.Receiver()
		default:
			return n
		}
	}
}

var changingVerbs = []string{"add", "close", "compareAnd", "consume", "create", "decrement", "delete", "drain", "execute", "getAnd", "increment", "insert", "next", "offer",
	"poll", "pop", "push", "put", "read", "receive", "remove", "run", "save", "send", "set", "start", "stop", "submit", "take", "try", "update", "write", "await", "acquire",
	"authenticate", "cancel", "clear", "dequeue", "enqueue", "flush", "handle", "kill", "login", "post", "process", "publish", "pull", "shutdown"}

// isRepeatable judges by the names of its calls whether an expression can be evaluated again without changing anything.
func isRepeatable(n *node) bool {
	return len(n.Find("assignment_expression", "update_expression")) == 0 && !slices.ContainsFunc(n.Calls(), isChangingCall)
}

func isChangingCall(call *node) bool {
	if call.Receiver().Name() == "Files" {
		return !call.IsCall("exists", "notExists", "size", "list", "readAllLines", "readAllBytes", "readString", "isDirectory", "isRegularFile")
	}
	return !call.IsCall("readLock") && slices.ContainsFunc(changingVerbs, func(verb string) bool {
		rest, begins := strings.CutPrefix(call.Name(), verb)
		return begins && (rest == "" || unicode.IsUpper(rune(rest[0])))
	})
}

// nounOf suggests a name for a variable that holds an expression's value.
func nounOf(n *node, otherwise string) string {
	if rest, isGetter := strings.CutPrefix(n.Unwrapped().Name(), "get"); isGetter && rest != "" && rest != "Class" && rest != "Default" {
		return strings.ToLower(rest[:1]) + rest[1:] + either(slices.Contains([]string{"Int", "Long", "Double", "Boolean", "Float", "Package"}, rest), "Value", "")
	}
	return otherwise
}

// named returns code that names an expression's value, and first gives it a variable unless it is one.
func named(p *javaedit.Patch, n *node, typeName, name string) string {
	if n.Is("identifier") {
		return n.Text()
	}
	name = p.Fresh(n, nounOf(n, name))
	p.InsertBefore(n.Statement(), typeName+" "+name+" = "+n.Code()+";")
	return name
}

// diamond returns the type arguments for a constructor: none where the Java level infers them in any position.
func (j *job) diamond(arguments string) string {
	if j.Level() >= 8 {
		return "<>"
	}
	return "<" + arguments + ">"
}

// grouped writes a number with underscores, where the Java level has them.
func (j *job) grouped(number int64) string {
	digits := strconv.FormatInt(number, 10)
	for at := len(digits) - 3; at > 0 && j.Level() >= 7; at -= 3 {
		digits = digits[:at] + "_" + digits[at:]
	}
	return digits
}

// reachedFrom returns a method and the project's methods that it calls, to some depth, nearest first.
func reachedFrom(method *node, depth int, follows func(callee *node) bool) []*node {
	if method == nil {
		return nil
	}
	reached := []*node{method}
	for done := 0; depth > 0; depth-- {
		level := reached[done:]
		done = len(reached)
		for _, caller := range level {
			for _, call := range caller.Find("method_invocation", "object_creation_expression", "method_reference") {
				if callee := call.Callee(); callee != nil && follows(callee) && !slices.Contains(reached, callee) {
					reached = append(reached, callee)
				}
			}
		}
	}
	return reached
}

// withHelpers returns a test and the methods of the tests' own code that it calls.
func withHelpers(test *node) []*node {
	return reachedFrom(test, 3, func(callee *node) bool { return callee.File.IsTest() })
}

// wordIndex returns where a text first has a word that is no part of a longer one, or -1.
func wordIndex(text, word string) int {
	if at := regexp.MustCompile(`(?:^|\W)` + regexp.QuoteMeta(word) + `(?:\W|$)`).FindStringIndex(text); at != nil {
		return at[0]
	}
	return -1
}

func lines(code []string) string { return strings.Join(code, "\n") }

func either(condition bool, ifSo, ifNot string) string {
	if condition {
		return ifSo
	}
	return ifNot
}
