// Package kotlinsyntax parses Kotlin up to 2.2.
//
// The grammar is older. It rejects about one real file in twenty, takes a line that begins with a bracket for the
// rest of the line before, and ends the process on strings that nest too deep. So it is never given a source as written, but
// a text of the same length without comments, strings, annotations and the forms that it lacks. That tree is then laid over the source.
package kotlinsyntax

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/smacker/go-tree-sitter/kotlin"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/syntax"
)

// The kinds of literal. The named children of a string are the expressions of its templates.
const (
	StringLiteral    = "string_literal"
	CharacterLiteral = "character_literal"
	NumberLiteral    = "number_literal"
)

var grammar = sync.OnceValue(func() *syntax.Grammar {
	return syntax.NewGrammar(kotlin.GetLanguage(), syntax.Kinds{Strings: []string{StringLiteral}})
})

// bytesPerToken is a rough guess, which only sizes a list.
const bytesPerToken = 6

// Parse parses UTF-8 source. It is safe for concurrent use.
func Parse(source []byte) (*syntax.File, error) {
	if len(source) > syntax.MaxBytes {
		return nil, textfile.TooLarge(syntax.MaxBytes)
	}
	l := lexer{source: string(source), text: slices.Clone(source), tokens: make([]token, 0, len(source)/bytesPerToken)}
	l.code(false)
	if l.tooDeep {
		return nil, fmt.Errorf("nested deeper than the limit of %d levels", syntax.MaxDepth)
	}
	code, annotations := takeAnnotations(l.tokens, l.text)
	respell(code, l.text)
	file, err := grammar().Parse(l.text)
	if err != nil {
		return nil, err
	}
	file.Source = l.source
	o := overlay{file: file, literals: l.literals, annotations: annotations, lines: linesOf(l.source)}
	file.ErrorLine = 0 // A semicolon that the grammar has missed costs nothing.
	o.restore(file.Root)
	o.annotateFile()
	for _, comment := range l.comments {
		file.Comments = append(file.Comments, o.node(comment.kind, comment.start, comment.end))
	}
	if l.firstFault > 0 {
		o.noteError(o.lines[l.firstFault-1])
	}
	return file, nil
}

// linesOf returns the line of each offset, and of the end.
func linesOf(source string) []int32 {
	lines, line := make([]int32, len(source)+1), int32(1)
	for i := range len(source) {
		if lines[i] = line; source[i] == '\n' {
			line++
		}
	}
	lines[len(source)] = line
	return lines
}

// overlay makes the tree of a respelled text that of its source.
type overlay struct {
	file        *syntax.File
	literals    []span
	annotations []annotation
	lines       []int32
}

func (o *overlay) node(kind string, start, end int32) syntax.Node {
	return syntax.Node{Kind: kind, Named: true, Start: start, End: end, Line: o.lines[start], EndLine: o.lines[end]}
}

func (o *overlay) noteError(line int32) {
	if o.file.ErrorLine == 0 || int(line) < o.file.ErrorLine {
		o.file.ErrorLine = int(line)
	}
}

func (o *overlay) restore(n *syntax.Node) {
	for i := range n.Children {
		o.restore(&n.Children[i])
	}
	switch n.Kind {
	case "integer_literal", "collection_literal":
		o.restoreLiteral(n)
	case "disjunction_expression":
		o.restoreAssignment(n)
	case "simple_identifier", "type_identifier":
		if strings.Contains(o.file.Text(n), textfile.Unreadable) {
			o.noteError(o.lines[n.Start])
		}
	}
	if last := len(n.Children) - 1; last >= 0 && n != o.file.Root && n.Kind != StringLiteral {
		n.Start, n.End = n.Children[0].Start, max(n.Children[0].Start, n.Children[last].End) // Without a semicolon that ends it.
	}
	switch n.Kind {
	case "class_declaration", "object_declaration", "companion_object", "function_declaration", "property_declaration", "class_parameter", "secondary_constructor":
		if len(n.Children) > 0 {
			o.annotate(n)
		}
	}
	n.Line, n.EndLine = o.lines[n.Start], o.lines[n.End]
	if n.Kind == "ERROR" || n.Start == n.End && n != o.file.Root {
		o.noteError(n.Line)
	}
}

func (o *overlay) restoreLiteral(n *syntax.Node) {
	i, found := slices.BinarySearchFunc(o.literals, n.Start, func(s span, start int32) int { return int(s.start - start) })
	if !found && i > 0 && n.Kind == "integer_literal" && o.literals[i-1].start == n.Start-1 {
		i, found = i-1, true
	}
	switch {
	case found:
		n.Kind, n.Start, n.End = o.literals[i].kind, o.literals[i].start, o.literals[i].end
	case strings.HasPrefix(o.file.Source[n.Start:], "else"):
		n.Kind, n.Named, n.End = "else", false, n.Start+int32(len("else"))
	}
}

// restoreAssignment turns "a || b" back into "a = b", and "(a = b) || c" into "a = (b || c)".
func (o *overlay) restoreAssignment(n *syntax.Node) {
	if len(n.Children) != 3 {
		return
	}
	left, operator := &n.Children[0], &n.Children[1]
	switch written := o.file.Text(operator); {
	case written != "||" && strings.HasSuffix(written, "="):
		n.Kind, operator.Kind = "assignment", strings.TrimSpace(written)
		operator.Start = operator.End - int32(len(operator.Kind))
	case left.Kind == "assignment" && len(left.Children) == 3:
		target, sign, value := left.Children[0], left.Children[1], *n
		value.Children = left.Children
		value.Children[0], value.Children[1], value.Children[2] = left.Children[2], *operator, n.Children[2]
		value.Start, value.Line, value.EndLine = value.Children[0].Start, value.Children[0].Line, value.Children[2].EndLine
		n.Kind, n.Children[0], n.Children[1], n.Children[2] = "assignment", target, sign, value
	}
}
