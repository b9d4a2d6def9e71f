package scanreport

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"neuroflake/internal/base/plaintext"
)

// Judgements: the widths suit a terminal of 120 columns, and findings come from few files at a time.
const (
	maxCachedFiles = 64
	maxSourceWidth = 110
	proseWidth     = 100
)

// View says where source lines come from and how a terminal shows them.
type View struct {
	// Text returns a source. Without it, or when it fails, reports have no excerpts.
	Text  func(path string) ([]byte, error)
	Color bool

	files map[string][]string
}

// lines returns the lines from first to last of a file, as far as they exist.
func (v *View) lines(file string, first, last int) []string {
	all, cached := v.files[file]
	if !cached && v.Text != nil {
		if v.files == nil || len(v.files) == maxCachedFiles {
			v.files = map[string][]string{}
		}
		if text, err := v.Text(file); err == nil {
			all = strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
		}
		v.files[file] = all
	}
	if first < 1 || first > min(last, len(all)) {
		return nil
	}
	return all[first-1 : min(last, len(all))]
}

// style is a terminal's code for a look.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// styled is a piece of a line. Its text may come from users.
type styled struct {
	style style
	text  string
}

func (s style) of(format string, args ...any) styled { return styled{s, fmt.Sprintf(format, args...)} }

// terminal prints lines in which no text can act as a control sequence.
type terminal struct {
	*bufio.Writer // It keeps its first error for Flush.
	color         bool
}

func (v *View) terminal(w io.Writer) terminal { return terminal{bufio.NewWriter(w), v.Color} }

func (t terminal) line(pieces ...styled) {
	for _, piece := range pieces {
		if text := plaintext.Line(piece.text); t.color && piece.style != plain {
			fmt.Fprintf(t, "\x1b[%sm%s\x1b[0m", piece.style, text)
		} else {
			fmt.Fprint(t, text)
		}
	}
	fmt.Fprintln(t)
}

// prose prints text after a label, wrapped under its own start.
func (t terminal) prose(label styled, look style, text string) {
	indent, row := len([]rune(label.text)), ""
	for word := range strings.FieldsSeq(text) {
		if row != "" && indent+len(row)+len(word) >= proseWidth {
			t.line(label, styled{look, row})
			label, row = plain.of("%*s", indent, ""), ""
		}
		row = strings.TrimPrefix(row+" "+word, " ")
	}
	t.line(label, styled{look, row})
}
