package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// moment is when a fixture runs.
type moment int

const (
	beforeEach moment = iota
	afterEach
	afterAll
)

func (m moment) String() string {
	return [...]string{"before each test of", "after each test of", "after the tests of"}[m]
}

// chore is what a test class has to do at one moment. A patch takes one for each class and moment.
type chore struct {
	class *node
	when  moment
	// name is for the method, if the class needs a new one.
	name   string
	lines  []string
	throws bool
}

// do adds statements, unless the chore has them already.
func (c *chore) do(lines ...string) {
	if !strings.Contains("\n"+strings.Join(c.lines, "\n")+"\n", "\n"+strings.Join(lines, "\n")+"\n") {
		c.lines = append(c.lines, lines...)
	}
}

// addChore puts a chore at the start of the class's own set-up or at the end of its teardown, or else into a new method.
func addChore(p *javaedit.Patch, c *chore) {
	if len(c.lines) == 0 {
		return
	}
	method := c.host()
	if method == nil {
		addFixture(p, c)
		return
	}
	super := method.Body().Calls(method.Name())
	switch {
	case c.when == beforeEach:
		p.Prepend(method.Body(), c.lines...)
	case len(super) > 0 && super[0].Statement() == method.Body().Part(-1):
		p.InsertBefore(super[0].Statement(), c.lines...)
	default:
		p.Append(method.Body(), c.lines...)
	}
	if c.throws {
		p.Throws(method.Body(), "java.lang.Exception")
	}
}

// host returns the class's own method for a chore, or nil. Set-ups run in no fixed order, so any will do, but a
// teardown whose name says what it does is not given more.
func (c *chore) host() *node {
	methods := [][]*node{c.class.SetUps(), c.class.TearDowns(), classTearDowns(c.class)}[c.when]
	for _, method := range methods {
		name := strings.ToLower(method.Name())
		isGeneral := name == "clean" || name == "reset" || slices.ContainsFunc([]string{"teardown", "after", "cleanup"}, func(word string) bool { return strings.HasPrefix(name, word) })
		if method.Class() == c.class && method.Body() != nil && (c.when == beforeEach || isGeneral) {
			return method
		}
	}
	return nil
}

func classTearDowns(class *node) []*node {
	return slices.DeleteFunc(class.Methods(), func(method *node) bool { return method.Annotation("AfterClass", "AfterAll") == nil })
}

func addFixture(p *javaedit.Patch, c *chore) {
	framework, throws := c.class.Framework(), ""
	if c.throws {
		throws = " throws Exception"
	}
	var head, body []string
	switch annotation := [...]string{framework.BeforeEach(), framework.AfterEach(), afterAllOf[framework]}[c.when]; {
	case annotation != "":
		modifiers := "public "
		if framework == javaedit.JUnit5 && !slices.ContainsFunc(c.class.Methods(), func(m *node) bool { return m.IsTest() && m.HasModifier("public") }) {
			modifiers = ""
		}
		if c.when == afterAll {
			modifiers += "static "
		}
		head, body = []string{"@" + p.Type(c.class, annotation), modifiers + "void " + p.Fresh(c.class, c.name) + "()" + throws + " {"}, c.lines
	case c.when == beforeEach:
		head, body = []string{"@Override", overridingIn(c.class, "setUp")}, append([]string{"super.setUp();"}, c.lines...)
	default:
		head, body = []string{"@Override", overridingIn(c.class, "tearDown")}, append(slices.Clone(c.lines), "super.tearDown();")
	}
	method := slices.Concat(head, []string{javaedit.Indent(strings.Join(body, "\n")), "}"})
	members := c.class.Members()
	if first := slices.IndexFunc(members, (*node).IsTest); first >= 0 {
		p.InsertBefore(members[first], append(method, "")...)
	} else {
		p.AddMethod(c.class, method...)
	}
}

// afterAllOf lacks JUnit 3, which has no such moment.
var afterAllOf = map[javaedit.Framework]string{javaedit.JUnit4: "org.junit.AfterClass", javaedit.JUnit5: "org.junit.jupiter.api.AfterAll", javaedit.TestNG: "org.testng.annotations.AfterClass"}

// overridingIn returns the head of a JUnit 3 fixture, which must fit the one that it overrides.
func overridingIn(class *node, name string) string {
	access, throws := "protected", " throws Exception"
	if inherited := class.Methods(name); len(inherited) > 0 {
		if inherited[0].HasModifier("public") {
			access = "public"
		}
		if inherited[0].First("throws") == nil {
			throws = ""
		}
	}
	return access + " void " + name + "()" + throws + " {"
}

// mayThrow reports whether code may throw a checked exception. Of a library's methods, only the method around them tells.
func mayThrow(n *node) bool {
	return slices.ContainsFunc(n.Find("method_invocation", "object_creation_expression"), func(call *node) bool {
		if callee := call.Callee(); callee != nil {
			return callee.First("throws") != nil
		}
		return (n.Method().First("throws") != nil || n.Enclosing("try_statement") != nil) && call.ClassOf() == nil &&
			!slices.Contains([]string{"System", "Locale", "TimeZone"}, call.Receiver().Name()) && !call.IsCall("clear", "put", "remove", "add", "set")
	})
}

// placement is some classes and a moment at which each could do a chore.
type placement struct {
	classes []*node
	when    moment
}

func (at placement) String() string {
	names := at.classes[0].Name()
	switch others := len(at.classes) - 1; {
	case others == 1:
		names += " and " + at.classes[1].Name()
	case others > 1:
		names += " and other classes"
	}
	return at.when.String() + " " + names
}

// offerChores offers a patch in which each class of a placement does what fill gives it, unless fill refuses one.
func (j *job) offerChores(at placement, name, deed string, fill func(*javaedit.Patch, *chore) bool) {
	p := j.NewPatch()
	for _, class := range at.classes {
		c := &chore{class: class, when: at.when, name: name}
		if !fill(p, c) || len(c.lines) == 0 {
			return
		}
		addChore(p, c)
	}
	if len(at.classes) > 0 {
		j.offer(p, deed+" "+at.String())
	}
}
