package scanreport

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/scan"
)

// writeCSV writes one row for every test. New columns go at the end.
func (r *Report) writeCSV(w io.Writer) error {
	header := []string{"id", "file", "line", "risk", "class", "cause", "status", "model", "context", "change", "static_risk", "runs", "evidence"}
	for _, class := range features.Classes() {
		header = append(header, "p_"+strings.ReplaceAll(string(class), "-", "_"))
	}
	header = append(header, "language", "findings", "uncalibrated")
	out := csv.NewWriter(w)
	_ = out.Write(header) // Error reports it.
	for i := range r.Tests {
		_ = out.Write(csvRow(&r.Tests[i]))
	}
	out.Flush()
	return out.Error()
}

func csvRow(t *scan.Test) []string {
	observed := scan.Observed{StaticRisk: t.Risk}
	if t.Observed != nil {
		observed = *t.Observed
	}
	var evidence, findings []string
	for _, e := range checkable(t) {
		evidence = append(evidence, e.Rule+" at "+place(e.File, e.Line))
	}
	for _, e := range t.Exposures() {
		findings = append(findings, e.Rule+" at "+place(e.File, e.Line))
	}
	row := []string{t.ID, t.File, strconv.Itoa(t.Line), decimal(t.Risk), string(t.Class), string(t.Cause), status(t), t.Model,
		string(t.Context), string(t.Change), decimal(observed.StaticRisk), strconv.Itoa(observed.Runs), strings.Join(evidence, "; ")}
	for i, text := range row {
		row[i] = csvCell(text)
	}
	for _, p := range t.Probabilities.Values() {
		row = append(row, decimal(p))
	}
	return append(row, csvCell(t.Language), csvCell(strings.Join(findings, "; ")), strconv.FormatBool(t.Uncalibrated))
}

func csvCell(text string) string { return plaintext.Cell(plaintext.Line(text)) }

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
