package textfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Unreadable stands in decoded text for each byte that is no character of the file's encoding.
const Unreadable = "\ufffd"

// Shares of NUL bytes, both judgements. A program may print a NUL or hold one in a literal, but text has
// no more than the first share. UTF-16 of mostly Latin letters has about half, which is worth telling its owner.
const (
	binaryShare = 0.01
	wideShare   = 0.4
)

var (
	errBinary = errors.New("not a text file: it contains NUL bytes")
	errWide   = fmt.Errorf("%w; if it is UTF-32, or UTF-16 without a byte-order mark, save it as UTF-8", errBinary)
)

// Encoding is the character set of files that have no byte-order mark. The zero value is UTF-8.
type Encoding struct {
	name   string
	legacy encoding.Encoding
}

// String returns a name that ParseEncoding reads.
func (e Encoding) String() string { return cmp.Or(e.name, "UTF-8") }

// ParseEncoding reads a name such as UTF-8, ISO-8859-1, Cp1251 or Shift_JIS. The empty name is UTF-8.
func ParseEncoding(name string) (Encoding, error) {
	if name == "" {
		return Encoding{}, nil
	}
	found, err := htmlindex.Get(name)
	if err != nil || found == encoding.Replacement {
		return Encoding{}, fmt.Errorf("unknown encoding %.40q: use a name such as UTF-8, ISO-8859-1, windows-1251, Shift_JIS or GBK", name)
	}
	if found == unicode.UTF8 {
		return Encoding{}, nil
	}
	return Encoding{name, found}, nil
}

// decoder passes UTF-8 through unchecked, so that DecodeStrict can tell a bad byte from a real U+FFFD.
func (e Encoding) decoder() transform.Transformer {
	if e.legacy == nil {
		return unicode.BOMOverride(transform.Nop)
	}
	return unicode.BOMOverride(e.legacy.NewDecoder())
}

func (e Encoding) transcode(raw []byte) ([]byte, error) {
	text, _, err := transform.Bytes(e.decoder(), raw)
	nuls, size := float64(bytes.Count(text, []byte{0})), float64(len(text))
	if nuls > wideShare*size {
		return nil, errWide
	}
	if nuls > binaryShare*size {
		return nil, errBinary
	}
	return text, err
}

// Decode returns the text of a file's content, with Unreadable for the bytes that are not text.
func (e Encoding) Decode(raw []byte) ([]byte, error) {
	text, err := e.transcode(raw)
	if err != nil {
		return nil, err
	}
	return normalise(text, nil), nil
}

// LostBytes reports whether Decode put Unreadable for any bytes of raw in text.
func LostBytes(raw, text []byte) bool {
	return bytes.Count(text, []byte(Unreadable)) > bytes.Count(raw, []byte(Unreadable))
}

// Decode is Encoding.Decode for UTF-8.
func Decode(raw []byte) ([]byte, error) { return Encoding{}.Decode(raw) }

// DecodeStrict is Decode, but refuses a byte that is not UTF-8.
func DecodeStrict(raw []byte) ([]byte, error) {
	text, err := DecodeKeepingLineEndings(raw)
	if err != nil {
		return nil, err
	}
	return normalise(text, nil), nil
}

// DecodeKeepingLineEndings is DecodeStrict for a reader to which CR and CRLF matter.
func DecodeKeepingLineEndings(raw []byte) ([]byte, error) {
	text, err := Encoding{}.transcode(raw)
	if err != nil || utf8.Valid(text) {
		return text, err
	}
	at := 0
	for !startsWithBadByte(text[at:]) {
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	line := 1 + bytes.Count(normalise(text[:at], nil), []byte("\n"))
	return nil, fmt.Errorf("line %d: the encoding is not UTF-8 (byte %#02x): save the file as UTF-8", line, text[at])
}

func startsWithBadByte(text []byte) bool {
	r, size := utf8.DecodeRune(text)
	return r == utf8.RuneError && size == 1
}

// normalise makes every line end in LF, and replaces the bytes that are not UTF-8.
// It notes in changes, if given, where the result and its input fall out of step.
func normalise(text []byte, changes *shifts) []byte {
	if bytes.IndexByte(text, '\r') < 0 && utf8.Valid(text) {
		return text
	}
	out := make([]byte, 0, len(text))
	for at := 0; at < len(text); {
		_, size := utf8.DecodeRune(text[at:])
		switch {
		case text[at] == '\r':
			out = append(out, '\n')
			if bytes.HasPrefix(text[at:], []byte("\r\n")) {
				size = 2
			}
		case text[at] >= utf8.RuneSelf && size == 1:
			out = append(out, Unreadable...)
		default:
			out = append(out, text[at:at+size]...)
		}
		at += size
		if changes != nil {
			changes.note(len(out), at, 1)
		}
	}
	return out
}
