package python

import "neuroflake/internal/analysis/ir"

// note is something that Lower saw on a declaration, and that Tests needs. It is kept as an annotation
// without a name, which no model sees: a mark such as skip must not raise or lower a risk.
type note string

const (
	skipped      note = "skip"
	parametrised note = "parametrize"
	uses         note = "uses"     // The fixtures that it asks for.
	provides     note = "fixture"  // The fixture's name and scope.
	automatic    note = "autouse"  // It runs for every test that can see it.
	unfinished   note = "abstract" // A subclass must override it.
	tearsDown    note = "teardown" // It holds what the method before it leaves until after the test.
	shares       note = "default"  // The position of a parameter whose default can change, and the field that holds that.
	collected    note = "__test__" // "true" or "false".
	deleted      note = "del"      // Names that the module removes again.
	imports      note = "import"   // Names that may be tests or fixtures of other modules.
	importsAll   note = "import *" // Specifiers.
	plugins      note = "plugins"  // Specifiers of modules whose fixtures all tests can see.
	ignores      note = "ignore"   // Patterns of the files that a conftest.py leaves out.
)

func (c *converter) note(d *ir.Declaration, kind note, words ...string) {
	kept := append(make([]string, 0, 1+len(words)), string(kind))
	for _, word := range words {
		kept = append(kept, c.Keep(word))
	}
	d.Annotations = append(d.Annotations, ir.Annotation{Words: kept})
}

// in returns the words of all notes of this kind, and whether there is one.
func (kind note) in(d *ir.Declaration) (words []string, found bool) {
	for _, annotation := range d.Annotations {
		if annotation.Words[0] == string(kind) {
			words, found = append(words, annotation.Words[1:]...), true
		}
	}
	return words, found
}

func (kind note) on(d *ir.Declaration) bool {
	_, found := kind.in(d)
	return found
}

func (kind note) words(d *ir.Declaration) []string {
	words, _ := kind.in(d)
	return words
}
