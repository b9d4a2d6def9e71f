// Package python is the Python front end: it puts source into the tree of package neutral, and finds
// the tests of pytest and unittest, with their fixtures, in a linked program.
package python

import (
	_ "embed"
	"path"
	"strings"
	"sync"

	"github.com/smacker/go-tree-sitter/python"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// FrontEnd implements lang.FrontEnd.
type FrontEnd struct{}

//go:embed library.csv
var libraryRows []byte

var builtinLibrary = sync.OnceValue(func() *library.Table {
	table, err := library.Parse("library.csv", libraryRows)
	if err != nil {
		panic(err) // The table is compiled in, and every test of a hazard reads it.
	}
	return table
})

var platform = &lang.Platform{Library: builtinLibrary, Locate: newLocator, Words: map[string]string{
	"futures":     "asyncio gather coroutine",
	"threads":     "threading multiprocessing greenlet gevent",
	"locks":       "rlock",
	"collections": "frozenset listdir glob",
	"persistence": "sqlite sqlalchemy environ chdir",
}}

var grammar = sync.OnceValue(func() *syntax.Grammar {
	return syntax.NewGrammar(python.GetLanguage(), syntax.Kinds{Comments: []string{"comment", "line_continuation"}, Strings: []string{"string"}})
})

var style = &neutral.Style{
	Comments:      lang.CommentMarks{Leading: "#"},
	FunctionScope: true,
	Logging:       loggingCalls(),
	Idle: lang.NameSet(`list.new dict.new set.new Lock.new RLock.new Event.new Queue.new Thread.new global.range global.object
		time.time time.monotonic time.perf_counter datetime.now datetime.utcnow random.random`),
}

func loggingCalls() map[string]bool {
	calls := lang.NameSet("global.print pprint.pprint stderr.write")
	for logger := range strings.FieldsSeq("logging log logger LOG LOGGER _log _logger _LOG _LOGGER") {
		for level := range strings.FieldsSeq("debug info warn warning error exception critical") {
			calls[logger+"."+level] = true
		}
	}
	return calls
}

// Platform returns Python's.
func (FrontEnd) Platform() *lang.Platform { return platform }

// Parse parses a module.
func (FrontEnd) Parse(_ string, text []byte) (*syntax.File, error) { return grammar().Parse(text) }

// Lower turns a module into a namespace and its classes.
func (f FrontEnd) Lower(file string, text []byte, options lang.Options) (lang.Lowered, error) {
	tree, err := f.Parse(file, text)
	if err != nil {
		return lang.Lowered{}, err
	}
	defer tree.Release()
	space := spaceOf(file)
	unit := neutral.NewUnit(tree, style, &ir.File{Path: file, Space: space, Dialect: f.Dialect(), TestCode: isTestPath(file)}, path.Base(space), options)
	(&converter{Unit: unit, tree: tree}).module()
	return unit.Finish(), nil
}

// TestID returns dotted.path.Class#function, as in pytest's reports.
func (FrontEnd) TestID(test *ir.Test) string { return test.ID }

// Header counts decorators. Python has no private tests.
func (FrontEnd) Header(function string) lang.Header {
	decorators, _, _ := strings.Cut(function, "def ")
	return lang.Header{Annotations: strings.Count(decorators, "@"), Public: true}
}
