// Package lang says what a language brings to the analysis. Each folder below it is a front end,
// apart from syntax, which parses with any grammar, and languages, which lists the front ends.
package lang

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/lang/syntax"
	"neuroflake/internal/project/sourcetree"
)

// MaxSourceBytes is the size past which a source file is refused.
const MaxSourceBytes = syntax.MaxBytes

// FrontEnd is all that the product knows about one language. It is safe for concurrent use.
type FrontEnd interface {
	// Layout gives the language's name and file extensions, and the folders that hold no sources of a project's own.
	Layout() sourcetree.Layout
	// Platform returns the same value for languages that call each other's code.
	Platform() *Platform
	// Dialect returns what Lower gives each file as its ir.File.Dialect.
	Dialect() ir.Dialect

	// Parse gives the syntax tree of decoded text. The path tells dialects apart, and is never opened.
	Parse(path string, text []byte) (*syntax.File, error)
	// Lower turns as much of a file as it can understand into declarations and operations.
	// It sets ir.File.TestCode by the language's conventions, and gives each token its kind, keywords included.
	Lower(path string, text []byte, options Options) (Lowered, error)

	// Tests finds the tests in files, which are this language's part of a linked program.
	Tests(p *ir.Program, files []*ir.File) ([]ir.Test, error)
	// AsTest treats any method as a test, with the fixtures that a test in its place would have.
	AsTest(p *ir.Program, method *ir.Method) ir.Test
	// TestID returns the id that the runners' reports give a test.
	TestID(test *ir.Test) string

	// Header describes what stands before the name in a test's source text.
	Header(method string) Header
}

// Platform is what the languages of one runtime share. Their files are linked into one program.
type Platform struct {
	// Library returns the built-in description of the methods outside the scanned code.
	Library func() *library.Table
	// Words lists the lower-case names of its libraries and types that belong to each of dtm's word families,
	// separated by spaces. All platforms' words are pooled, so a change calls for training the models again.
	Words map[string]string
	// Locate, if set, returns the ir.Surroundings.Locate for a program's files. The tree may be nil.
	Locate func(tree *sourcetree.Tree, files []*ir.File) func(from *ir.File, specifier string) []string
}

// Options changes which tokens Lower keeps.
type Options struct {
	Raw       bool // Keep tokens as written instead of the canonical form.
	AllTokens bool // Keep them for every method, not only for those that could be tests.
}

// Lowered is a file in the form that the analysis takes.
type Lowered struct {
	File      *ir.File
	ErrorLine int // Of the first syntax error, or 0.
	Comments  []Comment
}

// Header is how a test is declared. It says nothing about what the test does, and so serves to find leaks in a data set.
type Header struct {
	Annotations int
	Public      bool
}

// SnippetFrontEnd also reads code that comes without a file, as in a row of a data set.
type SnippetFrontEnd interface {
	FrontEnd
	// SnippetPath is the file name that such code is given.
	SnippetPath() string
	// MethodOfClass returns the method that a test's name stands for when the code is a whole class, and otherwise "".
	MethodOfClass(code, testName string) string
}
