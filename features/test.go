package features

import "neuroflake/internal/lang/languages"

// Span is a range of source lines, counted from 1.
type Span struct {
	File          string
	Line, EndLine int
}

// Test is one test method with everything that a model may know about it.
type Test struct {
	// ID is package.Class#method, with Outer$Inner for a nested class. A bare method has "#method".
	ID string
	// File and Line say where the test is listed: at its method's name, or at
	// the subclass's name when it is inherited.
	File string
	Line int
	// Body is the method's declaration, annotations included.
	Body Span
	// Framework is "junit3", "junit4", "junit5" or "testng", or empty when the source does not say.
	Framework     string
	Disabled      bool
	Parameterized bool
	// Context says how much code around the test was available.
	Context Context
	// Uses lists the fixtures, fields and methods that the test runs, apart from its body.
	Uses []Span

	// Tokens is the canonical form of the body, and Flow the data flow between its variables.
	Tokens []Token
	Flow   []Edge
	// Names lists the methods and types that the test and the code around it use.
	Names []Name
	// BodyCalls counts the calls in the body and its helpers, and FixtureCalls
	// those in the fixtures. A call that may well not run counts for less.
	BodyCalls, FixtureCalls float64
	// Facts lists the hazards and the safe forms that were found.
	Facts []Fact
	// Findings lists the hazards again, by root cause and with their exact places, the strongest first.
	Findings []Finding
}

// Language returns the name of the test's language in lower case, such as "java".
func (t *Test) Language() string { return languages.NameOf(t.File) }

// Context is the amount of code that the analysis of a test could see.
type Context string

// The amounts of context.
const (
	MethodContext  Context = "method"  // A bare method.
	ClassContext   Context = "class"   // Its class, with fixtures and helpers.
	ProjectContext Context = "project" // Other files of the project too.
)

// Token is one leaf of the canonical form. A string literal is one token.
type Token struct {
	Text string
	Kind TokenKind
	Line int // In the file of the test's Body.
}

// TokenKind is the lexical category of a Token.
type TokenKind uint8

// The kinds of token.
const (
	Punctuation TokenKind = iota
	Keyword
	Identifier // A type, method or field.
	Variable   // A local, named after its declared type.
	Literal
)

// Edge says that the value of the variable at Tokens[To] comes from the one at Tokens[From].
type Edge struct{ From, To int }

// Scope says where, seen from a test, some code runs.
type Scope string

// The scopes, nearest first.
const (
	InBody    Scope = "body"    // The test method and the test helpers that it calls.
	InFixture Scope = "fixture" // Set-up, teardown, fields and rules.
	InCallee  Scope = "callee"  // The code under test.
)

// Name is a method, class or field that is used within a scope.
type Name struct {
	Text  string
	Owner string // The class that a method was called on, if known.
	Scope Scope
	// Strength is 1, or less when every use is in code that may well not run.
	Strength float64
	File     string
	Line     int
}

// Fact is the strongest match of a Rule within a scope.
type Fact struct {
	Rule    string
	Message string
	Span    Span
	Scope   Scope
	// Strength is 1 for a direct finding, and falls towards 0 with distance and doubt.
	Strength float64
	// Amount is the sum of the strengths of all matches.
	Amount float64
	// Path lists the calls that lead from the test, or from a fixture, to Span.
	Path []Step
	// State names the shared state of an order dependency, and Polluters the ids of tests that change it.
	State     string
	Polluters []string
}

// Step is one call on the way from a test to a Fact.
type Step struct {
	Call string
	File string
	Line int
}

// Rule describes one kind of Fact.
type Rule struct {
	ID      string
	Kind    RuleKind
	Cause   Class // Empty when the rule points to no single cause.
	Summary string
	Fix     string // The usual repair of a Hazard.
	// Definite says that the rule's findings can be definite. Each Finding says whether it is.
	Definite bool
}

// RuleKind says what a Rule's findings mean for a test.
type RuleKind string

// The kinds of rule.
const (
	Hazard    RuleKind = "hazard"    // A pattern known to make tests flaky.
	Safeguard RuleKind = "safeguard" // A pattern known to prevent that.
	Usage     RuleKind = "usage"     // The use of a family of APIs, harmless in itself.
)
