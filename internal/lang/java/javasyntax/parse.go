// Package javasyntax parses Java, for the front end and for the perturbations.
package javasyntax

import (
	"sync"

	"github.com/smacker/go-tree-sitter/java"

	"neuroflake/internal/lang/syntax"
)

var grammar = sync.OnceValue(func() *syntax.Grammar {
	return syntax.NewGrammar(java.GetLanguage(), syntax.Kinds{Comments: []string{"line_comment", "block_comment"}, Strings: []string{"string_literal"}})
})

// Parse parses UTF-8 source: a file, or bare members and statements. It is safe for concurrent use.
func Parse(source []byte) (*syntax.File, error) { return grammar().Parse(source) }
