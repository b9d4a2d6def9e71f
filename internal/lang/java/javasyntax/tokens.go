package javasyntax

import (
	"unicode/utf8"

	"neuroflake/internal/base/lazy"
)

// tokenPattern splits Java finely enough to respell it. An unclosed comment or literal takes the rest of its file or line.
var tokenPattern = lazy.Regexp(`//.*|/\*(?s:.*?)(?:\*/|\z)` +
	`|"""(?s:\\.|.)*?(?:"""|\z)|"(?:\\.|[^"\n])*"?|'(?:\\.|[^'\n])*'?` +
	`|\.\.\.|->|\.?\d(?:[eEpP][+-]|[\w.])*|(?:[\w$]|[^\x00-\x7f])+|\S`)

// tokens are the parts of a text other than comments. Writing to one changes the text.
type tokens [][]byte

func tokenize(text []byte) tokens {
	var all tokens
	for _, token := range tokenPattern().FindAll(text, -1) {
		if isComment := len(token) > 1 && token[0] == '/'; !isComment {
			all = append(all, token)
		}
	}
	return all
}

func (t tokens) is(i int, text string) bool { return 0 <= i && i < len(t) && string(t[i]) == text }

func (t tokens) isName(i int) bool {
	if i >= len(t) {
		return false
	}
	c := t[i][0]
	return c == '_' || c == '$' || c >= utf8.RuneSelf || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// The methods below return the index after a form that may begin at i, or i if there is none.

func (t tokens) afterName(i int) int {
	if !t.isName(i) {
		return i
	}
	for t.is(i+1, ".") && t.isName(i+2) {
		i += 2
	}
	return i + 1
}

// maxBracketed is far above the tokens in an annotation or type. It keeps unclosed brackets from costing the square of a file's size.
const maxBracketed = 256

func (t tokens) afterBrackets(i int, opening, closing string) int {
	if !t.is(i, opening) {
		return i
	}
	depth := 0
	for at := i; at < min(len(t), i+maxBracketed); at++ {
		if t.is(at, opening) {
			depth++
		} else if t.is(at, closing) {
			depth--
		}
		if depth == 0 {
			return at + 1
		}
	}
	return i
}

func (t tokens) afterModifiers(i int) int {
	for {
		switch {
		case t.is(i, "final"):
			i++
		case t.is(i, "@") && t.isName(i+1):
			i = t.afterBrackets(t.afterName(i+1), "(", ")")
		default:
			return i
		}
	}
}

// blank turns tokens into spaces.
func (t tokens) blank(from, to int) {
	for _, token := range t[from:to] {
		for i := range token {
			token[i] = ' '
		}
	}
}
