package script

import (
	"bytes"
	"path"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/syntax"
)

func lazyGrammar(language func() *sitter.Language) func() *syntax.Grammar {
	return sync.OnceValue(func() *syntax.Grammar {
		return syntax.NewGrammar(language(), syntax.Kinds{Comments: []string{"comment", "html_comment"}, Strings: []string{"string", "regex"}})
	})
}

var (
	plainGrammar = lazyGrammar(javascript.GetLanguage)
	typedGrammar = lazyGrammar(typescript.GetLanguage)
	tsxGrammar   = lazyGrammar(tsx.GetLanguage)
)

func (*frontEnd) Parse(name string, text []byte) (*syntax.File, error) {
	grammar := plainGrammar
	switch strings.ToLower(path.Ext(name)) {
	case ".ts", ".mts", ".cts":
		grammar = typedGrammar
	case ".tsx":
		grammar = tsxGrammar
	default:
		if bytes.Contains(text[:min(len(text), maxHeaderBytes)], []byte("@flow")) { // Most of Flow's types are TypeScript's too.
			grammar = tsxGrammar
		}
	}
	tree, err := grammar().Parse(text)
	if err != nil || tree.ErrorLine == 0 {
		return tree, err
	}
	if older := respell(text); !bytes.Equal(older, text) {
		tree.Release()
		if tree, err = grammar().Parse(older); err != nil {
			return nil, err
		}
		tree.Source = string(text)
	}
	if tree.ErrorLine != 0 {
		tree.ErrorLine = firstErrorInCode(tree.Root)
	}
	return tree, nil
}

// newerSyntax captures what the grammars predate: a type-only export of all, a type parameter's variance, and a using declaration.
var newerSyntax = lazy.Regexp(`(?m)\bexport\s+(type)\s+\*|[<,]\s*(in out|in|out) [A-Z]|^[ \t]*((?:await +)?using) +[\w$]+ *=`)

// respell writes newer syntax in an older way of the same length.
func respell(text []byte) []byte {
	older := bytes.Clone(text)
	for _, match := range newerSyntax().FindAllSubmatchIndex(text, -1) {
		start, end := max(match[2], match[4], match[6]), max(match[3], match[5], match[7])
		copy(older[start:end], bytes.Repeat([]byte{' '}, end-start))
		if match[6] >= 0 {
			copy(older[end-len("const"):], "const")
		}
	}
	return older
}

// typeOnly holds the nodes that are gone before the code runs. The grammars reject some valid types, and nothing is lost with them.
var typeOnly = lang.NameSet(`type_annotation type_arguments type_parameters type_alias_declaration interface_declaration
	ambient_declaration function_signature method_signature`)

func firstErrorInCode(root *syntax.Node) (line int) {
	root.Walk(func(n *syntax.Node) bool {
		if line == 0 && (n.Kind == "ERROR" || n.Start == n.End && n != root) {
			line = int(n.Line)
		}
		return line == 0 && !typeOnly[n.Kind]
	})
	return line
}
