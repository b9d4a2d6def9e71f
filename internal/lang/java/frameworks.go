package java

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
)

// The test frameworks.
const (
	junit3 = "junit3"
	junit4 = "junit4"
	junit5 = "junit5"
	testNG = "testng"
)

func frameworkOfPackage(name string) string {
	switch {
	case strings.HasPrefix(name, "org.junit.jupiter"):
		return junit5
	case name == "org.junit" || strings.HasPrefix(name, "org.junit."):
		return junit4
	case strings.HasPrefix(name, "org.testng"):
		return testNG
	case strings.HasPrefix(name, "junit.framework"):
		return junit3
	}
	return ""
}

func frameworkOfAnnotation(file *ir.File, annotation ir.Annotation) string {
	if strings.Contains(annotation.Name, ".") {
		return frameworkOfPackage(annotation.Name)
	}
	if imported, ok := file.Imports.Find(annotation.Name); ok {
		return frameworkOfPackage(imported)
	}
	// These hold @Test itself, and so say more than the import of a framework's rules or assertions.
	for _, home := range []string{"org.junit.jupiter.api", "org.testng.annotations", "org.junit"} {
		if slices.Contains(file.Wildcards, home) {
			return frameworkOfPackage(home)
		}
	}
	for _, wildcard := range file.Wildcards {
		// Assertions of one framework are often imported into tests of another.
		if framework := frameworkOfPackage(wildcard); framework != "" && framework != junit3 && !ir.IsCapitalized(ir.SimpleName(wildcard)) {
			return framework
		}
	}
	return ""
}

// role is a set of the meanings that annotations give a method or class.
type role uint16

const (
	isTest role = 1 << iota
	isParameterized
	isNested
	beforeAll
	beforeEach
	afterEach
	afterAll
	isSupport // Data providers and factories, which a class-level @Test passes over.

	// Each framework heeds only its own way to disable a test.
	ignoredByJUnit4
	ignoredByTestNG
	disabledInJUnit5
	disabledElsewhere
	notEnabled // TestNG's @Test(enabled = false).

	disablers = ignoredByJUnit4 | ignoredByTestNG | disabledInJUnit5 | disabledElsewhere | notEnabled
)

var annotationRoles = map[string]role{
	"Test": isTest, "RepeatedTest": isTest, "TestFactory": isTest, "TestTemplate": isTest, "RetryingTest": isTest,
	"ParameterizedTest": isTest | isParameterized, "CartesianTest": isTest | isParameterized, "Theory": isTest | isParameterized,
	"Parameters": isParameterized | isSupport, "ParameterizedClass": isParameterized,
	"Nested":      isNested,
	"BeforeClass": beforeAll, "BeforeAll": beforeAll, "BeforeSuite": beforeAll, "BeforeTest": beforeAll, "BeforeGroups": beforeAll,
	"Before": beforeEach, "BeforeEach": beforeEach, "BeforeMethod": beforeEach,
	"After": afterEach, "AfterEach": afterEach, "AfterMethod": afterEach,
	"AfterClass": afterAll, "AfterAll": afterAll, "AfterSuite": afterAll, "AfterTest": afterAll, "AfterGroups": afterAll,
	"DataProvider": isSupport, "Factory": isSupport, "ObjectFactory": isSupport,
}

// meaning is what a declaration's annotations add up to.
type meaning struct {
	role      role
	framework string
}

func (m meaning) has(r role) bool { return m.role&r != 0 }

// meaningOf reads annotations, and those on the program's own annotation types.
func (d *discovery) meaningOf(scope *ir.Class, declaration *ir.Declaration) meaning {
	var m meaning
	for _, annotation := range declaration.Annotations {
		one := d.meaningOfAnnotation(scope, annotation)
		m.role |= one.role
		if one.has(isTest) {
			m.framework = one.framework
		}
	}
	return m
}

func (d *discovery) meaningOfAnnotation(scope *ir.Class, annotation ir.Annotation) meaning {
	name := ir.SimpleName(annotation.Name)
	m := meaning{role: annotationRoles[name]}
	switch {
	case m.has(isTest):
		m.framework = frameworkOfAnnotation(scope.File, annotation)
	case name == "RunWith" && strings.HasPrefix(annotation.Argument, "Parameterized"):
		m.role = isParameterized
	case name == "Property" && isPropertyFramework(scope.File.Imports.Of(name)):
		m.role = isTest | isParameterized
	case m.role == 0:
		if composed := d.FindClass(scope, annotation.Name); composed != nil && composed.Is(ir.AnnotationType) {
			return d.meaningOfComposed(composed)
		}
		m.role = disablerOf(scope.File, annotation)
	}
	if annotation.Disabled && m.has(isTest) {
		m.role |= notEnabled
	}
	if annotation.DataGiven {
		m.role |= isParameterized
	}
	return m
}

func isPropertyFramework(imported string) bool {
	return strings.Contains(imported, ".jqwik.") || strings.Contains(imported, ".quickcheck.")
}

func (d *discovery) meaningOfComposed(annotation *ir.Class) meaning {
	m, ok := d.composed[annotation]
	if !ok {
		d.composed[annotation] = meaning{} // Annotations may annotate each other in a circle.
		m = d.meaningOf(annotation, &annotation.Declaration)
		m.role &^= ignoredByJUnit4 | ignoredByTestNG // Those two do not look at the annotations of annotations.
		d.composed[annotation] = m
	}
	return m
}
