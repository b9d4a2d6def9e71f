package history

import (
	_ "embed" // For the page.
	"fmt"
	"html/template"
	"io"
	"slices"
)

//go:embed page.html
var pageTemplate string

// plotColumns is the most columns in a plot; longer histories share columns.
const plotColumns = 60

// column is a stretch of revisions in a plot.
type column struct {
	X                        int
	From, To                 *Revision
	Passes, Flakes, Failures int
	// The heights are percentages.
	FlakeHeight, FailureHeight float64
}

// Title describes the column on hovering.
func (c column) Title() string {
	where := c.From.Name()
	if c.To != c.From {
		where += " to " + c.To.Name()
	}
	return fmt.Sprintf("%s: %d passed, %d flaked, %d failed", where, c.Passes, c.Flakes, c.Failures)
}

// plot shows the shares of flakes and of other failures over time.
type plot struct {
	Columns []column
	Width   int
	// Top is the share, in percent, at the plot's upper edge.
	Top float64
}

// timeAxis gives each revision its column.
type timeAxis struct {
	revisions []*Revision
	index     map[*Revision]int
	width     int
}

func newTimeAxis(records []*Record) timeAxis {
	axis := timeAxis{index: map[*Revision]int{}}
	for _, record := range records {
		for i := range record.Tallies {
			revision := record.Tallies[i].Revision
			if _, known := axis.index[revision]; !known {
				axis.index[revision] = 0
				axis.revisions = append(axis.revisions, revision)
			}
		}
	}
	slices.SortFunc(axis.revisions, func(a, b *Revision) int { return a.order - b.order })
	axis.width = min(len(axis.revisions), plotColumns)
	for i, revision := range axis.revisions {
		axis.index[revision] = i * axis.width / len(axis.revisions)
	}
	return axis
}

// plot draws records. With zoom, the tallest column fills the plot.
func (a timeAxis) plot(zoom bool, records ...*Record) plot {
	columns := make([]column, a.width)
	for _, record := range records {
		for i := range record.Tallies {
			columns[a.index[record.Tallies[i].Revision]].add(&record.Tallies[i])
		}
	}
	p := plot{Width: max(a.width, 1), Top: 100}
	tallest := 0.0
	for x, c := range columns {
		if runs := float64(c.Passes + c.Flakes + c.Failures); runs > 0 {
			c.X, c.FlakeHeight, c.FailureHeight = x, 100*float64(c.Flakes)/runs, 100*float64(c.Failures)/runs
			tallest = max(tallest, c.FlakeHeight+c.FailureHeight)
			p.Columns = append(p.Columns, c)
		}
	}
	if zoom && tallest > 0 {
		p.Top = tallest
		for i := range p.Columns {
			p.Columns[i].FlakeHeight *= 100 / tallest
			p.Columns[i].FailureHeight *= 100 / tallest
		}
	}
	return p
}

func (c *column) add(t *Tally) {
	if c.From == nil || t.Revision.order < c.From.order {
		c.From = t.Revision
	}
	if c.To == nil || t.Revision.order > c.To.order {
		c.To = t.Revision
	}
	if c.Passes += int(t.Passes); t.Passes > 0 {
		c.Flakes += int(t.Failures)
	} else {
		c.Failures += int(t.Failures)
	}
}

// WriteHTML writes the overview as one page that needs no other file and no script.
func (o *Overview) WriteHTML(w io.Writer) error {
	axis := newTimeAxis(o.records)
	page, err := template.New("").Funcs(template.FuncMap{
		"plotOf":  func(s *Stats) plot { return axis.plot(false, s.Record) },
		"percent": func(share float64) string { return fmt.Sprintf("%.2f", 100*share) },
		"round":   func(value float64) string { return fmt.Sprintf("%.3g", value) },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	data := struct {
		*Overview
		All         plot
		First, Last *Revision
	}{Overview: o, All: axis.plot(true, o.records...)}
	if n := len(axis.revisions); n > 0 {
		data.First, data.Last = axis.revisions[0], axis.revisions[n-1]
	}
	return page.Execute(w, data)
}
