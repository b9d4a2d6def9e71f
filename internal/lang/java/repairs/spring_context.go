package repairs

import (
	"slices"
	"strings"
)

// springContext has Spring tidy up after a polluter: it rolls back the rows, or else makes the beans anew, which is slow.
var springContext = repair{"spring-context", stateCauses, func(j *job) {
	polluters := j.polluters()
	if len(polluters) == 0 || slices.ContainsFunc(polluters, func(a actor) bool { return a.method == nil || !runsInSpring(a.class) }) {
		return
	}
	annotate := func(annotation, deed string) {
		p := j.NewPatch()
		for _, a := range polluters {
			modifiers := a.method.First("modifiers")
			p.Replace(modifiers, "@"+p.Type(a.method, annotation)+"\n"+modifiers.Code())
		}
		j.offer(p, deed+" "+polluters[0].class.Name()+"#"+polluters[0].method.Name())
	}
	if (j.State == "" || strings.HasPrefix(j.State, "table ")) && j.Has("org.springframework.transaction", "spring-tx") {
		annotate("org.springframework.transaction.annotation.Transactional", "Roll back the transaction of")
	}
	annotate("org.springframework.test.annotation.DirtiesContext", "Discard Spring's context after")
}}

func runsInSpring(class *node) bool {
	return slices.ContainsFunc(class.Lineage(), func(c *node) bool {
		return c.File.Imports("org.springframework.test.context") || c.File.Imports("org.springframework.boot.test")
	})
}
