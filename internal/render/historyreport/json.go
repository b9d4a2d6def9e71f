package historyreport

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/track/history"
)

// WriteJSON writes the overview with one test on each line.
func WriteJSON(w io.Writer, o *history.Overview) error {
	summary, err := json.Marshal(o.Summary)
	if err != nil {
		return err
	}
	days, err := json.Marshal(o.Days())
	if err != nil {
		return err
	}
	list := newJSONList(w, fmt.Sprintf(`{"schema": 1, "summary": %s, "days": %s, "tests": [`+"\n", summary, days))
	for _, s := range o.Tests {
		if err := list.add(s); err != nil {
			return err
		}
	}
	return list.close()
}

// WriteLabels writes labels as JSON Lines.
func WriteLabels(w io.Writer, labels iter.Seq2[history.Label, error]) error {
	list := newJSONList(w, "")
	for label, err := range labels {
		if err != nil {
			return err
		}
		if err := list.add(label); err != nil {
			return err
		}
	}
	return list.close()
}

// jsonList streams values, one a line, as the array that ends a document.
// Without an opening it writes JSON Lines.
type jsonList struct {
	// out keeps its first error until it is flushed.
	out                 *bufio.Writer
	encoder             *json.Encoder
	isDocument, started bool
}

func newJSONList(w io.Writer, opening string) *jsonList {
	out := bufio.NewWriterSize(w, 64<<10)
	encoder := json.NewEncoder(inertJSON{out})
	encoder.SetEscapeHTML(false)
	_, _ = out.WriteString(opening)
	return &jsonList{out: out, encoder: encoder, isDocument: opening != ""}
}

// inertJSON escapes the controls that encoding/json leaves raw and a terminal obeys: DEL, C1 and the
// marks of text direction. They occur only inside strings, and each Write must hold whole characters.
type inertJSON struct{ out io.Writer }

func (w inertJSON) Write(encoded []byte) (int, error) {
	const del = 0x7f
	if !slices.ContainsFunc(encoded, func(b byte) bool { return b >= del }) {
		return w.out.Write(encoded)
	}
	// plaintext spells a control as JSON does.
	_, err := io.WriteString(w.out, plaintext.Lines(string(encoded)))
	return len(encoded), err
}

func (l *jsonList) add(value any) error {
	if l.isDocument && l.started {
		_ = l.out.WriteByte(',')
	}
	l.started = true
	return l.encoder.Encode(value)
}

func (l *jsonList) close() error {
	if l.isDocument {
		_, _ = l.out.WriteString("]}\n")
	}
	return l.out.Flush()
}
