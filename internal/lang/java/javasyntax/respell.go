package javasyntax

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"neuroflake/internal/lang/syntax"
)

// respell rewrites, in place, the forms that the grammar lacks. What it drops makes no difference to what a test does.
func respell(text []byte) {
	respellCharacters(text)
	t := tokenize(text)
	for i := 0; i < len(t); i++ {
		switch token := t[i]; {
		case t.is(i, "@"):
			end := t.afterModifiers(i)
			if t.is(end, "...") { // String @Nullable ... names
				t.blank(i, end)
			}
			i = max(i, end-1)
		case t.is(i, "instanceof"):
			i = t.respellPattern(i+1, 0) - 1
		case t.is(i, "case"):
			t.respellCase(i + 1)
		case t.is(i, "import") && t.is(i+1, "module") && t.isName(i+2):
			t.blank(i+1, i+2)
		case (t.is(i, "this") || t.is(i, "super")) && t.is(i+1, "(") && !t.is(i-1, ">"):
			token[0] = '_' // As an ordinary call, it may follow other statements.
		case token[0] == '.' || '0' <= token[0] && token[0] <= '9':
			respellNumber(token)
		}
	}
}

// respellCharacters replaces what Java allows in names and literals and the grammar does not, and the mark of an undecoded byte.
func respellCharacters(text []byte) {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		switch {
		case r == 0x1a && at+1 == len(text): // The end-of-file mark of DOS.
			text[at] = ' '
		case r == 0, r == utf8.RuneError, r >= utf8.RuneSelf && unicode.In(r, unicode.Sc, unicode.Pc, unicode.Cf):
			copy(text[at:at+size], "xxxx")
		}
		at += size
	}
}

// respellNumber removes underscores, and the leading zero of a decimal or an exponent, which the grammar takes only in some places.
func respellNumber(number []byte) {
	for i := range number {
		if number[i] == '_' {
			number[i] = '0'
		}
	}
	zero := 0
	if exponent := bytes.IndexAny(number, "pP"); exponent >= 0 {
		zero = len(number) - len(bytes.TrimLeft(number[exponent+1:], "+-"))
	} else if bytes.ContainsAny(number, "xXbB") || !bytes.ContainsAny(number, "eEfFdD") {
		return
	}
	if zero < len(number) && number[zero] == '0' {
		number[zero] = '1'
	}
}

// respellCase keeps the first of a label's patterns. When there are several, none may declare a name.
func (t tokens) respellCase(i int) {
	end := t.respellPattern(i, 0)
	if end == t.afterName(i) {
		return // Constants, of which the grammar takes a list.
	}
	for t.is(end, ",") {
		next := t.respellPattern(end+1, 0)
		if next == end+1 {
			return
		}
		t.blank(end, next)
		end = next
	}
}

// respellPattern drops a pattern's modifiers, and the qualifier of a record's name. It returns the index after the pattern.
func (t tokens) respellPattern(i, depth int) int {
	start := t.afterModifiers(i)
	nameEnd := t.afterName(start)
	if nameEnd == start || depth > syntax.MaxDepth {
		return i
	}
	t.blank(i, start)
	end := t.afterBrackets(nameEnd, "<", ">")
	if !t.is(end, "(") {
		for t.is(end, "[") && t.is(end+1, "]") {
			end += 2
		}
		if t.isName(end) {
			end++
		}
		return end
	}
	t.blank(start, nameEnd-1)
	for t.is(end, "(") || t.is(end, ",") {
		end = t.respellPattern(end+1, depth+1)
	}
	if t.is(end, ")") {
		end++
	}
	return end
}

// restoreForms gives back to the tree what the analysis needs of the forms that were respelled.
func restoreForms(file *syntax.File) {
	file.Root.Walk(func(n *syntax.Node) bool {
		switch n.Kind {
		case "expression_statement":
			restoreConstructorCall(file, n)
		case "import_declaration":
			restoreModuleImport(file, n)
		}
		return true
	})
}

func restoreConstructorCall(file *syntax.File, statement *syntax.Node) {
	call := statement.First("method_invocation")
	name := call.Child("name")
	if keyword := Unescape(file.Text(name)); keyword == "this" || keyword == "super" {
		name.Kind, name.Field = keyword, "constructor"
		statement.Kind, statement.Children = "explicit_constructor_invocation", slices.Concat(call.Children, statement.Children[1:])
	}
}

// restoreModuleImport makes it the import of a whole package. A module is mostly named after its main one.
func restoreModuleImport(file *syntax.File, declaration *syntax.Node) {
	name := declaration.Operand()
	if name == nil || !slices.Contains(strings.Fields(file.Source[declaration.Start:name.Start]), "module") {
		return
	}
	wildcard := *name
	wildcard.Kind, wildcard.Children = "asterisk", nil
	declaration.Children = slices.Insert(slices.Clone(declaration.Children), len(declaration.Children)-1, wildcard)
}
