// Package java is the Java front end: it lowers source to an ir.File, with each
// method in canonical form, and finds the tests of JUnit and TestNG in a linked program.
package java

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/core"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javasyntax"
	"neuroflake/internal/lang/syntax"
)

// FrontEnd implements lang.SnippetFrontEnd.
type FrontEnd struct{}

var jvm = &lang.Platform{
	Library: builtinLibrary,
	Words: map[string]string{
		"waiting":     "awaitility timeunit",
		"futures":     "countdownlatch completable",
		"threads":     "executors runnable callable",
		"atomics":     "atomicinteger atomiclong atomicboolean atomicreference",
		"locks":       "synchronized phaser",
		"collections": "gson jackson hashmap hashset keyset entryset tostring",
		"persistence": "jdbc",
	},
}

// Platform returns the JVM.
func (FrontEnd) Platform() *lang.Platform { return jvm }

// Parse parses a file, or bare members and statements.
func (FrontEnd) Parse(_ string, text []byte) (*syntax.File, error) { return javasyntax.Parse(text) }

// TestID returns package.Class#method, with Outer$Inner for a nested class.
func (FrontEnd) TestID(test *ir.Test) string {
	return core.JoinID(test.Class.QualifiedName("$"), test.Method.Name)
}
