package repairs

import (
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// sortedCopy reads a table through a sorted copy. It serves where the table is made out of reach, as by a library or a caller.
var sortedCopy = repair{"sorted-copy", []core.Cause{core.HashOrder}, func(j *job) {
	var tables []*node
	j.StatementAt(j.Root).Walk(func(n *node) bool {
		if n.Is("identifier", "field_access", "method_invocation") && n.Role != "name" && isWalked(n) && keyOfTable(n) != "" {
			tables = append(tables, n)
			return false
		}
		return !n.Is("block", "class_body")
	})
	j.offerEach(tables, func(p *javaedit.Patch, table *node) {
		class, arguments := "java.util.TreeSet", keyOfTable(table)
		if written := javaedit.TypeArguments(table.Type()); len(written) == 2 {
			class, arguments = "java.util.TreeMap", arguments+", "+written[1]
		}
		p.Wrap(table, "new "+p.Type(table, class)+j.diamond(arguments)+"(", ")")
	}, "Go through the collection in sorted order")
}}

// keyOfTable returns the type of a map's keys or a set's elements, or "" unless they can be sorted.
func keyOfTable(n *node) string {
	arguments := javaedit.TypeArguments(n.Type())
	if typeIs(n, "Map", "HashMap", "ConcurrentMap", "ConcurrentHashMap", "Set", "HashSet") && len(arguments) > 0 && slices.Contains(comparableTypes, arguments[0]) {
		return arguments[0]
	}
	return ""
}

// isWalked reports whether a table is only read there, so that a copy will do.
func isWalked(n *node) bool {
	user := n.Parent
	if n.Role == "object" && user.IsCall("keySet", "entrySet", "values") {
		return isWalked(user)
	}
	return n.Role == "value" && user.Is("enhanced_for_statement") || n.Role == "object" && user.IsCall("toString", "stream", "forEach", "toArray") ||
		user.Parent.IsNew("ArrayList", "LinkedList") || isStaticCall(user.Parent, "String", "join", "valueOf")
}
