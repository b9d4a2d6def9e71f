package pages

import (
	_ "embed"
	"html/template"
	"io"
	"math"
)

//go:embed page.html
var page string

// WriteHTML writes sections as one page, which loads nothing and runs no script.
func WriteHTML(w io.Writer, sections []Section) error {
	parsed, err := template.New("page").Parse(page)
	if err != nil {
		return err
	}
	return parsed.Execute(w, sections)
}

// Shade returns how strongly a cell of a heat map is tinted, in percent. It stays light enough to read text on.
func (t Table) Shade(row, column int) int {
	if t.Shades == nil || column < t.Labels {
		return 0
	}
	return int(math.Round(60 * t.Shades[row][column-t.Labels]))
}
