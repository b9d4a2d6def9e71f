package ir

import "encoding/binary"

// Token is a leaf of a method's canonical form.
type Token struct {
	Text Symbol
	Line int32
	Kind TokenKind
}

// TokenKind is a token's lexical category.
type TokenKind uint8

// The kinds of token.
const (
	Punctuation TokenKind = iota
	Keyword
	Identifier
	Variable
	Literal
)

// Edge is a flow of data between two tokens.
type Edge struct{ From, To int32 }

// Canonical holds a method's tokens and the data flow between them. They are read once for
// each test but kept for a whole scan, and so are packed as variable-length numbers.
type Canonical string

// kindBits has room for every TokenKind.
const kindBits = 3

// Pack returns the Canonical that Unpack turns back into tokens and flow.
func Pack(tokens []Token, flow []Edge) Canonical {
	packed := binary.AppendVarint(make([]byte, 0, 4*(1+len(tokens)+len(flow))), int64(len(tokens)))
	var line int32
	for _, token := range tokens {
		packed = binary.AppendVarint(packed, int64(token.Text))
		packed = binary.AppendVarint(packed, int64(token.Line-line)<<kindBits|int64(token.Kind))
		line = token.Line
	}
	for _, edge := range flow {
		packed = binary.AppendVarint(binary.AppendVarint(packed, int64(edge.From)), int64(edge.To))
	}
	return Canonical(packed)
}

// Unpack returns new slices. The zero Canonical has no tokens.
func (c Canonical) Unpack() (tokens []Token, flow []Edge) {
	packed := []byte(c)
	next := func() int64 {
		number, size := binary.Varint(packed)
		packed = packed[size:]
		return number
	}
	tokens = make([]Token, next())
	var line int32
	for i := range tokens {
		text, lineAndKind := next(), next()
		line += int32(lineAndKind >> kindBits)
		tokens[i] = Token{Symbol(text), line, TokenKind(lineAndKind & (1<<kindBits - 1))}
	}
	for len(packed) > 0 {
		flow = append(flow, Edge{int32(next()), int32(next())})
	}
	return tokens, flow
}
