package repairs

import (
	"slices"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/lang/java/javaedit"
)

// freshFixture gives each test its own object in place of one that its class keeps in a static field. That suits
// objects which nothing can reset, such as a library's mocks. What the class did with it once, it then does for each test.
var freshFixture = repair{"fresh-fixture", stateCauses, func(j *job) {
	s := j.state()
	if s.field == nil || !s.field.HasModifier("private") || !slices.Contains(homesOf(j.polluters()), s.owner) || s.owner.Framework() == javaedit.JUnit3 {
		return
	}
	p, fields, framework := j.NewPatch(), []*node{s.field}, s.owner.Framework()
	for i := 0; i < len(fields); i++ {
		dropStatic(p, fields[i].Declaration())
		for _, use := range fields[i].Uses() {
			switch method := use.Method(); {
			case method == nil && use.Enclosing("variable_declarator").HasModifier("static"):
				fields = distinct.Of(append(fields, use.Enclosing("variable_declarator")))
			case !method.HasModifier("static"):
			default:
				dropStatic(p, method)
				if once := method.Annotation("BeforeClass", "BeforeAll"); once != nil {
					p.Replace(once, "@"+p.Type(method, framework.BeforeEach()))
					fields = distinct.Of(append(fields, staticsAssignedIn(method)...))
				} else if once := method.Annotation("AfterClass", "AfterAll"); once != nil {
					p.Replace(once, "@"+p.Type(method, framework.AfterEach()))
				}
			}
		}
	}
	j.offer(p, "Give each test of "+s.owner.Name()+" its own "+s.member)
}}

func dropStatic(p *javaedit.Patch, member *node) {
	p.RemoveKeyword(member.First("modifiers").First("static"))
}

func staticsAssignedIn(method *node) (fields []*node) {
	for _, assignment := range method.Find("assignment_expression") {
		if field := assignment.Child("left").Variable(); field.IsField() && field.HasModifier("static") && field.Class() == method.Class() {
			fields = append(fields, field)
		}
	}
	return fields
}
