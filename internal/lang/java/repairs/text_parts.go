package repairs

import (
	"regexp"
	"strconv"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// textShapes are the texts that list a collection's elements, each with the Java pattern that splits it into them.
// Other texts are left alone: their order may carry meaning, and a flake in it is then the application's bug.
var textShapes = []struct {
	shape     *regexp.Regexp
	separator string
}{
	{regexp.MustCompile(`^[^\[\]{}\n]*[\[{][^\[\]{}\n"]+, [^\[\]{}\n"]+[\]}][^\[\]{}\n]*$`), `, |[\[\]{}]`},
	{regexp.MustCompile(`^\w+\(\w+=[^()\n]*(?:, \w+=[^()\n]*)+\)$`), `, |[()]`},
	{regexp.MustCompile(`^\w+\[\w+=[^\[\]\n]*(?:,\w+=[^\[\]\n]*)+\]$`), `[,\[\]]`},
	{regexp.MustCompile(`^(?:[^?&\s]*\?)?[^?&=\s]+=[^?&\s]*(?:&[^?&=\s]+=[^?&\s]*)+$`), `[?&]`},
	{regexp.MustCompile(`^[\w.=:@-]+(?:, ?[\w.=:@-]+)+,?$`), `, ?`},
	{regexp.MustCompile(`^[\w.=:@-]+(?:; ?[\w.=:@-]+)+;?$`), `; ?`},
	{regexp.MustCompile(`^[\w.=:@-]+(?:\|[\w.=:@-]+)+$`), `\|`},
	{regexp.MustCompile(`^(?:[\w.-]+ ?[=:][^\n{}<>]*\n)+(?:[\w.-]+ ?[=:][^\n{}<>]*\n?)$`), `\n`},
}

// textParts compares a text that lists elements, such as [a, b] or a query string, part by part in any order.
var textParts = repair{"text-parts", []core.Cause{core.HashOrder}, func(j *job) {
	helpers := map[*javaedit.Patch]map[*node]string{}
	j.offerRewritten("Compare the parts of the text in any order", func(p *javaedit.Patch, a *assertion, _ failure) {
		text := textOf(a.expected)
		if !a.comparesTwoValues() || isJSON(text) {
			return
		}
		for _, s := range textShapes {
			if s.shape.MatchString(text) {
				if helpers[p] == nil {
					helpers[p] = map[*node]string{}
				}
				class := a.call.Class()
				if helpers[p][class] == "" {
					helpers[p][class] = addSplitter(p, class)
				}
				for _, side := range []*node{a.expected, a.actual} {
					p.Replace(side, helpers[p][class]+"("+asString(side)+", "+strconv.Quote(s.separator)+")")
				}
				return
			}
		}
	})
}}

func addSplitter(p *javaedit.Patch, class *node) string {
	name, list := p.Fresh(class, "sortedParts"), p.Type(class, "java.util.List")+"<String>"
	p.AddMethod(class,
		"private "+staticIn(class)+list+" "+name+"(String text, String separator) {",
		"\t"+list+" parts = "+p.Type(class, "java.util.Arrays")+".asList(text.split(separator, -1));",
		"\t"+p.Type(class, "java.util.Collections")+".sort(parts);",
		"\treturn parts;",
		"}")
	return name
}

// staticIn returns the modifier for a new member, which an inner class cannot have before Java 16.
func staticIn(class *node) string {
	if class.Parent.Class() != nil && !class.HasModifier("static") {
		return ""
	}
	return "static "
}
