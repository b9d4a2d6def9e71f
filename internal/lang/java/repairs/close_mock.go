package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// closeMock closes a static or construction mock of Mockito that a polluter leaves open.
var closeMock = repair{"close-mock", stateCauses, func(j *job) {
	mocked, isNamed := strings.CutPrefix(j.State, "static mock of ")
	p, chores := j.NewPatch(), map[*node]*[2]chore{}
	var classes, done []*node
	for _, a := range j.polluters() {
		for i, scopes := range [][]*node{a.eachTime(), a.once()} {
			for _, call := range openMocks(scopes) {
				if isNamed && !strings.HasSuffix(mocked, call.Argument(0).Part(0).Text()) || slices.Contains(done, call) {
					continue
				}
				class := call.Class()
				if done = append(done, call); chores[class] == nil {
					chores[class] = &[2]chore{{class: class, when: afterEach, name: "closeMocks"}, {class: class, when: afterAll, name: "closeClassMocks"}}
					classes = append(classes, class)
				}
				closeOne(p, &chores[class][i], call)
			}
		}
	}
	for _, class := range classes {
		addChore(p, &chores[class][0])
		addChore(p, &chores[class][1])
	}
	if len(done) > 0 {
		j.offer(p, "Close the mock of "+done[0].Argument(0).Part(0).Text()+" that "+done[0].Class().Name()+" leaves open")
	}
}}

func openMocks(scopes []*node) (calls []*node) {
	for _, scope := range scopes {
		calls = append(calls, scope.Calls("mockStatic", "mockConstruction", "mockConstructionWithAnswer")...)
	}
	return slices.DeleteFunc(calls, func(call *node) bool {
		return call.Parent.Is("resource") || slices.ContainsFunc(call.Owners(), func(owner string) bool { return strings.Contains(strings.ToLower(owner), "power") })
	})
}

func closeOne(p *javaedit.Patch, c *chore, call *node) {
	variable, statement := call.Parent, call.Statement()
	if variable.Is("assignment_expression") {
		variable = variable.Child("left").Variable()
	}
	typeName := func() string {
		kind := map[bool]string{true: "org.mockito.MockedStatic", false: "org.mockito.MockedConstruction"}[call.IsCall("mockStatic")]
		return p.Type(call, kind) + "<" + call.Argument(0).Part(0).Text() + ">"
	}
	name := "mocked" + upperCamel(javaedit.BareType(call.Argument(0).Part(0).Text()))
	switch isInTest := call.Method().IsTest(); {
	case variable.IsField() && call.Method().IsTest():
		c.do("if ("+variable.Name()+" != null) {", "\t"+variable.Name()+".closeOnDemand();", "}")
	case variable.IsField():
		c.do(variable.Name() + ".close();")
		dropClosings(p, variable)
	case isInTest && variable.Is("variable_declarator"):
		encloseRest(p, statement, variable.Type()+" "+variable.Code(), closingsOf(variable))
	case isInTest && variable.Is("expression_statement"):
		encloseRest(p, statement, typeName()+" "+p.Fresh(call, name)+" = "+call.Code(), nil)
	case variable.Is("variable_declarator"):
		addMockField(p, c, variable.Type(), variable.Name())
		p.Replace(statement, variable.Code()+";")
	default:
		name = p.Fresh(c.class, name)
		addMockField(p, c, typeName(), name)
		if variable.Is("expression_statement") {
			p.Wrap(call, name+" = ", "")
		} else {
			p.InsertBefore(statement, name+" = "+call.Code()+";")
			p.Replace(call, name)
		}
	}
}

func addMockField(p *javaedit.Patch, c *chore, typeName, name string) {
	p.AddField(c.class, "private "+map[bool]string{true: "static "}[c.when == afterAll]+typeName+" "+name+";")
	c.do(name + ".close();")
}

// closingsOf returns the statements that close a mock. Mockito refuses a second one.
func closingsOf(mock *node) (statements []*node) {
	for _, use := range mock.Uses() {
		if use.Parent.IsCall("close") && use.Parent.Parent.Is("expression_statement") {
			statements = append(statements, use.Parent.Parent)
		}
	}
	return statements
}

func dropClosings(p *javaedit.Patch, mock *node) {
	for _, statement := range closingsOf(mock) {
		p.Remove(statement)
	}
}

// encloseRest turns a statement into the resource of a try around the rest of its block, less some statements.
func encloseRest(p *javaedit.Patch, statement *node, resource string, dropped []*node) {
	lines := []string{"try (" + resource + ") {"}
	rest := slices.DeleteFunc(statement.Following(), func(n *node) bool { return slices.Contains(dropped, n) })
	if len(rest) > 0 {
		lines = append(lines, javaedit.Indent(javaedit.CodeBetween(statement, rest[len(rest)-1], dropped)))
	}
	p.ReplaceRange(statement, statement.Outer().Part(-1), strings.Join(append(lines, "}"), "\n"))
}
