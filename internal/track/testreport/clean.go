package testreport

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/base/textfile"
)

const (
	// maxReportBytes is a judgement: about ten times a report of a million tests.
	maxReportBytes = 2 << 30
	chunkBytes     = 16 << 10
)

var characterReference = lazy.Regexp(`&#(?:x[0-9a-fA-F]{1,6}|[0-9]{1,7});`)

// cleanReader streams a report as UTF-8 with LF line endings. It also removes
// the control characters that runners copy from tests' output, which XML forbids.
type cleanReader struct {
	source  *bufio.Reader
	chunk   []byte
	pending []byte
	total   int64
	err     error
}

var declaredCharset = lazy.Regexp(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']+)["']`)

// declarationBytes leaves room for the longest XML declaration.
const declarationBytes = 256

// newCleanReader decodes by the byte-order mark, or else by the charset that an XML document declares.
func newCleanReader(raw io.Reader) (io.Reader, error) {
	source := bufio.NewReaderSize(raw, declarationBytes)
	// An error here comes again at the first read.
	head, _ := source.Peek(declarationBytes)
	if _, err := textfile.Decode(head[:min(len(head), 4)]); err != nil {
		return nil, err
	}
	charset := encoding.Nop
	// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
	if match := declaredCharset().FindSubmatch(head); match != nil && !bytes.HasPrefix(bytes.ToUpper(match[1]), []byte("UTF")) {
		var err error
		charset, err = htmlindex.Get(string(match[1]))
		if err != nil || charset == encoding.Replacement {
			return nil, fmt.Errorf("the declared encoding %.40q is unknown: have the runner write UTF-8", match[1])
		}
	}
	text := transform.NewReader(source, unicode.BOMOverride(charset.NewDecoder()))
	return &cleanReader{source: bufio.NewReaderSize(text, declarationBytes), chunk: make([]byte, chunkBytes)}, nil
}

func (c *cleanReader) Read(p []byte) (int, error) {
	for len(c.pending) == 0 {
		if c.err != nil {
			return 0, c.err
		}
		c.err = c.fill()
	}
	n := copy(p, c.pending)
	c.pending = c.pending[n:]
	return n, nil
}

func (c *cleanReader) fill() error {
	n, err := io.ReadFull(c.source, c.chunk[:chunkBytes])
	c.chunk = c.chunk[:n]
	// End the chunk where it cuts no character, reference or CRLF in two.
	for err == nil && len(c.chunk) < 64*chunkBytes && strings.IndexByte("\n> ", c.chunk[len(c.chunk)-1]) < 0 {
		var next byte
		if next, err = c.source.ReadByte(); err == nil {
			c.chunk = append(c.chunk, next)
		}
	}
	if c.total += int64(len(c.chunk)); c.total > maxReportBytes {
		return textfile.TooLarge(maxReportBytes)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	text, decodeErr := textfile.Decode(withoutForbidden(c.chunk))
	if decodeErr != nil {
		return decodeErr
	}
	c.pending = text
	return err
}

// escapeStandIn replaces ESC, so that colour codes can be removed after parsing.
const escapeStandIn = "\u241b"

func withoutForbidden(chunk []byte) []byte {
	chunk = bytes.ReplaceAll(chunk, []byte{0x1b}, []byte(escapeStandIn))
	for i, b := range chunk {
		if b < ' ' && forbiddenInXML(rune(b)) {
			chunk[i] = '?'
		}
	}
	for _, noncharacter := range []string{"\ufffe", "\uffff"} {
		if bytes.Contains(chunk, []byte(noncharacter)) {
			chunk = bytes.ReplaceAll(chunk, []byte(noncharacter), []byte("?"))
		}
	}
	if !bytes.Contains(chunk, []byte("&#")) {
		return chunk
	}
	return characterReference().ReplaceAllFunc(chunk, allowedReference)
}

func allowedReference(reference []byte) []byte {
	digits, base := string(reference[2:len(reference)-1]), 10
	if digits[0] == 'x' {
		digits, base = digits[1:], 16
	}
	switch code, _ := strconv.ParseInt(digits, base, 32); {
	case code == 0x1b:
		return []byte(escapeStandIn)
	case forbiddenInXML(rune(code)):
		return []byte("?")
	default:
		return reference
	}
}

func forbiddenInXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r >= 0xd800 && r <= 0xdfff || r == 0xfffe || r == 0xffff || r > 0x10ffff
}
