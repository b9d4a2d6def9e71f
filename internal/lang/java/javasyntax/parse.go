// Package javasyntax parses Java 8 to 25, for the front end and for the perturbations.
//
// The grammar knows no Unicode escapes, and lacks some rare and some recent forms. A source that it cannot
// parse is respelled into forms that it knows, and the tree of that text is then laid over the source as written.
package javasyntax

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/smacker/go-tree-sitter/java"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/syntax"
)

var grammar = sync.OnceValue(func() *syntax.Grammar {
	return syntax.NewGrammar(java.GetLanguage(), syntax.Kinds{Comments: []string{"line_comment", "block_comment"}, Strings: []string{"string_literal"}})
})

// Parse parses UTF-8 source: a file, or bare members and statements. It is safe for concurrent use.
func Parse(source []byte) (*syntax.File, error) {
	asWritten, err := grammar().Parse(source)
	if err != nil || asWritten.ErrorLine == 0 && !hasEscapedDelimiter(asWritten.Source) {
		return asWritten, err
	}
	text, origins := translateEscapes(asWritten.Source)
	respell(text)
	if bytes.Equal(text, source) {
		return asWritten, nil
	}
	file, err := grammar().Parse(text)
	if err != nil {
		return nil, err
	}
	layOver(file, asWritten.Source, origins)
	asWritten.Release()
	return file, nil
}

// layOver makes the tree of a respelled text that of its source. Origins gives the offset in the source of each byte, and of the end.
func layOver(file *syntax.File, source string, origins []int32) {
	for i := range len(file.Source) {
		if at := origins[i]; source[at] != file.Source[i] {
			file.Respelled = append(file.Respelled, at)
		}
	}
	file.Source = source
	var lineEnds []int32
	for i := range len(source) {
		if source[i] == '\n' {
			lineEnds = append(lineEnds, int32(i))
		}
	}
	lineOf := func(offset int32) int32 {
		before, _ := slices.BinarySearch(lineEnds, offset)
		return int32(before) + 1
	}
	move := func(n *syntax.Node) bool {
		n.Start, n.End = origins[n.Start], origins[n.End]
		n.Line, n.EndLine = lineOf(n.Start), lineOf(n.End)
		return true
	}
	file.Root.Walk(move)
	for i := range file.Comments {
		move(&file.Comments[i])
	}
	restoreForms(file)
	if file.ErrorLine > 0 {
		file.ErrorLine = file.FirstErrorLine()
	}
	reportUnreadableName(file)
}

// reportUnreadableName makes an error of a name that was not decoded. It was respelled only so that its test is still found.
func reportUnreadableName(file *syntax.File) {
	for leaf := range file.Leaves(file.Root) {
		if strings.HasSuffix(leaf.Kind, "identifier") && strings.Contains(file.Text(leaf), textfile.Unreadable) {
			if file.ErrorLine == 0 || int(leaf.Line) < file.ErrorLine {
				file.ErrorLine = int(leaf.Line)
			}
			return
		}
	}
}
