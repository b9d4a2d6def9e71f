package repairs

import (
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// listings are the calls whose arrays have no specified order, with the class of their elements.
var listings = map[string]string{
	"getDeclaredFields": "java.lang.reflect.Field", "getFields": "java.lang.reflect.Field",
	"getDeclaredMethods": "java.lang.reflect.Method", "getMethods": "java.lang.reflect.Method",
	"getDeclaredConstructors": "java.lang.reflect.Constructor", "getConstructors": "java.lang.reflect.Constructor",
	"getDeclaredAnnotations": "java.lang.annotation.Annotation", "getAnnotations": "java.lang.annotation.Annotation",
	"getDeclaredClasses": "java.lang.Class", "getClasses": "java.lang.Class",
	"listFiles": "java.io.File", "list": "java.lang.String",
}

func isListing(call *node) bool {
	if call.IsCall("list") {
		return typeIs(call.Receiver(), "File") || call.Receiver().IsCall("toFile")
	}
	return listings[call.Name()] != "" && call.Receiver() != nil && call.Callee() == nil && !namesClass(call.Receiver())
}

func isDirectoryStream(call *node) bool { return isStaticCall(call, "Files", "list", "walk", "find") }

// sortedListing sorts what reflection or a directory lists. A second patch takes in the other listings of the same method.
var sortedListing = repair{"sorted-listing", []core.Cause{core.HashOrder}, func(j *job) {
	atRoot := those(j.callsAt(j.Root), func(call *node) bool { return isListing(call) || isDirectoryStream(call) })
	if len(atRoot) == 0 {
		return
	}
	for _, calls := range [][]*node{atRoot, callsIn(atRoot[0].Method())} {
		j.offerEach(calls, func(p *javaedit.Patch, call *node) {
			if isDirectoryStream(call) {
				p.Wrap(call, "", ".sorted()")
			} else if isListing(call) {
				j.sortArray(p, call)
			}
		}, "Sort the listing, whose order is unspecified")
	}
}}

func (j *job) sortArray(p *javaedit.Patch, call *node) {
	statement, element := call.Statement(), p.Type(call, listings[call.Name()])
	if statement == nil || call.Enclosing("lambda_expression") != statement.Enclosing("lambda_expression") {
		return
	}
	if element == "Constructor" || element == "Class" {
		element += "<?>"
	}
	sort := func(name string, uses []*node) string {
		code := p.Type(call, "java.util.Arrays") + ".sort(" + name + j.listingOrder(p, call, element) + ");"
		if call.IsCall("listFiles", "list") && (len(uses) == 0 || !needsArray(uses[0])) {
			return "if (" + name + " != null) {\n" + javaedit.Indent(code) + "\n}" // A missing folder gives null, as it did.
		}
		return code
	}
	if holder := holderOf(call); holder != nil && call.Parent.Parent == statement {
		p.InsertAfter(statement, sort(holder.Name(), those(holder.Uses(), func(use *node) bool { return use.Start > call.End })))
		return
	}
	name := p.Fresh(call, nounOf(call, either(call.IsCall("list"), "names", "files")))
	p.InsertBefore(statement, element+"[] "+name+" = "+call.Code()+";", sort(name, []*node{call}))
	p.Replace(call, name)
}

// needsArray reports whether a use throws on null anyway.
func needsArray(use *node) bool {
	return use.Role == "array" || use.Role == "object" || use.Parent.Is("enhanced_for_statement") || use.Parent.Parent.IsCall("asList", "stream")
}

// isOfListing reports whether the root cause is reflection or a directory, which a library may list for the project.
func (j *job) isOfListing() bool {
	return strings.HasPrefix(j.Message, "Class.") || strings.HasPrefix(j.Message, "File")
}

// listingOrder returns the second argument of Arrays.sort, with its comma.
func (j *job) listingOrder(p *javaedit.Patch, at *node, element string) string {
	keys := []string{"toString"}
	switch bare := javaedit.BareType(element); bare {
	case "File", "String":
		return ""
	case "Field", "Class":
		keys = []string{"getName"}
	case "Method":
		keys = []string{"getName", "toString"} // Overloads share a name.
	}
	comparator := p.Type(at, "java.util.Comparator")
	if j.Level() >= 8 {
		class, _, _ := strings.Cut(element, "<")
		return ", " + comparator + ".comparing(" + class + "::" + strings.Join(keys, ").thenComparing("+class+"::") + ")"
	}
	key := func(name string) string {
		if len(keys) > 1 {
			return "(" + name + `.getName() + " " + ` + name + ")"
		}
		return name + "." + keys[0] + "()"
	}
	return ", new " + comparator + "<" + element + ">() {\n\tpublic int compare(" + element + " a, " + element + " b) {\n\t\treturn " + key("a") + ".compareTo(" + key("b") + ");\n\t}\n}"
}
