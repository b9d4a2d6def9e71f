// Package java is the Java front end: it lowers source to a ir.File, with
// each method in canonical form, and finds the tests of a linked program.
package java

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang/java/javasyntax"
)

type node = javasyntax.Node

// Options changes which tokens Lower keeps.
type Options struct {
	Raw       bool // Keep tokens as written instead of the canonical form.
	AllTokens bool // Keep them for every method, not only for those that could be tests.
}

// Comment is a comment that mentions neuroflake.
type Comment struct {
	Text          string
	Line, EndLine int
}

// Result is a lowered file.
type Result struct {
	File      *ir.File
	ErrorLine int // Of the first syntax error, or 0.
	Comments  []Comment
}

// Lower parses UTF-8 source and lowers as much of it as it can understand.
func Lower(path string, source []byte, options Options) (Result, error) {
	tree, errorLine, err := parseRepaired(source)
	if err != nil {
		return Result{}, err
	}
	defer tree.Release()
	u := &unit{tree: tree, options: options, symbols: make(map[string]ir.Symbol, 128)}
	u.file = &ir.File{Path: path, TestCode: inTestFolder(path, ""), Imports: map[string]string{}}
	u.symbol("")
	u.declare(tree.Root)
	result := Result{File: u.file, ErrorLine: errorLine}
	for i := range tree.Comments {
		if c := &tree.Comments[i]; strings.Contains(tree.Text(c), "neuroflake") {
			result.Comments = append(result.Comments, Comment{strings.Clone(tree.Text(c)), int(c.Line), int(c.EndLine)})
		}
	}
	return result, nil
}

// unit is the state of lowering one file.
type unit struct {
	tree    *javasyntax.File
	file    *ir.File
	options Options
	symbols map[string]ir.Symbol

	// Buffers that each method reuses.
	ops      []ir.Op
	operands []ir.Ref
	tokens   []ir.Token
	scope    map[string]int32
}

// symbol interns text. It copies, so that nothing keeps the source alive.
func (u *unit) symbol(text string) ir.Symbol {
	symbol, ok := u.symbols[text]
	if !ok {
		text = strings.Clone(text)
		symbol = ir.Symbol(len(u.file.Symbols))
		u.file.Symbols = append(u.file.Symbols, text)
		u.symbols[text] = symbol
	}
	return symbol
}

func (u *unit) intern(text string) string {
	symbol := u.symbol(text)
	return u.file.Symbols[symbol]
}

func (u *unit) text(n *node) string { return u.tree.Text(n) }

// typeName returns a type's dotted name without its arguments, or "" for var.
func (u *unit) typeName(n *node) string {
	if n == nil {
		return ""
	}
	switch n.Kind {
	case "generic_type", "superclass", "catch_type":
		return u.typeName(n.Operand())
	case "annotated_type":
		return u.typeName(lastChild(n))
	case "array_type":
		return ir.SimpleName(u.typeName(n.Child("element"))) + "[]"
	case "scoped_type_identifier", "scoped_identifier":
		return u.typeName(n.Operand()) + "." + u.text(lastChild(n))
	}
	if name := u.text(n); name != "var" {
		return name
	}
	return ""
}

func lastChild(n *node) *node {
	if n == nil || len(n.Children) == 0 {
		return nil
	}
	return &n.Children[len(n.Children)-1]
}
