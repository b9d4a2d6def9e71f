// Package pages writes a report of sections, tables and charts as text, as Markdown or as one HTML page.
// The caller makes users' text inert for text and Markdown. HTML is escaped here.
package pages

import "fmt"

// Section is a part of a report, in terms that every format can show. Only HTML shows charts.
type Section struct {
	Title      string
	Paragraphs []string
	Figures    []Figure
	Items      []string
	Tables     []Table
	Charts     []Chart
	// ItemsRepeatCharts marks items that stand in for the charts where those cannot be shown.
	ItemsRepeatCharts bool
}

// Figure is a headline number, with what a reader needs to judge it.
type Figure struct {
	// Title says what is measured, and Key where JSON has it.
	Title, Key      string
	Value, Interval string
	// Sample says what it was measured on, and Meaning how to read it.
	Sample, Meaning string
}

// withFiguresAsTable serves the formats that cannot set figures apart.
func (s Section) withFiguresAsTable() Section {
	if len(s.Figures) == 0 {
		return s
	}
	figures := Table{Labels: 2, Header: []string{"Measure", "Measured on", "Value", "95% interval"}}
	var meanings []string
	for _, f := range s.Figures {
		figures.Add(f.Key, f.Sample, f.Value, f.Interval)
		meanings = append(meanings, fmt.Sprintf("%s (%s). %s", f.Title, f.Key, f.Meaning))
	}
	s.Tables, s.Items = append([]Table{figures}, s.Tables...), append(meanings, s.Items...)
	return s
}

// Table aligns its first Labels columns to the left, and the rest to the right.
type Table struct {
	Caption string
	Labels  int
	Header  []string
	Rows    [][]string
	// Shades holds, for a heat map, a value from 0 to 1 for each cell after the labels.
	Shades [][]float64
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }
