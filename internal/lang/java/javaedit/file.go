package javaedit

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java"
	"neuroflake/internal/lang/java/javasyntax"
)

// File is a parsed source file.
type File struct {
	Path string
	// Text is UTF-8 with LF, however the file was saved.
	Text    string
	Root    *Node
	Package string
	Project *Project

	saved   []byte
	offsets textfile.Offsets
	broken  bool
	names   map[string][]*Node
}

// strayBytes is the start of 256 private-use characters. They stand for the bytes that are not
// text in the file's encoding, so that code which a patch moves can be saved as it was.
const strayBytes = 0xE000

func parseFile(project *Project, path string, saved []byte) (*File, error) {
	text, err := project.sources.Encoding.Decode(saved)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Project: project, saved: saved, offsets: project.sources.Encoding.Offsets(saved)}
	if textfile.LostBytes(saved, text) {
		text = f.withStrayBytes(text)
	}
	tree, err := javasyntax.Parse(text)
	if err != nil {
		return nil, err
	}
	defer tree.Release()
	f.Text, f.broken = tree.Source, tree.ErrorLine > 0
	f.Root = newNode(f, nil, tree.Root)
	f.Package = f.Root.First("package_declaration").Part(-1).Text()
	return f, nil
}

func (f *File) withStrayBytes(text []byte) []byte {
	marked := bytes.Clone(text)
	for at, r := range string(text) {
		if r == utf8.RuneError {
			utf8.EncodeRune(marked[at:], strayBytes+rune(f.saved[f.offsets.Saved(at)])) // Both take three bytes.
		}
	}
	return marked
}

func (f *File) identifiersSpelled(name string) []*Node {
	if f.names == nil {
		f.names = map[string][]*Node{}
		for _, identifier := range f.Root.Find("identifier") {
			f.names[identifier.Text()] = append(f.names[identifier.Text()], identifier)
		}
	}
	return f.names[name]
}

// IsTest reports whether the file belongs to the tests, and not to production code.
func (f *File) IsTest() bool {
	return java.InTestFolder(f.Path, f.Package) ||
		!strings.Contains("/"+f.Path, "/src/main/") && (f.Imports("org.junit") || f.Imports("junit.framework") || f.Imports("org.testng"))
}

// On returns the nodes of some kinds that a stack trace may place on a line, outermost first.
func (f *File) On(line int, kinds ...string) []*Node {
	if f == nil {
		return nil
	}
	var found []*Node
	f.Root.Walk(func(n *Node) bool {
		spans := n.Line <= line && line <= n.EndLine
		if spans && n.Is(kinds...) {
			found = append(found, n)
		}
		return spans
	})
	return found
}

// StatementAt returns the innermost statement or field declaration that spans a line. Of several on the line it takes the first.
func (f *File) StatementAt(line int) *Node {
	if f == nil {
		return nil
	}
	var found *Node
	f.Root.Walk(func(n *Node) bool {
		spans := n.Line <= line && line <= n.EndLine
		if spans && (n.Parent.isBlock() || n.Is("field_declaration")) && (found == nil || found.Contains(n) && found.Line < line) {
			found = n
		}
		return spans
	})
	return found
}

// MethodAt returns the innermost method or constructor that spans a line.
func (f *File) MethodAt(line int) *Node {
	methods := f.On(line, methodKinds...)
	if len(methods) == 0 {
		return nil
	}
	return methods[len(methods)-1]
}

func (f *File) lineStart(offset int) int { return strings.LastIndexByte(f.Text[:offset], '\n') + 1 }

func (f *File) lineEnd(offset int) int {
	if length := strings.IndexByte(f.Text[offset:], '\n'); length >= 0 {
		return offset + length
	}
	return len(f.Text)
}

func (f *File) indentAt(offset int) string {
	line := f.Text[f.lineStart(offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (f *File) startsLine(offset int) bool {
	return f.lineStart(offset)+len(f.indentAt(offset)) == offset
}

// savedEdit turns a change of Text into an edit of the file as saved.
func (f *File) savedEdit(c change) core.Edit {
	var text strings.Builder
	lineEnd := f.savedLineEnd(c.start)
	for _, r := range c.text {
		if r == '\n' {
			text.WriteString(lineEnd)
		} else {
			text.WriteString(f.savedCharacter(r))
		}
	}
	return core.Edit{File: f.Path, Start: f.offsets.Saved(c.start), End: f.offsets.Saved(c.end), Text: text.String()}
}

func (f *File) savedBytes(start, end int) string {
	return string(f.saved[f.offsets.Saved(start):f.offsets.Saved(end)])
}

// savedLineEnd returns the end of the line at an offset, since a file may mix them.
func (f *File) savedLineEnd(offset int) string {
	at := f.lineEnd(offset)
	if at == len(f.Text) {
		at = f.lineStart(offset) - 1
	}
	if at < 0 {
		return f.savedCharacter('\n')
	}
	return f.savedBytes(at, at+1)
}

// savedCharacter spells a character as the file already does, or else as an escape that any encoding can hold.
func (f *File) savedCharacter(r rune) string {
	switch {
	case r < utf8.RuneSelf && bytes.HasPrefix(f.saved, []byte{0xFF, 0xFE}):
		return string([]byte{byte(r), 0})
	case r < utf8.RuneSelf && bytes.HasPrefix(f.saved, []byte{0xFE, 0xFF}):
		return string([]byte{0, byte(r)})
	case r < utf8.RuneSelf:
		return string(r)
	}
	if at := strings.IndexRune(f.Text, r); at >= 0 {
		return f.savedBytes(at, at+utf8.RuneLen(r))
	}
	var escape strings.Builder
	for _, unit := range utf16.AppendRune(nil, r) {
		for _, c := range fmt.Sprintf(`\u%04x`, unit) {
			escape.WriteString(f.savedCharacter(c))
		}
	}
	return escape.String()
}
