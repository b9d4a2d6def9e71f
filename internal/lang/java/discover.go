package java

import (
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
)

type discovery struct {
	*ir.Program
	composed map[*ir.Class]meaning
	marked   map[*ir.Class][]markedMethod
}

// markedMethod is a method that its annotations or its name give a part in testing.
type markedMethod struct {
	*ir.Method
	meaning
}

func newDiscovery(p *ir.Program) *discovery {
	return &discovery{p, map[*ir.Class]meaning{}, map[*ir.Class][]markedMethod{}}
}

// Tests finds the tests in files, and marks their files as test code.
func (FrontEnd) Tests(p *ir.Program, files []*ir.File) ([]ir.Test, error) {
	d := newDiscovery(p)
	var classes []*ir.Class
	for _, file := range files {
		for _, class := range file.Classes {
			// A base class whose subclasses were not given is listed, so that it does not seem empty.
			if !class.Is(ir.AnnotationType) && (!class.Is(ir.Abstract) || !class.HasConcreteSubtype()) {
				classes = append(classes, class)
			}
		}
	}
	if err := d.checkInheritance(classes, len(p.Methods)); err != nil {
		return nil, err
	}
	var tests []ir.Test
	for _, class := range classes {
		tests = append(tests, d.testsOf(class)...)
	}
	for _, test := range tests {
		test.Class.File.TestCode, test.Method.Class.File.TestCode = true, true
	}
	return tests, nil
}

// Each subclass repeats the tests that it inherits, so a small source could otherwise stand for a hundred million.
const (
	minTestLimit      = 100_000
	maxTestsPerMethod = 20
)

func (d *discovery) checkInheritance(classes []*ir.Class, methods int) error {
	limit, count := max(minTestLimit, maxTestsPerMethod*methods), 0
	for _, class := range classes {
		for _, ancestor := range class.Lineage {
			count += len(d.markedMethods(ancestor))
		}
		if count > limit {
			return fmt.Errorf("%s: inheritance multiplies %d methods into more than the limit of %d tests", class.File.Path, methods, limit)
		}
	}
	return nil
}

// AsTest treats any method as a test of its own class.
func (FrontEnd) AsTest(p *ir.Program, method *ir.Method) ir.Test {
	d := newDiscovery(p)
	method.Class.File.TestCode = true
	m := d.meaningOf(method.Class, &method.Declaration)
	return ir.Test{Class: method.Class, Method: method, Framework: m.framework, Fixtures: d.fixturesOf(method.Class),
		Disabled: m.has(heededBy(m.framework)), Parameterized: m.has(isParameterized)}
}

func (d *discovery) testsOf(class *ir.Class) []ir.Test {
	var tests []ir.Test
	seen, classRole := map[*ir.Method]bool{}, d.roleOfClass(class)
	for _, ancestor := range class.Lineage {
		for _, marked := range d.markedMethods(ancestor) {
			method := class.Override(marked.Method)
			if !marked.has(isTest) || seen[method] || method.Is(ir.Abstract) {
				continue
			}
			// JUnit 5 alone does not run an override that lacks the annotation.
			if method != marked.Method && marked.framework == junit5 {
				continue
			}
			seen[method] = true
			test := ir.Test{Class: class, Method: method, Framework: marked.framework, Parameterized: (marked.role|classRole)&isParameterized != 0}
			test.ExpectsError = expectsError(method)
			test.Disabled = isDisabled(&test, marked.role, classRole)
			tests = append(tests, test)
		}
	}
	if len(tests) == 0 {
		return nil
	}
	fixtures, isolation := d.fixturesOf(class), d.isolationOf(class)
	for i := range tests {
		tests[i].Fixtures, tests[i].Isolation = fixtures, isolationOfTest(isolation, &tests[i])
	}
	return tests
}

func isInner(class *ir.Class) bool { return class.Outer != nil && !class.Is(ir.Static) }

func (d *discovery) roleOfClass(class *ir.Class) role {
	r := d.meaningOf(class, &class.Declaration).role
	for _, ancestor := range class.Lineage[1:] {
		r |= d.meaningOf(ancestor, &ancestor.Declaration).role & (isParameterized | isNested)
	}
	if isInner(class) {
		r |= d.roleOfClass(class.Outer) & (disablers &^ notEnabled)
	}
	return r
}

func (d *discovery) markedMethods(class *ir.Class) []markedMethod {
	marked, ok := d.marked[class]
	if ok {
		return marked
	}
	wholeClass := d.classLevelTest(class)
	for _, method := range class.Methods {
		m := d.meaningOf(class, &method.Declaration)
		if m.role&^disablers == 0 {
			unannotated := meaningByConvention(method, wholeClass)
			m = meaning{m.role | unannotated.role, unannotated.framework}
		}
		if m.role != 0 {
			marked = append(marked, markedMethod{method, m})
		}
	}
	if class.Name == "" && !slices.ContainsFunc(marked, func(m markedMethod) bool { return m.has(isTest) }) {
		// Data sets hold bare methods, often without their annotation.
		for _, method := range class.Methods {
			marked = append(marked, markedMethod{method, meaning{role: isTest}})
		}
	}
	d.marked[class] = marked
	return marked
}

// classLevelTest returns the meaning of TestNG's @Test on a class or its ancestors.
func (d *discovery) classLevelTest(class *ir.Class) meaning {
	for _, ancestor := range class.Lineage {
		if m := d.meaningOf(ancestor, &ancestor.Declaration); m.has(isTest) {
			return m
		}
	}
	return meaning{}
}

func meaningByConvention(method *ir.Method, wholeClass meaning) meaning {
	if method.ResultName != "void" || method.Is(ir.Static) {
		return meaning{}
	}
	if wholeClass.has(isTest) && method.Is(ir.Public) {
		return meaning{wholeClass.role, testNG}
	}
	// Any superclass that cannot be seen may be a TestCase.
	if base := method.Class.ForeignBase; base == "" || isJDKClass(method.Class.File, base) || len(method.Parameters) > 0 {
		return meaning{}
	}
	switch {
	case method.Name == "setUp":
		return meaning{role: beforeEach}
	case method.Name == "tearDown":
		return meaning{role: afterEach}
	case strings.HasPrefix(method.Name, "test") && method.Is(ir.Public):
		return meaning{isTest, junit3}
	}
	return meaning{}
}

// isJDKClass goes by a file's imports, and by the classes of java.lang that are commonly extended.
func isJDKClass(file *ir.File, name string) bool {
	if imported, ok := file.Imports.Find(name); ok {
		return strings.HasPrefix(imported, "java.") || strings.HasPrefix(imported, "javax.")
	}
	switch name {
	case "Object", "Thread", "ThreadLocal", "ClassLoader", "Number", "Throwable", "Exception", "RuntimeException", "Error":
		return true
	}
	return false
}

func (d *discovery) fixturesOf(class *ir.Class) *ir.Fixtures {
	f := &ir.Fixtures{}
	if isInner(class) {
		f = d.fixturesOf(class.Outer)
	}
	for _, ancestor := range slices.Backward(class.Lineage) {
		f.BeforeAll = appendNew(f.BeforeAll, ancestor.StaticInit)
		f.BeforeEach = appendNew(f.BeforeEach, ancestor.InstanceInit)
	}
	if at := slices.IndexFunc(class.Methods, func(m *ir.Method) bool { return m.Name == ir.Constructor }); at >= 0 {
		f.BeforeEach = appendNew(f.BeforeEach, class.Methods[at])
	}
	d.addExtensions(f, class)
	lists := map[role]*[]*ir.Method{beforeAll: &f.BeforeAll, beforeEach: &f.BeforeEach, afterEach: &f.AfterEach, afterAll: &f.AfterAll}
	for _, ancestor := range slices.Backward(class.Lineage) {
		for _, marked := range d.markedMethods(ancestor) {
			if list := lists[marked.role&(beforeAll|beforeEach|afterEach|afterAll)]; list != nil {
				*list = appendNew(*list, class.Override(marked.Method))
			}
		}
	}
	return f
}

// maxFixtures is far more than a class has, and keeps the cost of each test bounded.
const maxFixtures = 64

func appendNew(methods []*ir.Method, method *ir.Method) []*ir.Method {
	if method == nil || len(methods) >= maxFixtures || slices.Contains(methods, method) {
		return methods
	}
	return append(methods, method)
}
