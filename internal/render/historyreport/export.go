package historyreport

import (
	"cmp"
	"encoding/csv"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/base/plaintext"

	"neuroflake/internal/track/history"
)

// Row is one attempt, or one verdict, of an export.
type Row struct {
	history.Key
	File string `json:"file,omitempty"`
	history.Revision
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

func eachRow(reports iter.Seq2[*history.Report, error], visit func(*Row) error) error {
	for report, err := range reports {
		if err != nil {
			return err
		}
		for _, result := range report.Results {
			row := Row{Key: result.Key, File: result.File, Revision: report.Revision, Run: report.Run, Source: report.Source}
			for i, a := range result.Attempts {
				row.Attempt, row.Outcome, row.Seconds, row.Signature = i+1, string(a.Outcome), a.Duration.Seconds(), a.Signature
				if err := visit(&row); err != nil {
					return err
				}
			}
			if v := result.Verdict; v != nil {
				row.Outcome, row.Causes, row.Signature = string(v.Verdict), v.CauseNames(), strings.Join(v.Signatures, "\n")
				if err := visit(&row); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// ExportCSV writes every attempt and verdict as a row.
func ExportCSV(w io.Writer, reports iter.Seq2[*history.Report, error]) error {
	out := csv.NewWriter(w)
	err := out.Write(strings.Fields("id case variant module file commit edits environment branch time run source attempt outcome seconds signature causes"))
	if err != nil {
		return err
	}
	err = eachRow(reports, func(r *Row) error {
		cells := []string{r.ID, r.Case, r.Variant, r.Module, r.File, r.Commit, r.Edits, r.Environment, r.Branch, r.Time.Format(time.RFC3339),
			r.Run, r.Source, strconv.Itoa(r.Attempt), r.Outcome, strconv.FormatFloat(r.Seconds, 'f', -1, 64), r.Signature, strings.Join(r.Causes, " ")}
		for i, cell := range cells {
			cells[i] = plaintext.Cell(plaintext.Lines(cell))
		}
		return out.Write(cells)
	})
	out.Flush()
	return cmp.Or(err, out.Error())
}

// ExportJSON writes every attempt and verdict, as one document or else as JSON Lines.
func ExportJSON(w io.Writer, reports iter.Seq2[*history.Report, error], asDocument bool) error {
	opening := ""
	if asDocument {
		opening = `{"schema": 1, "results": [` + "\n"
	}
	list := newJSONList(w, opening)
	if err := eachRow(reports, func(row *Row) error { return list.add(row) }); err != nil {
		return err
	}
	return list.close()
}
