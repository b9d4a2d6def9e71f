package golang

import (
	"bytes"
	"regexp"

	grammar "github.com/smacker/go-tree-sitter/golang"

	"neuroflake/internal/lang/syntax"
)

var goGrammar = syntax.NewGrammar(grammar.GetLanguage(), syntax.Kinds{
	Comments: []string{"comment"},
	Strings:  []string{"interpreted_string_literal", "raw_string_literal"},
})

// The grammar predates two things: new with a value, and an alias with type parameters.
var (
	callOfNew    = regexp.MustCompile(`\bnew\((\*|\[\w*\]|map\[|chan\b|<-|struct\b|func\b|interface\b)?`)
	genericAlias = regexp.MustCompile(`(?m)^(?:type |\t)\w+\[\w+[ ,][^\n=]*\] (=) `)
)

// Parse parses a file.
func (FrontEnd) Parse(_ string, text []byte) (*syntax.File, error) {
	tree, err := parse(text)
	if err == nil {
		dropLineEnds(tree.Root)
	}
	return tree, err
}

// dropLineEnds empties the tokens that end statements. They would pass for code on the line below, which may hold only a comment.
func dropLineEnds(n *syntax.Node) {
	for i := range n.Children {
		if child := &n.Children[i]; len(child.Children) > 0 {
			dropLineEnds(child)
		} else if child.Kind == "\n" {
			child.End, child.EndLine = child.Start, child.Line
		}
	}
}

func parse(text []byte) (*syntax.File, error) {
	tree, err := goGrammar.Parse(text)
	if err != nil || tree.ErrorLine == 0 {
		return tree, err
	}
	older := bytes.Clone(text)
	for _, at := range callOfNew.FindAllSubmatchIndex(text, -1) {
		if isType := at[2] >= 0; !isType {
			older[at[0]] = 'N' // As any other function, it may take an expression.
		}
	}
	for _, at := range genericAlias.FindAllSubmatchIndex(text, -1) {
		older[at[2]] = ' '
	}
	if !bytes.HasSuffix(text, []byte("\n")) {
		older = append(older, '\n') // The grammar wants one after a last declaration that is no function.
	}
	if bytes.Equal(older, text) {
		return tree, nil
	}
	source := tree.Source + "\n"
	tree.Release()
	if tree, err = goGrammar.Parse(older); err == nil {
		tree.Source = source
	}
	return tree, err
}
