package java

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java/javasyntax"
	"neuroflake/internal/lang/syntax"
)

type node = syntax.Node

// bytesPerSymbol is a rough guess, which only sizes a map.
const bytesPerSymbol = 16

var commentMarks = lang.CommentMarks{Leading: "/*", Closing: "*/"}

// Lower parses UTF-8 source and lowers as much of it as it can understand.
func (FrontEnd) Lower(path string, source []byte, options lang.Options) (lang.Lowered, error) {
	tree, errorLine, err := parseRepaired(source)
	if err != nil {
		return lang.Lowered{}, err
	}
	defer tree.Release()
	comments := lang.Comments(tree, commentMarks) // Before lowering rewrites the tree.
	u := &unit{tree: tree, options: options, symbols: make(map[string]ir.Symbol, min(len(source)/bytesPerSymbol, 128)), imports: map[string]string{}, staticImports: map[string]string{}}
	u.file = &ir.File{Path: path, Dialect: dialect{}, Module: moduleOf(path), TestCode: InTestFolder(path, "")}
	u.symbol("")
	u.declare(tree.Root)
	u.publishImports()
	return lang.Lowered{File: u.file, ErrorLine: errorLine, Comments: comments}, nil
}

// unit is the state of lowering one file.
type unit struct {
	tree    *syntax.File
	file    *ir.File
	options lang.Options
	symbols map[string]ir.Symbol
	// The file gets these before its first method is lowered, and at the end, since broken code has imports anywhere.
	imports, staticImports map[string]string

	// Buffers that each method reuses.
	ops      []ir.Op
	operands []ir.Ref
	tokens   []ir.Token
	scope    map[string]int32
}

func (u *unit) publishImports() {
	u.file.Imports, u.file.StaticImports = ir.NewImports(u.imports), ir.NewImports(u.staticImports)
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

// text returns a node's source, with a name or number spelled as the compiler reads it.
func (u *unit) text(n *node) string {
	if n != nil && u.tree.IsRespelled(n) && !n.Is("string_literal") && !n.Is("character_literal") {
		return javasyntax.Unescape(u.tree.Text(n))
	}
	return u.tree.Text(n)
}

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
