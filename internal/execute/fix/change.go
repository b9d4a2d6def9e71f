package fix

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"neuroflake/internal/core"
)

// Change is a file's content before and after.
type Change struct {
	// Path is absolute, and Name starts at the top of the checkout.
	Path, Name    string
	Before, After []byte
}

// Edits returns the change as replacements of whole lines.
func (c Change) Edits() []core.Edit {
	var edits []core.Edit
	for _, edit := range udiff.Lines(string(c.Before), string(c.After)) {
		edits = append(edits, core.Edit{File: c.Name, Start: edit.Start, End: edit.End, Text: edit.New})
	}
	return edits
}

// diff writes the change as git does, so that git applies it from any folder of the checkout that holds the file.
func (c Change) diff() string {
	old, changed := gitName("a/"+c.Name), gitName("b/"+c.Name)
	end := ""
	if strings.Contains(old, " ") {
		end = "\t"
	}
	return fmt.Sprintf("diff --git %s %s\n", old, changed) + udiff.Unified(old+end, changed+end, string(c.Before), string(c.After))
}

// gitName quotes a path in which git would otherwise misread a character.
func gitName(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c == '"' || c == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if escaped.Len() == len(name) {
		return name
	}
	return `"` + escaped.String() + `"`
}

// lineAfter returns where a line stands after the change. A line that is replaced gives the first of those that replace it.
func (c Change) lineAfter(line int) int {
	shift := 0
	for _, edit := range c.Edits() {
		first, removed := bytes.Count(c.Before[:edit.Start], []byte("\n"))+1, bytes.Count(c.Before[edit.Start:edit.End], []byte("\n"))
		if line < first {
			break
		}
		if line < first+removed {
			return first + shift + min(line-first, max(strings.Count(edit.Text, "\n")-1, 0))
		}
		shift += strings.Count(edit.Text, "\n") - removed
	}
	return line + shift
}
