package repairs

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/base/distinct"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// This file has what the repairs of ORDERING and ENV_LEAK know of the state, and of the tests that change it.

var stateCauses = []core.Cause{core.Ordering, core.EnvLeak}

// deepestCall is how many calls may lie between a test and the state.
const deepestCall = 3

// sharedState is what carries a dependency from one test to the next. Any part may be unknown.
type sharedState struct {
	// traced is the hunt's name for it. name is for people, as Prices.currency, and noun for the names of methods, as Currency.
	traced, name, noun string
	// owner is the class with the static field, and member the name of that field or of an enum's constant.
	owner, field *node
	member       string
	// object is the class of the object that the field or a bean holds.
	object *node
}

func (j *job) state() sharedState {
	s := sharedState{traced: j.State, name: cmp.Or(j.State, "the shared state"), noun: "SharedState"}
	kind, name, isWorded := strings.Cut(j.State, " ")
	switch dot := strings.LastIndexByte(j.State, '.'); {
	case kind == "bean":
		s.name, s.noun = "the "+j.State, upperCamel(name)
		s.object = j.beanClass(name)
	case kind == "default":
		s.name, s.noun = "the "+j.State, upperCamel(name)
	case isWorded:
		s.name, s.noun = "the "+j.State, upperCamel(kind)
	case dot > 0:
		s.owner, s.member = j.Class(j.State[:dot]), j.State[dot+1:]
		s.name, s.noun = j.State[strings.LastIndexAny(j.State[:dot], ".$")+1:], upperCamel(s.member)
		if s.field = s.owner.Field(s.member); s.field == nil && s.owner.Is("enum_declaration") {
			s.object = s.owner
		} else {
			s.object = s.field.ClassOf()
		}
		if s.object != nil && s.object == s.owner {
			s.noun = s.owner.Name()
		}
	}
	return s
}

// beanClass goes by Spring's default name for a bean, or else by the code that changed it.
func (j *job) beanClass(name string) *node {
	simple := upperCamel(name[strings.LastIndexByte(name, '.')+1:])
	for _, file := range j.Mentioning("class " + simple) {
		if class := file.Root.ClassNamed(simple); class != nil {
			return class
		}
	}
	if at := j.StatementAt(j.Root); at != nil && !at.File.IsTest() {
		return at.Class()
	}
	return nil
}

var wordPattern = regexp.MustCompile(`[A-Za-z0-9]+`)

// upperCamel turns MAX_SIZE, max.size and maxSize into MaxSize.
func upperCamel(name string) (camel string) {
	for _, word := range wordPattern.FindAllString(name, -1) {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		camel += strings.ToUpper(word[:1]) + word[1:]
	}
	return camel
}

// isNamedBy reports whether an expression is the state's static field.
func (s sharedState) isNamedBy(n *node) bool {
	if s.owner == nil || !n.Is("identifier", "field_access") || n.Name() != s.member || n.Role == "name" {
		return false
	}
	return n.Variable() == s.field && (s.field != nil || s.owner.Contains(n) || n.Receiver().ClassOf() == s.owner)
}

// isTouchedBy reports whether code uses the state: itself, through a variable, or in what it calls.
func (s sharedState) isTouchedBy(code *node) bool {
	scopes := []*node{code}
	for _, use := range code.Find("identifier") {
		if variable := use.Variable(); variable != nil && s.object != nil && variable.ClassOf() == s.object {
			return true
		} else if variable != nil && variable.File.IsTest() {
			scopes = append(scopes, variable.Values()...)
		}
	}
	return slices.ContainsFunc(scopes, func(scope *node) bool {
		return slices.ContainsFunc(reachedFrom(scope, deepestCall, func(*node) bool { return true }), func(reached *node) bool {
			return slices.ContainsFunc(reached.Find("identifier", "field_access"), s.isNamedBy)
		})
	})
}

var mutators = []string{"clear", "remove", "removeAll", "set", "reset", "put", "putAll", "add", "addAll", "invalidateAll", "setLength"}

// isChangedBy reports whether code, or what it calls, assigns to the state or to a field of its object, or changes what one holds.
func (s sharedState) isChangedBy(code *node) bool {
	isState := func(n *node) bool {
		variable := n.Variable()
		return s.isNamedBy(n) || variable.IsField() && s.object != nil && slices.Contains(s.object.Lineage(), variable.Class())
	}
	return slices.ContainsFunc(reachedFrom(code, deepestCall, func(callee *node) bool { return callee.Is("method_declaration") }), func(reached *node) bool {
		return slices.ContainsFunc(reached.Calls(), s.isSetBy) ||
			slices.ContainsFunc(reached.Find("assignment_expression"), func(n *node) bool { return isState(n.Child("left")) }) ||
			slices.ContainsFunc(reached.Calls(mutators...), func(call *node) bool { return isState(call.Receiver()) })
	})
}

// isSetBy reports whether a call sets the state, where that is a property or a default of the JVM.
func (s sharedState) isSetBy(call *node) bool {
	return isStaticCall(call, "System", "setProperty", "clearProperty") && "property "+textOf(call.Argument(0)) == s.traced ||
		slices.ContainsFunc(globals, func(g global) bool { return g.state == s.traced && g.isSetBy(call) })
}

// instanceIn returns code by which a test class can reach the shared object of a class, or "".
func (s sharedState) instanceIn(p *javaedit.Patch, c *chore, class *node) string {
	for _, field := range c.class.Fields() {
		isShared := len(field.Values()) == 0 || !field.Values()[0].Is("object_creation_expression") || field.HasModifier("static")
		// A set-up may be what gives the field its value.
		isReady := c.when != beforeEach || len(field.Values()) == 0 || field.Child("value") != nil || field.HasModifier("static")
		if field.ClassOf() != nil && slices.Contains(class.Lineage(), field.ClassOf()) && field.IsVisibleIn(c.class) && isShared && isReady && c.canUse(field) {
			return field.Name()
		}
	}
	for _, owner := range []*node{class, s.owner} {
		for _, method := range owner.Methods() {
			if method.HasModifier("static") && len(method.Parameters()) == 0 && method.IsVisibleIn(c.class) && method.ClassOf() == class && !method.Body().Part(-1).Part(0).Is("object_creation_expression") {
				return c.qualifier(p, owner) + method.Name() + "()"
			}
		}
	}
	if s.owner != nil && s.object == class && (s.field == nil || s.field.IsVisibleIn(c.class)) {
		return c.qualifier(p, s.owner) + s.member
	}
	return ""
}

// canUse reports whether a chore's method can use a member of its class.
func (c *chore) canUse(member *node) bool { return c.when != afterAll || member.HasModifier("static") }

// qualifier returns what stands before the name of a class's static member in a chore.
func (c *chore) qualifier(p *javaedit.Patch, class *node) string {
	if slices.Contains(c.class.Lineage(), class) {
		return ""
	}
	return p.ClassName(c.class, class) + "."
}

// receiver returns what stands before the name of a method of the state's classes in a chore.
func (s sharedState) receiver(p *javaedit.Patch, c *chore, class, method *node) (code string, isReachable bool) {
	if method.HasModifier("static") {
		return c.qualifier(p, class), method.IsVisibleIn(c.class)
	}
	instance := s.instanceIn(p, c, class)
	return instance + ".", instance != "" && method.IsVisibleIn(c.class)
}

// actor is a test that changes the state, or suffers from that.
type actor struct {
	// class is the one that is run, and method may be inherited, or nil.
	class, method *node
}

// home returns the class that should tidy up for the test.
func (a actor) home() *node { return cmp.Or(a.method.Class(), a.class) }

// eachTime returns the code that runs with the test, and once that which runs for its whole class.
func (a actor) eachTime() (code []*node) {
	for _, method := range slices.Concat(a.class.SetUps(), []*node{a.method}, a.class.TearDowns(), a.class.Constructors()) {
		code = append(code, withHelpers(method)...)
	}
	return append(code, a.initialisers(false)...)
}

func (a actor) once() (code []*node) {
	for _, method := range a.class.ClassSetUps() {
		code = append(code, withHelpers(method)...)
	}
	return append(code, a.initialisers(true)...)
}

func (a actor) initialisers(areStatic bool) (code []*node) {
	for _, class := range a.class.Lineage() {
		for _, member := range class.Members() {
			if member.IsField() && member.HasModifier("static") == areStatic || member.Is("static_initializer") && areStatic {
				code = append(code, member)
			}
		}
	}
	return code
}

func (j *job) actors(ids []string) (actors []actor) {
	for _, id := range ids {
		if a := (actor{j.Class(core.ContainerOf(id)), j.Test(id)}); a.class != nil && !slices.Contains(actors, a) {
			actors = append(actors, a)
		}
	}
	return actors
}

// polluters returns the tests that leave the state changed. A test that fails when repeated is its own.
func (j *job) polluters() []actor {
	var ids []string
	for _, test := range j.Tests {
		if ids = append(ids, test.Polluters...); len(test.Polluters)+len(test.Needs) == 0 {
			ids = append(ids, test.ID)
		}
	}
	return j.actors(ids)
}

func (j *job) victims() []actor {
	var ids []string
	for _, test := range j.Tests {
		ids = append(ids, test.ID)
	}
	return j.actors(ids)
}

func homesOf(actors []actor) (classes []*node) {
	for _, a := range actors {
		classes = append(classes, a.home())
	}
	return distinct.Of(classes)
}

// codeOf returns what the actors of a chore's class run at the time that it answers for.
func (c *chore) codeOf(actors []actor) (code []*node) {
	for _, a := range actors {
		switch {
		case a.home() != c.class:
		case c.when == afterAll:
			code = slices.Concat(code, a.once(), a.eachTime())
		default:
			code = append(code, a.eachTime()...)
		}
	}
	return code
}

// tearDowns returns where the polluters could tidy up, best first.
func (j *job) tearDowns(s sharedState) []placement {
	polluters := j.polluters()
	if len(polluters) == 0 {
		return nil
	}
	each, all := placement{homesOf(polluters), afterEach}, placement{homesOf(polluters), afterAll}
	switch first := polluters[0]; {
	case first.class.Framework() == javaedit.JUnit3:
	case slices.ContainsFunc(first.once(), s.isChangedBy): // What a class sets up once, its other tests may need.
		return []placement{all, each}
	case len(first.class.ClassSetUps()) > 0:
		return []placement{each, all}
	}
	return []placement{each}
}

// resets returns where the state could be reset: after the polluters, which protects every test, or else before the victims.
func (j *job) resets(s sharedState) []placement {
	return append(j.tearDowns(s), placement{homesOf(j.victims()), beforeEach})
}

// isShared reports whether an expression leads to an object that may outlive its test.
func isShared(n *node) bool {
	for range deepestValue {
		switch n = baseOf(n); {
		case n.Is("method_invocation"):
			return n.Callee().HasModifier("static")
		case namesClass(n) || n.Variable().HasModifier("static") || n.Variable().Annotation("Autowired", "Inject", "Resource") != nil:
			return true
		case len(n.Variable().Values()) == 0:
			return false
		}
		n = n.Variable().Values()[0]
	}
	return false
}
