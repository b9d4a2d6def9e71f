// Package outline describes a language to code that reads single lines and error
// messages. Triage does so, because diffs and files that do not compile have no syntax tree.
package outline

// Language holds regular expressions, except where a field says names.
type Language struct {
	// TestStarts match the start of a test's first line.
	TestStarts []string
	// Modifiers may come before a declaration, and Declarers come right before the declared name.
	Modifiers, Declarers []string
	// FieldModifiers start the indented declaration of a constant.
	FieldModifiers []string
	// SignatureEnds may stand between a function's parameters and its body.
	SignatureEnds []string
	// Statements are the names of keywords whose lines look like a function's first.
	Statements []string
	// CalledImplicitly are the names of functions that the language or a framework calls.
	CalledImplicitly []string
	// InheritedTests are the extensions of files whose tests another test file can inherit.
	InheritedTests []string
	// DomainPrefixes are first names of packages that tell nothing without the second.
	DomainPrefixes []string

	// MissingModule, MissingSymbol and WrongArguments match errors, and capture the name concerned.
	MissingModule, MissingSymbol, WrongArguments []string
	// Assertions match the types of failed assertions that lack the word "assert".
	Assertions []string
	// Unreachable, OutOfMemory and WrongTool match errors of the environment.
	Unreachable, OutOfMemory, WrongTool []string
	// StartsProcess matches code that runs another program.
	StartsProcess []string
}
