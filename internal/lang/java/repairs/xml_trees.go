package repairs

import (
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// xmlTrees compares two XML texts with XMLUnit 2, if the project has it. Siblings of different names may then come in any order.
var xmlTrees = repair{"xml-trees", []core.Cause{core.HashOrder}, func(j *job) {
	if !j.Has("org.xmlunit", "xmlunit-core") {
		return
	}
	j.offerRewritten("Compare the XML as trees, whatever the order of its elements", func(p *javaedit.Patch, a *assertion, _ failure) {
		statement := a.call.Statement()
		if !a.comparesTwoValues() || !isXML(textOf(a.expected)) || statement.Part(0) != a.call {
			return
		}
		class := func(name string) string { return p.Type(a.call, "org.xmlunit."+name) }
		diff := p.Fresh(a.call, "diff")
		p.InsertBefore(statement,
			class("diff.Diff")+" "+diff+" = "+class("builder.DiffBuilder")+".compare("+a.expected.Code()+")",
			"\t\t.withTest("+a.actual.Code()+")",
			"\t\t.withNodeMatcher(new "+class("diff.DefaultNodeMatcher")+"("+class("diff.ElementSelectors")+".byName))",
			"\t\t.checkForSimilar()",
			"\t\t.build();")
		p.Replace(a.call, a.holding(p, "!"+diff+".hasDifferences()"))
	})
}}
