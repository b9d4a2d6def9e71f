package history

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/base/plaintext"
)

// Row is one attempt, or one verdict, of an export.
type Row struct {
	Key
	File string `json:"file,omitempty"`
	Revision
	Run    string `json:"run,omitempty"`
	Source string `json:"source"`
	// Attempt counts from 1 within a report. It is 0 for a verdict.
	Attempt int `json:"attempt"`
	// Outcome is passed, failed, errored or skipped, or else a verdict.
	Outcome string  `json:"outcome"`
	Seconds float64 `json:"seconds"`
	// Signature has one line for each of a verdict's signatures.
	Signature string   `json:"signature,omitempty"`
	Causes    []string `json:"causes,omitempty"`
}

func (db *DB) eachExported(ctx context.Context, visit func(*Row) error) error {
	return db.eachReport(ctx, func(h *header, results []result) error {
		for _, r := range results {
			row := Row{Key: r.key, File: r.file, Revision: h.revision, Run: h.run, Source: h.source}
			for i, a := range r.attempts {
				row.Attempt, row.Outcome, row.Seconds, row.Signature = i+1, string(a.outcome), a.duration.Seconds(), a.signature
				if err := visit(&row); err != nil {
					return err
				}
			}
			if v := r.verdict; v != nil {
				row.Outcome, row.Causes, row.Signature = v.Verdict, v.Causes, strings.Join(v.Signatures, "\n")
				if err := visit(&row); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// ExportCSV writes every attempt and verdict as a row.
func (db *DB) ExportCSV(ctx context.Context, w io.Writer) error {
	out := csv.NewWriter(w)
	err := out.Write(strings.Fields("id case variant module file commit edits environment branch time run source attempt outcome seconds signature causes"))
	if err != nil {
		return err
	}
	err = db.eachExported(ctx, func(r *Row) error {
		cells := []string{r.ID, r.Case, r.Variant, r.Module, r.File, r.Commit, r.Edits, r.Environment, r.Branch, r.Time.Format(time.RFC3339),
			r.Run, r.Source, strconv.Itoa(r.Attempt), r.Outcome, strconv.FormatFloat(r.Seconds, 'f', -1, 64), r.Signature, strings.Join(r.Causes, " ")}
		for i, cell := range cells {
			cells[i] = plaintext.Cell(cell)
		}
		return out.Write(cells)
	})
	if out.Flush(); err != nil {
		return err
	}
	return out.Error()
}

// ExportJSON writes every attempt and verdict, as one document or else as JSON Lines.
func (db *DB) ExportJSON(ctx context.Context, w io.Writer, asDocument bool) error {
	opening := ""
	if asDocument {
		opening = `{"schema": 1, "results": [` + "\n"
	}
	list := newJSONList(w, opening)
	if err := db.eachExported(ctx, func(row *Row) error { return list.add(row) }); err != nil {
		return err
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
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_, _ = out.WriteString(opening)
	return &jsonList{out: out, encoder: encoder, isDocument: opening != ""}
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
