package kotlin

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
	"neuroflake/internal/lang"
)

// The frameworks that Java lacks.
const (
	kotlinTest = "kotlin.test"
	kotest     = "kotest"
)

// Tests finds the tests in files, and marks their files as test code. It also settles the program's operations, before anything reads them.
func (FrontEnd) Tests(p *ir.Program, files []*ir.File) ([]ir.Test, error) {
	if len(files) == 0 {
		return nil, nil
	}
	p.Settle()
	tests, err := host.Tests(p, files)
	if err != nil {
		return nil, err
	}
	tests = slices.DeleteFunc(tests, func(test ir.Test) bool {
		// A helper of a spec may be named like a test of JUnit 3.
		return test.Class.Is(ir.Namespace) || styleOf(test.Class) != "" && annotationNamed(&test.Method.Declaration, "Test") == nil
	})
	for i := range tests {
		nameFramework(&tests[i])
	}
	for _, file := range files {
		for _, class := range file.Classes {
			if styleOf(class) != "" && (!class.Is(ir.Abstract) || !class.HasConcreteSubtype()) {
				tests = append(tests, testsOfSpec(p, class)...)
			}
		}
	}
	return tests, nil
}

func nameFramework(test *ir.Test) {
	switch marker := annotationNamed(&test.Method.Declaration, "Test"); {
	case test.Framework != "" || marker == nil:
	case styleOf(test.Class) != "":
		test.Framework, test.Isolation.SharedInstance = kotest, true
	case isOfKotlinTest(test.Method.Class.File, marker.Name):
		test.Framework = kotlinTest
	}
}

// AsTest treats any method as a test of its own class.
func (FrontEnd) AsTest(p *ir.Program, method *ir.Method) ir.Test { return host.AsTest(p, method) }

// TestID returns package.Class#name, with Outer$Inner for a nested class. A name has no backticks.
func (FrontEnd) TestID(test *ir.Test) string { return cmp.Or(test.ID, host.TestID(test)) }

var styles = lang.NameSet("FunSpec StringSpec ShouldSpec DescribeSpec BehaviorSpec WordSpec FreeSpec FeatureSpec ExpectSpec AnnotationSpec")

// styleOf returns the class of Kotest that a class extends, or "". A base that was not given is taken for one if it has such calls.
func styleOf(class *ir.Class) string {
	if styles[class.ForeignBase] || class.ForeignBase != "" && slices.ContainsFunc(class.Methods, func(m *ir.Method) bool { return partOf(m).isTest() }) {
		return class.ForeignBase
	}
	return ""
}

// part is what the annotation specPart says.
type part struct {
	function, path string
	disabled       bool
}

func partOf(method *ir.Method) part {
	if a := annotationNamed(&method.Declaration, specPart); a != nil && len(a.Words) == 2 {
		return part{a.Words[0], a.Words[1], a.Disabled}
	}
	if declaresHook[method.Name] { // It overrides the spec's own.
		return part{function: method.Name, path: "/"}
	}
	return part{}
}

func (p part) isTest() bool {
	return p.path != "" && p.function != containerCode && !declaresHook[p.function]
}

// prefixes gives what reports put before the titles of BehaviorSpec.
var prefixes = map[string]string{"given": "Given: ", "when": "When: ", "then": "Then: ", "and": "And: "}

// maxSpecFixtures is far more than a test has, and keeps the cost of each bounded.
const maxSpecFixtures = 64

func testsOfSpec(p *ir.Program, class *ir.Class) (tests []ir.Test) {
	ofClass := host.AsTest(p, &ir.Method{Class: class}).Fixtures
	isolation := ir.Isolation{SharedInstance: true, Ordered: true}
	around := map[string][]*ir.Method{}
	for _, ancestor := range slices.Backward(class.Lineage) {
		isolation.SharedInstance = isolation.SharedInstance && annotationNamed(&ancestor.Declaration, freshInstances) == nil
		for _, method := range ancestor.Methods {
			switch part := partOf(method); {
			case part.isTest():
				tests = append(tests, ir.Test{Class: class, Method: method, Framework: kotest,
					Disabled: part.disabled || annotationNamed(&class.Declaration, "Ignored") != nil,
					ID:       core.JoinID(class.QualifiedName("$"), reportedName(class, part, method.Name))})
			case part.path != "" && len(around[part.path]) < maxSpecFixtures:
				around[part.path] = append(around[part.path], method)
			}
		}
	}
	fixtures := map[string]*ir.Fixtures{}
	for i := range tests {
		path := partOf(tests[i].Method).path
		if fixtures[path] == nil {
			fixtures[path] = fixturesAt(path, ofClass, around)
		}
		tests[i].Fixtures, tests[i].Isolation = fixtures[path], isolation
	}
	return tests
}

func reportedName(class *ir.Class, part part, title string) string {
	if class.ForeignBase == "BehaviorSpec" {
		return prefixes[part.function] + title
	}
	return title
}

// fixturesAt returns those of a container. The code that runs once for the spec's object comes before any hook.
func fixturesAt(path string, ofClass *ir.Fixtures, around map[string][]*ir.Method) *ir.Fixtures {
	f := &ir.Fixtures{BeforeAll: slices.Clip(ofClass.BeforeAll), BeforeEach: slices.Clip(ofClass.BeforeEach)}
	var hooks []*ir.Method
	for end := range len(path) {
		if path[end] != '/' {
			continue
		}
		for _, method := range around[path[:end+1]] {
			switch function := partOf(method).function; {
			case slices.Contains(f.BeforeEach, method):
			case function == containerCode:
				f.BeforeEach = append(f.BeforeEach, method)
			case function == "beforeSpec":
				f.BeforeAll = append(f.BeforeAll, method)
			case function == "afterSpec" || function == "afterProject":
				f.AfterAll = append(f.AfterAll, method)
			case strings.HasPrefix(function, "before"):
				hooks = append(hooks, method)
			default:
				f.AfterEach = append(f.AfterEach, method)
			}
		}
	}
	f.BeforeEach = append(f.BeforeEach, hooks...)
	return f
}
