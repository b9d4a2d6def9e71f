package java

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
)

// isLogging reports whether an expression only prints or logs its arguments.
func (b *body) isLogging(call *node) bool {
	if !call.Is("method_invocation") {
		return false
	}
	object := call.Child("object")
	switch name := b.text(call.Child("name")); name {
	case "printStackTrace":
		return call.Child("arguments").Operand() == nil
	case "print", "println", "printf", "format":
		stream := b.lastName(object)
		return !object.Is(kindLocal) && (stream == "out" || stream == "err") &&
			(b.lastName(object.Child("object")) == "System" || strings.HasSuffix(b.file.StaticImports.Of(stream), ".System"))
	case "trace", "debug", "info", "warn", "warning", "error", "fatal", "severe", "fine", "finer", "finest", "log",
		"tracef", "debugf", "infof", "warnf", "errorf", "v", "d", "i", "w", "e":
		return b.isLogger(object)
	}
	return false
}

func (b *body) isLogger(n *node) bool {
	if n.Is("method_invocation") && strings.HasPrefix(b.lastName(n), "at") { // log.atInfo().log(…)
		n = n.Child("object")
	}
	name := b.lastName(n)
	if name == "getGlobal" {
		name = b.lastName(n.Child("object"))
	}
	if n.Is(kindLocal) {
		name = b.locals[n.Tag].typeName
	}
	for _, ending := range []string{"Log", "Logger", "LOG", "LOGGER", "_log", "_logger"} {
		if strings.HasSuffix(name, ending) {
			return !strings.HasSuffix(name, "ALOG") // CATALOG, DIALOG
		}
	}
	return name == "log" || name == "logger"
}

// lastName returns the final identifier of a name, field access or call.
func (b *body) lastName(n *node) string {
	switch {
	case n.Is("identifier"):
		return b.text(n)
	case n.Is("field_access"):
		return b.text(n.Child("field"))
	case n.Is("method_invocation"):
		return b.text(n.Child("name"))
	}
	return ""
}

// loggedObject returns the exception of a printStackTrace call, whose making may have effects.
func loggedObject(b *body, call *node) *node {
	if b.lastName(call) == "printStackTrace" {
		return call.Child("object")
	}
	return nil
}

// appendEffects appends, as statements, the parts of an unused expression that could have an effect.
func (b *body) appendEffects(out []node, n *node) []node {
	n.Walk(func(part *node) bool {
		switch part.Kind {
		case "lambda_expression":
			return false
		case "method_invocation":
			if onlyDescribes(b.lastName(part)) {
				return true
			}
		case "object_creation_expression":
			if name := b.typeName(part.Child("type")); strings.HasSuffix(name, "Exception") || name == "Throwable" {
				return true
			}
		case "assignment_expression", "update_expression":
		default:
			return true
		}
		out = append(out, statementOf(*part))
		return false
	})
	return out
}

// onlyDescribes lists methods that, by universal convention, change nothing.
func onlyDescribes(method string) bool {
	switch method {
	case "toString", "deepToString", "toHexString", "valueOf", "format", "formatted", "concat", "trim", "size", "length", "hashCode",
		"getMessage", "getLocalizedMessage", "getClass", "getName", "getSimpleName", "currentThread", "lineSeparator",
		"isTraceEnabled", "isDebugEnabled", "isInfoEnabled", "isWarnEnabled", "isErrorEnabled", "isLoggable":
		return true
	}
	return false
}

// dropAssertionMessage removes the text that an assertion prints when it fails.
func (b *body) dropAssertionMessage(call *node) {
	var operands int
	switch b.lastName(call) {
	case "fail":
	case "assertTrue", "assertFalse", "assertNull", "assertNotNull":
		operands = 1
	case "assertEquals", "assertNotEquals", "assertSame", "assertNotSame", "assertArrayEquals", "assertThat":
		operands = 2
	default:
		return
	}
	arguments := call.Child("arguments")
	if arguments == nil || len(arguments.Children) != 2*operands+3 { // Brackets, operands, commas and a message.
		return
	}
	first, last := 1, len(arguments.Children)-2
	at := first
	if b.isMessage(&arguments.Children[last]) && (b.messageComesLast() || !b.isMessage(&arguments.Children[first])) {
		at = last
	}
	if message := &arguments.Children[at]; !b.isMessage(message) || len(b.appendEffects(nil, message)) > 0 {
		return
	}
	if at == first {
		arguments.Children = slices.Delete(arguments.Children, at, at+min(operands, 1)+1)
	} else {
		arguments.Children = slices.Delete(arguments.Children, at-1, at+1)
	}
}

func (b *body) isMessage(n *node) bool {
	for n.Is("binary_expression") && operator(n) == "+" {
		if n.Child("right").Is(kindText) {
			return true
		}
		n = n.Child("left")
	}
	return n.Is(kindText)
}

// messageComesLast tells JUnit 5 and TestNG from older JUnit, where the message comes first.
func (b *body) messageComesLast() bool {
	framework := frameworkOfAnnotation(b.file, ir.Annotation{Name: "Test"})
	return framework == junit5 || framework == testNG
}
