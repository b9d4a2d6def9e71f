package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// orderedCollection makes the hash table keep its order of insertion, where it is made.
// Failing that it sorts the table, as an expected text may list its keys that way.
var orderedCollection = repair{"ordered-collection", []core.Cause{core.HashOrder}, func(j *job) {
	if j.isOfListing() {
		return
	}
	origin := j.callsAt(j.Origin)
	if len(origin) == 0 {
		origin = j.tablesReadAtRoot()
	}
	const description = "Keep the collection's elements in their order of insertion"
	for _, made := range [][]*node{origin, j.withOtherTables(origin)} {
		p := j.NewPatch()
		for _, n := range distinct.Of(made) {
			if j.keepInsertionOrder(p, n) {
				j.fillInExpectedOrder(p, n)
			}
		}
		j.offer(p, description)
	}
	j.offerEach(origin, sortTable, "Keep the collection's elements sorted")
}}

// tablesReadAtRoot returns where the variables at the root cause get their values.
func (j *job) tablesReadAtRoot() []*node {
	made := j.callsAt(j.Root)
	for _, name := range j.StatementAt(j.Root).Find("identifier") {
		made = append(made, callsIn(name.Variable().Values()...)...)
	}
	return made
}

// withOtherTables adds the tables through which the same elements may pass: those of the tests, or of the origin's class.
func (j *job) withOtherTables(origin []*node) []*node {
	if j.isInProduction(j.Origin) && len(origin) > 0 {
		return callsIn(origin[0].Class())
	}
	var methods []*node
	for _, f := range j.failures() {
		methods = append(methods, withHelpers(f.method)...)
	}
	return append(those(origin, func(n *node) bool { return n.File.IsTest() }), callsIn(methods...)...)
}

var linkedClasses = map[string]string{
	"HashMap": "java.util.LinkedHashMap", "HashSet": "java.util.LinkedHashSet",
	"HashMultimap": "com.google.common.collect.LinkedHashMultimap", "HashMultiset": "com.google.common.collect.LinkedHashMultiset",
}

func (j *job) keepInsertionOrder(p *javaedit.Patch, n *node) (isChanged bool) {
	switch class := classMadeBy(n); {
	case linkedClasses[class.Text()] != "" && n.ClassNamed(class.Text()) == nil:
		p.Replace(class, p.Type(n, linkedClasses[class.Text()]))
	case n.IsNew("Hashtable", "ConcurrentHashMap") && n.File.IsTest() && typeIs(holderOf(n), "Map"):
		p.Replace(class, p.Type(n, linkedClasses["HashMap"]))
		p.Wrap(n, p.Type(n, "java.util.Collections")+".synchronizedMap(", ")")
	case isStaticCall(n, "Maps", "newHashMap", "newHashMapWithExpectedSize"), isStaticCall(n, "Sets", "newHashSet", "newHashSetWithExpectedSize"):
		j.linkGuavaTable(p, n)
	case isStaticCall(n, "Set", "of", "copyOf") && (len(n.Arguments()) > 1 || n.IsCall("copyOf")) && n.Receiver() != nil:
		p.Replace(n.Receiver(), p.Type(n, "java.util.List"))
		wrapInLinkedSet(p, n)
	case isStaticCall(n, "Map", "of", "ofEntries") && len(n.Arguments()) > 1:
		return j.spellOutMap(p, n)
	default:
		return collectInOrder(p, n)
	}
	return true
}

// classMadeBy returns the name of the class in new X(), X::new or X.create().
func classMadeBy(n *node) *node {
	switch class := n.Child("type"); {
	case n.Is("method_reference") && strings.HasSuffix(n.Text(), "new"):
		return n.Part(0)
	case n.IsCall("create"):
		return n.Receiver()
	case class.Is("generic_type"):
		return class.Part(0)
	default:
		return class
	}
}

// holderOf returns the variable to which an expression is given, or nil.
func holderOf(n *node) *node {
	switch {
	case n.Role == "value" && n.Parent.Is("variable_declarator", "resource"):
		return n.Parent
	case n.Role == "right" && n.Parent.Is("assignment_expression"):
		return n.Parent.Child("left").Variable()
	}
	return nil
}

func wrapInLinkedSet(p *javaedit.Patch, n *node) {
	before, after := "new "+p.Type(n, linkedClasses["HashSet"])+"<>(", ")"
	if !n.File.IsTest() { // Callers could not change the set before.
		before, after = p.Type(n, "java.util.Collections")+".unmodifiableSet("+before, "))"
	}
	p.Wrap(n, before, after)
}

func (j *job) linkGuavaTable(p *javaedit.Patch, n *node) {
	class := either(strings.Contains(n.Name(), "Map"), "Maps", "Sets")
	linked := sibling(p, n, "com.google.common.collect."+class, strings.Replace(n.Name(), "Hash", "LinkedHash", 1))
	arguments := strings.Join(codesOf(n.Arguments()), ", ")
	if n.IsCall("newHashSet") && (len(n.Arguments()) > 1 || n.Argument(0).IsLiteral()) {
		arguments = p.Type(n, "java.util.Arrays") + ".asList(" + arguments + ")"
	}
	p.Replace(n, linked+"("+arguments+")")
}

// spellOutMap replaces Map.of, of which the JDK has no ordered form, with a map that is filled.
func (j *job) spellOutMap(p *javaedit.Patch, n *node) (isChanged bool) {
	pairs := n.Arguments()
	if n.IsCall("ofEntries") {
		pairs = nil
		for _, entry := range n.Arguments() {
			if !entry.IsCall("entry") {
				return false
			}
			pairs = append(pairs, entry.Arguments()...)
		}
	}
	if n.File.Imports("com.google.common.collect") && len(pairs) <= 10 {
		p.Replace(n, p.Type(n, "com.google.common.collect.ImmutableMap")+".of("+strings.Join(codesOf(pairs), ", ")+")")
		return true
	}
	holder, empty := holderOf(n), "new "+p.Type(n, linkedClasses["HashMap"])+"<>()"
	name := holder.Name()
	isHeld := holder != nil && holder.Declaration().Child("type").Text() != "var"
	if !isHeld {
		name = p.Fresh(n, "entries")
	}
	var puts []string
	for pair := range slices.Chunk(codesOf(pairs), 2) {
		puts = append(puts, name+".put("+strings.Join(pair, ", ")+");")
	}
	switch statement := n.Statement(); {
	case isHeld && statement != nil:
		p.Replace(n, empty)
		p.InsertAfter(statement, puts...)
	case isHeld && n.File.IsTest():
		opening := either(holder.HasModifier("static"), "static {", "{")
		p.Replace(n, empty)
		p.InsertAfter(holder.Declaration(), "", opening, javaedit.Indent(strings.Join(puts, "\n")), "}")
	case statement != nil && n.Enclosing("lambda_expression") == statement.Enclosing("lambda_expression"):
		mapType := p.Type(n, "java.util.Map") + "<" + commonType(pairs, 0) + ", " + commonType(pairs, 1) + ">"
		p.InsertBefore(statement, append([]string{mapType + " " + name + " = " + empty + ";"}, puts...)...)
		p.Replace(n, name)
	default:
		return false
	}
	return true
}

var boxes = map[string]string{"int": "Integer", "long": "Long", "double": "Double", "boolean": "Boolean", "char": "Character", "": "Object"}

func boxed(typeName string) string {
	if box := boxes[typeName]; box != "" {
		return box
	}
	return typeName
}

// commonType returns the type of every second expression.
func commonType(pairs []*node, first int) string {
	for i := first; i < len(pairs); i += 2 {
		if pairs[i].Type() != pairs[first].Type() {
			return "Object"
		}
	}
	return boxed(pairs[first].Type())
}

func collectInOrder(p *javaedit.Patch, n *node) (isChanged bool) {
	const collectors = "java.util.stream.Collectors"
	linked := func(class string) string { return p.Type(n, linkedClasses[class]) + "::new" }
	switch count := len(n.Arguments()); {
	case isStaticCall(n, "Collectors", "toSet"):
		p.Replace(n, sibling(p, n, collectors, "toCollection")+"("+linked("HashSet")+")")
	case isStaticCall(n, "Collectors", "toMap") && count == 2:
		first, second := p.Fresh(n, "first"), p.Fresh(n, "second")
		refusal := "(" + first + ", " + second + ") -> {\n\tthrow new IllegalStateException(\"Duplicate key\");\n}"
		p.AddArgument(n, -1, refusal+", "+linked("HashMap"))
	case isStaticCall(n, "Collectors", "toMap") && count == 3:
		p.AddArgument(n, -1, linked("HashMap"))
	case isStaticCall(n, "Collectors", "groupingBy") && count == 1:
		p.AddArgument(n, -1, linked("HashMap")+", "+sibling(p, n, collectors, "toList")+"()")
	case isStaticCall(n, "Collectors", "groupingBy") && count == 2:
		p.AddArgument(n, 1, linked("HashMap"))
	default:
		return false
	}
	return true
}

// fillInExpectedOrder sorts the statements that fill a test's table, since the expected text was often copied from the hash order.
func (j *job) fillInExpectedOrder(p *javaedit.Patch, made *node) {
	holder := holderOf(made)
	if holder == nil || !made.File.IsTest() {
		return
	}
	var fills []*node
	for _, statement := range made.Statement().Following() {
		call := statement.Part(0)
		if !call.IsCall("put", "add") || call.Receiver().Variable() != holder || !call.Argument(0).IsLiteral() || !isRepeatable(call.Argument(-1)) {
			break
		}
		fills = append(fills, call)
	}
	for _, f := range j.failures() {
		for _, a := range f.assertions() {
			expected := textOf(a.expected)
			if expected == "" {
				expected = strings.Join(codesOf(a.check.Arguments()), ",") + a.expected.Source().Text()
			}
			position := func(fill *node) int { return wordIndex(expected, strings.Trim(fill.Argument(0).Text(), `"'`)) }
			if slices.ContainsFunc(fills, func(fill *node) bool { return position(fill) < 0 }) {
				continue
			}
			for i, fill := range slices.SortedStableFunc(slices.Values(fills), func(a, b *node) int { return position(a) - position(b) }) {
				if fill != fills[i] {
					p.Replace(fills[i], fill.Code())
				}
			}
			return
		}
	}
}

var comparableTypes = []string{"String", "Integer", "Long", "Character", "Short", "Byte", "Double", "UUID", "LocalDate", "Instant", "Path", "File"}

func sortTable(p *javaedit.Patch, n *node) {
	holder := holderOf(n)
	keys := javaedit.TypeArguments(holder.Type())
	if n.IsNew("HashMap", "HashSet") && len(n.Arguments()) == 0 && typeIs(holder, "Map", "Set", "Collection") && len(keys) > 0 && slices.Contains(comparableTypes, keys[0]) {
		class := classMadeBy(n)
		p.Replace(class, p.Type(n, "java.util.Tree"+strings.TrimPrefix(javaedit.BareType(class.Text()), "Hash")))
	}
}
