package evalreport

import (
	_ "embed"
	"html/template"
	"io"
	"math"

	"neuroflake/eval"
	"neuroflake/internal/base/plaintext"
)

//go:embed page.html
var page string

// HTML writes a report as one page with plots, which loads nothing and runs no script.
func HTML(w io.Writer, report *eval.Report) error {
	parsed, err := template.New("page").Parse(page)
	if err != nil {
		return err
	}
	return parsed.Execute(w, composer{report, plaintext.Line}.sections())
}

// Shade returns how strongly a cell of a heat map is tinted, in percent. It stays light enough to read text on.
func (t table) Shade(row, column int) int {
	if t.Shades == nil || column < t.Labels {
		return 0
	}
	return int(math.Round(60 * t.Shades[row][column-t.Labels]))
}
