package javaedit

import (
	"slices"
	"strings"
)

// Framework is a test framework.
type Framework int

// The frameworks.
const (
	JUnit4 Framework = iota
	JUnit3
	JUnit5
	TestNG
)

// Framework returns the one that the class around the node is written for.
func (n *Node) Framework() Framework {
	lineage := n.Class().Lineage()
	if slices.ContainsFunc(lineage, extendsTestCase) && n.Class().Annotation("RunWith") == nil {
		return JUnit3
	}
	for _, class := range lineage {
		switch f := class.File; {
		case f.Imports("org.junit.Test"):
			return JUnit4
		case f.Imports("org.junit.jupiter"):
			return JUnit5
		case f.Imports("org.testng"):
			return TestNG
		}
	}
	return JUnit4
}

func extendsTestCase(class *Node) bool {
	super := class.First("superclass").Part(0).Text()
	return strings.HasSuffix(super, "TestCase") && class.ClassNamed(super) == nil && !class.File.Imports("org.junit.Test")
}

// Assertions returns the class that has the framework's assertEquals.
func (f Framework) Assertions() string {
	return [...]string{"org.junit.Assert", "junit.framework.Assert", "org.junit.jupiter.api.Assertions", "org.testng.Assert"}[f]
}

// BeforeEach returns the annotation of a set-up method, or "" for JUnit 3, which overrides setUp.
func (f Framework) BeforeEach() string {
	return [...]string{"org.junit.Before", "", "org.junit.jupiter.api.BeforeEach", "org.testng.annotations.BeforeMethod"}[f]
}

// AfterEach returns the annotation of a teardown method, or "" for JUnit 3, which overrides tearDown.
func (f Framework) AfterEach() string {
	return [...]string{"org.junit.After", "", "org.junit.jupiter.api.AfterEach", "org.testng.annotations.AfterMethod"}[f]
}

// IsTest reports whether a method is a test.
func (n *Node) IsTest() bool {
	return n.Is("method_declaration") && (n.Annotation("Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory") != nil ||
		strings.HasPrefix(n.Name(), "test") && len(n.Parameters()) == 0 && n.HasModifier("public"))
}

// SetUps returns the methods that run before each test of a class, its own first.
func (n *Node) SetUps() []*Node { return n.fixtures("setUp", "Before", "BeforeEach", "BeforeMethod") }

// TearDowns returns the methods that run after each test of a class, its own first.
func (n *Node) TearDowns() []*Node {
	return n.fixtures("tearDown", "After", "AfterEach", "AfterMethod")
}

// ClassSetUps returns the methods that run once before the tests of a class, its own first.
func (n *Node) ClassSetUps() []*Node { return n.fixtures("", "BeforeClass", "BeforeAll") }

func (n *Node) fixtures(nameInJUnit3 string, annotations ...string) []*Node {
	isJUnit3 := n.Framework() == JUnit3
	return slices.DeleteFunc(n.Methods(), func(method *Node) bool {
		return method.Annotation(annotations...) == nil && (!isJUnit3 || method.Name() != nameInJUnit3)
	})
}
