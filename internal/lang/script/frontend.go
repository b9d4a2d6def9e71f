// Package script holds the JavaScript and TypeScript front ends, which find the tests of Jest, Vitest, Mocha, node:test and Playwright.
//
// A module and each describe block become a namespace, and tests and hooks its methods. What the runners and their
// libraries spell in many ways, such as an assertion or a sleep, is rewritten as one call that library.csv describes.
package script

import (
	_ "embed"
	"sync"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/lang"
)

// The front ends. They differ only in their names and extensions, since a file's grammar follows from its path.
var (
	JavaScript lang.FrontEnd = &frontEnd{"JavaScript", []string{".js", ".jsx", ".mjs", ".cjs"}}
	TypeScript lang.FrontEnd = &frontEnd{"TypeScript", []string{".ts", ".tsx", ".mts", ".cts"}}
)

type frontEnd struct {
	language   string
	extensions []string
}

//go:embed library.csv
var libraryRows []byte

var builtinLibrary = sync.OnceValue(func() *library.Table {
	table, err := library.Parse("library.csv", libraryRows)
	if err != nil {
		panic(err) // The table is compiled in, and every test of a hazard reads it.
	}
	return table
})

var platform = &lang.Platform{Library: builtinLibrary, Locate: newLocator}

func (*frontEnd) Platform() *lang.Platform { return platform }

func (*frontEnd) Dialect() ir.Dialect { return words }

func (*frontEnd) TestID(test *ir.Test) string { return test.ID }

// Header finds nothing: a test is a call, with no annotations or modifiers.
func (*frontEnd) Header(string) lang.Header { return lang.Header{} }
