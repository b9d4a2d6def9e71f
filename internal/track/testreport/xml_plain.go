package testreport

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"strconv"
	"strings"
	"unicode/utf8"
)

// plainXML reads the XML that runners write, some four times as fast as encoding/xml, which would take a third of an ingestion.
// It judges nothing: it stops before the first token that is unusual, malformed or longer than its buffer, and leaves the rest to encoding/xml.
// It relies on a cleanReader for valid characters.
type plainXML struct {
	walk *xmlWalk
	// lines counts the line breaks that it has read.
	lines int
	// attributes and unescaped are reused.
	attributes []xml.Attr
	unescaped  []byte
}

func (p *plainXML) read(text *bufio.Reader) {
	for {
		// A reader's error comes again when encoding/xml reads on.
		buffered, _ := text.Peek(text.Size())
		used := 0
		for size := 1; size > 0 && p.walk.err == nil; used += size {
			size = p.token(buffered[used:])
		}
		p.lines += bytes.Count(buffered[:used], []byte("\n"))
		if _, _ = text.Discard(used); used == 0 || p.walk.err != nil || len(buffered) < text.Size() {
			return
		}
	}
}

// token passes on the token at the start of text and returns its size, or returns 0.
func (p *plainXML) token(text []byte) int {
	const cdata, declaration = "<![CDATA[", `<?xml version="1.0"`
	switch {
	case len(text) < 2:
	case text[0] != '<':
		if end := bytes.IndexByte(text, '<'); end > 0 && p.unescape(text[:end]) {
			p.walk.text(p.unescaped)
			return end
		}
	case text[1] == '/':
		if name := p.walk.innermost(); name != "" && len(text) > len(name)+2 && string(text[2:2+len(name)]) == name && text[2+len(name)] == '>' {
			p.walk.close()
			return len("</>") + len(name)
		}
	case bytes.HasPrefix(text, []byte(cdata)):
		if content, _, found := bytes.Cut(text[len(cdata):], []byte("]]>")); found && bytes.IndexByte(content, '\r') < 0 {
			p.walk.text(content)
			return len(cdata) + len(content) + len("]]>")
		}
	case bytes.HasPrefix(text, []byte(declaration)):
		if content, _, found := bytes.Cut(text, []byte("?>")); found {
			return len(content) + len("?>")
		}
	default:
		return p.startTag(text)
	}
	return 0
}

func (p *plainXML) startTag(text []byte) int {
	name, rest := cutName(text[1:])
	for p.attributes = p.attributes[:0]; len(name) > 0 && len(rest) > 1; {
		switch isEmpty := rest[0] == '/' && rest[1] == '>'; {
		case rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\t':
			rest = rest[1:]
		case isEmpty || rest[0] == '>':
			if p.walk.open(element{Name: xml.Name{Local: string(name)}, Attr: p.attributes}); isEmpty && p.walk.err == nil {
				p.walk.close()
				rest = rest[1:]
			}
			return len(text) - len(rest) + 1
		default:
			rest = p.attribute(rest)
		}
	}
	return 0
}

// attribute returns what follows the attribute, or nil.
func (p *plainXML) attribute(text []byte) []byte {
	name, rest := cutName(text)
	if len(name) > 0 && len(rest) > 0 && rest[0] == ':' {
		name, rest = cutName(rest[1:])
	}
	rest, isQuoted := bytes.CutPrefix(rest, []byte(`="`))
	end := bytes.IndexByte(rest, '"')
	if len(name) == 0 || !isQuoted || end < 0 || bytes.IndexByte(rest[:end], '<') >= 0 || !p.unescape(rest[:end]) {
		return nil
	}
	p.attributes = append(p.attributes, xml.Attr{Name: xml.Name{Local: string(name)}, Value: string(p.unescaped)})
	return rest[end+1:]
}

func cutName(text []byte) (name, rest []byte) {
	for i, c := range text {
		isLetter := c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_'
		if !isLetter && (i == 0 || c != '-' && c != '.' && (c < '0' || c > '9')) {
			return text[:i], text[i:]
		}
	}
	return nil, nil
}

var namedReferences = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

// unescape fills p.unescaped, unless it reports false.
func (p *plainXML) unescape(text []byte) bool {
	if bytes.IndexByte(text, '\r') >= 0 || bytes.Contains(text, []byte("]]>")) {
		return false
	}
	for p.unescaped = p.unescaped[:0]; ; {
		before, after, found := bytes.Cut(text, []byte("&"))
		if p.unescaped = append(p.unescaped, before...); !found {
			return true
		}
		reference, rest, isEnded := bytes.Cut(after, []byte(";"))
		character := characterOf(string(reference))
		if !isEnded || forbiddenInXML(character) {
			return false
		}
		p.unescaped, text = utf8.AppendRune(p.unescaped, character), rest
	}
}

// characterOf returns 0 for what is no reference.
func characterOf(reference string) rune {
	digits, isNumber := strings.CutPrefix(reference, "#")
	if !isNumber {
		return namedReferences[reference]
	}
	base := 10
	if hexadecimal, found := strings.CutPrefix(digits, "x"); found {
		digits, base = hexadecimal, 16
	}
	// A number that is too large comes back as one that XML forbids.
	code, _ := strconv.ParseUint(digits, base, 31)
	return rune(code)
}
