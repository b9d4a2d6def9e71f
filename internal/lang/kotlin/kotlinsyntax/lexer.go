package kotlinsyntax

import (
	"strings"

	"neuroflake/internal/lang/syntax"
)

type tokenKind uint8

const (
	word tokenKind = iota + 1
	literal
	mark
)

type token struct {
	text       string // As the grammar would see it, had it not been respelled.
	start, end int32
	// lineBreak is the offset of the first line break before the token, or 0 if it follows another on its line.
	lineBreak int32
	// partner is the index of the bracket that pairs with this one, or 0.
	partner int32
	kind    tokenKind
}

func matchBrackets(tokens []token) {
	var open []int32
	for i := range tokens {
		t := &tokens[i]
		switch t.partner = 0; t.text {
		case "(", "[", "{":
			open = append(open, int32(i))
		case ")", "]", "}":
			if len(open) > 0 {
				t.partner, open = open[len(open)-1], open[:len(open)-1]
				tokens[t.partner].partner = int32(i)
			}
		}
	}
}

// span is a literal or a comment, which the grammar does not get to see.
type span struct {
	start, end int32
	kind       string
}

// lexer splits a source into tokens, and writes a text of the same length in which comments are blank,
// literals are integers, and a string with templates is a list of their expressions.
type lexer struct {
	source    string
	text      []byte
	at        int
	lineBreak int32
	depth     int

	tokens             []token
	literals, comments []span
	// firstFault is one more than the offset of the first literal or comment that never ends, or 0.
	firstFault int
	tooDeep    bool
}

// code reads tokens up to the end of the source or, in a template, up to the brace that closes it.
func (l *lexer) code(inTemplate bool) {
	braces := 0
	for l.at < len(l.source) && !l.tooDeep {
		rest := l.source[l.at:]
		switch c := rest[0]; {
		case c == ' ' || c == '\t' || c == '\f':
			l.at++
		case c == '\n' || c == '\r':
			if l.lineBreak == 0 {
				l.lineBreak = int32(l.at)
			}
			l.at++
		case strings.HasPrefix(rest, "//"), l.at == 0 && strings.HasPrefix(rest, "#!"):
			l.comment(lineLength(rest))
		case strings.HasPrefix(rest, "/*"):
			l.comment(l.blockCommentLength(rest))
		case c == '"' || c == '$' && strings.HasPrefix(strings.TrimLeft(rest[:min(len(rest), maxDollars+1)], "$"), `"`):
			l.quoted()
		case c == '\'':
			l.literal(l.at, l.at+l.enclosedLength(rest), CharacterLiteral)
		case c == '`':
			l.name(l.enclosedLength(rest))
		case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
			l.literal(l.at, l.at+numberLength(rest), NumberLiteral)
		case isLetter(c):
			l.name(nameLength(rest))
		case c == '}' && braces == 0 && inTemplate:
			return
		default:
			switch c {
			case '{':
				braces++
			case '}':
				braces--
			}
			l.emit(mark, rest[:markLength(rest)], l.at, l.at+markLength(rest))
		}
	}
}

func (l *lexer) emit(kind tokenKind, text string, start, end int) {
	l.tokens = append(l.tokens, token{text, int32(start), int32(end), l.lineBreak, 0, kind})
	l.at, l.lineBreak = end, 0
}

func (l *lexer) fill(start, end int, with byte) {
	for i := start; i < end; i++ {
		l.text[i] = with
	}
}

func (l *lexer) fault(at int) {
	if l.firstFault == 0 {
		l.firstFault = at + 1
	}
}

func (l *lexer) comment(length int) {
	l.comments = append(l.comments, span{int32(l.at), int32(l.at + length), "comment"})
	l.fill(l.at, l.at+length, ' ')
	if i := strings.IndexByte(l.source[l.at:l.at+length], '\n'); i >= 0 && l.lineBreak == 0 {
		l.text[l.at+i], l.lineBreak = '\n', int32(l.at+i)
	}
	l.at += length
}

func (l *lexer) blockCommentLength(text string) int {
	open := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			open, i = open+1, i+1
		case "*/":
			if open, i = open-1, i+1; open == 0 {
				return i + 1
			}
		}
	}
	l.fault(l.at)
	return len(text)
}

// enclosedLength measures a character literal, or a name in backticks.
func (l *lexer) enclosedLength(text string) int {
	i := 1
	for ; i < len(text) && text[i] != '\n'; i++ {
		if text[i] == text[0] {
			return i + 1
		} else if text[i] == '\\' && text[0] == '\'' {
			i++
		}
	}
	l.fault(l.at)
	return min(i, len(text))
}

func (l *lexer) name(length int) {
	start, name := l.at, l.source[l.at:l.at+length]
	if strings.ContainsFunc(name, func(r rune) bool { return r == '`' || r == '$' || r >= 0x80 }) {
		l.fillApart(start, start+length, 'x')
	}
	l.emit(word, name, start, start+length)
}

func (l *lexer) literal(start, end int, kind string) {
	l.fillApart(start, end, '1')
	l.literals = append(l.literals, span{int32(start), int32(end), kind})
	l.emit(literal, "1", start, end)
}

// fillApart keeps what was set off by its quotes alone, as in "a"to"b", from running into its neighbours.
func (l *lexer) fillApart(start, end int, with byte) {
	l.fill(start, end, with)
	if start > 0 && isLetter(l.text[start-1]) && end-start > 1 {
		l.text[start] = ' '
	}
	if end < len(l.text) && isLetter(l.text[end]) && end-start > 1 {
		l.text[end-1] = ' '
	}
}

// maxDollars is the longest prefix of a string that is read as one. Code uses two.
const maxDollars = 8

func (l *lexer) quoted() {
	if l.depth++; l.depth > syntax.MaxDepth {
		l.tooDeep = true
	}
	defer func() { l.depth-- }()
	start, index, templates := l.at, len(l.literals), 0
	l.at += strings.IndexByte(l.source[start:], '"')
	dollars, quote := strings.Repeat("$", max(l.at-start, 1)), `"`
	if strings.HasPrefix(l.source[l.at:], `"""`) {
		quote = `"""`
	}
	l.at += len(quote)
	written := start
	for l.skipText(quote, dollars) {
		l.fill(written, l.at+len(dollars), ' ')
		if templates++; templates == 1 {
			l.literals = append(l.literals, span{start: int32(start), kind: StringLiteral})
			l.punctuate("[", start)
		} else {
			l.punctuate(",", l.at)
		}
		l.at += len(dollars)
		l.template()
		written = l.at
	}
	l.skipQuote(quote, start)
	if templates == 0 {
		l.literal(start, l.at, StringLiteral)
		return
	}
	l.fill(written, l.at, ' ')
	l.punctuate("]", l.at-1)
	l.literals[index].end = int32(l.at)
}

func (l *lexer) punctuate(text string, at int) {
	resume := l.at
	l.text[at] = text[0]
	l.emit(mark, text, at, at+1)
	l.at = resume
}

// skipText moves to the next template of a string and reports true, or else to the string's end.
func (l *lexer) skipText(quote, dollars string) bool {
	for ; l.at < len(l.source) && !l.tooDeep; l.at++ {
		switch rest := l.source[l.at:]; rest[0] {
		case '\\':
			if len(quote) == 1 && len(rest) > 1 {
				l.at++
			}
		case '\n':
			if len(quote) == 1 {
				return false
			}
		case '"':
			if strings.HasPrefix(rest, quote) {
				return false
			}
		case '$':
			if after, ok := strings.CutPrefix(rest, dollars); ok && after != "" && (after[0] == '{' || after[0] != '$' && after[0] < 0x80 && isLetter(after[0])) {
				return true
			}
		}
	}
	return false
}

func (l *lexer) skipQuote(quote string, start int) {
	if !strings.HasPrefix(l.source[l.at:], quote) {
		l.fault(start)
		return
	}
	l.at += len(quote)
	for len(quote) > 1 && strings.HasPrefix(l.source[l.at:], `"`) { // The text may end in quotes.
		l.at++
	}
}

func (l *lexer) template() {
	if l.source[l.at] != '{' {
		length := strings.IndexFunc(l.source[l.at:], func(r rune) bool { return r == '$' || r >= 0x80 || !isLetter(byte(r)) && !isDigit(byte(r)) })
		if length < 0 {
			length = len(l.source) - l.at
		}
		l.name(length)
		return
	}
	l.text[l.at] = ' '
	l.at++
	l.code(true)
	if l.at < len(l.source) {
		l.text[l.at] = ' '
		l.at++
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c >= 0x80
}

func lineLength(text string) int {
	if i := strings.IndexAny(text, "\r\n"); i >= 0 {
		return i
	}
	return len(text)
}

func nameLength(text string) int {
	i := 0
	for i < len(text) && (isLetter(text[i]) || isDigit(text[i])) {
		i++
	}
	return i
}

func numberLength(text string) int {
	i := nameLength(text)
	for i+1 < len(text) && isDigit(text[i+1]) && (text[i] == '.' || (text[i] == '-' || text[i] == '+') && text[i-1]|0x20 == 'e' && text[1]|0x20 != 'x') {
		i += 1 + nameLength(text[i+1:])
	}
	return i
}

func markLength(text string) int {
	switch text[:min(len(text), 3)] {
	case "===", "!==", "..<":
		return 3
	}
	switch text[:min(len(text), 2)] {
	case "==", "!=", "<=", "+=", "-=", "*=", "/=", "%=", "++", "--", "&&", "||", "->", "?.", "?:", "::", "..", "!!":
		return 2
	}
	return 1
}
