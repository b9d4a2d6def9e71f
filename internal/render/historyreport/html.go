package historyreport

import (
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

//go:embed *.html
var pages embed.FS

// plotColumns is the most columns in a plot; longer histories share columns.
const plotColumns = 60

// column is a stretch of revisions in a plot.
type column struct {
	X                        int
	From, To                 string
	Passes, Flakes, Failures int
	LostSeconds              float64
	// The heights are percentages.
	FlakeHeight, FailureHeight float64
}

// Title describes the column on hovering.
func (c column) Title() string {
	where := c.From
	if c.To != c.From {
		where += " to " + c.To
	}
	title := fmt.Sprintf("%s: %d passed, %d flaked, %d failed", where, c.Passes, c.Flakes, c.Failures)
	if c.LostSeconds > 0 {
		title += "; " + span(c.LostSeconds) + " lost"
	}
	return title
}

// plot shows the shares of flakes and of other failures over time.
type plot struct {
	Columns []column
	Width   int
	// Top is the share, in percent, at the plot's upper edge.
	Top float64
}

// Middle is the share at half the plot's height.
func (p plot) Middle() float64 { return p.Top / 2 }

// roundUp returns the next number that is easy to read on a scale, as is its half.
func roundUp(value float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(value)))
	for _, step := range []float64{1, 2, 4, 6, 8} {
		if value <= step*power {
			return step * power
		}
	}
	return 10 * power
}

// timeAxis gives each revision its column.
type timeAxis struct {
	index map[*history.Revision]int
	width int
}

func newTimeAxis(revisions []history.RevisionTotals) timeAxis {
	axis := timeAxis{map[*history.Revision]int{}, min(len(revisions), plotColumns)}
	for i, r := range revisions {
		axis.index[r.Revision] = i * axis.width / len(revisions)
	}
	return axis
}

// plotOf draws one test, on a scale up to all of its runs.
func (a timeAxis) plotOf(s *history.Stats) plot {
	totals := make([]history.RevisionTotals, len(s.Record.Tallies))
	for i, tally := range s.Record.Tallies {
		totals[i] = history.RevisionTotals{Revision: tally.Revision, Totals: tally.Totals()}
	}
	return a.plot(false, totals)
}

// plot draws totals, oldest first. With zoom, the scale ends just above the tallest column.
func (a timeAxis) plot(zoom bool, totals []history.RevisionTotals) plot {
	columns := make([]column, a.width)
	for _, r := range totals {
		columns[a.index[r.Revision]].add(r.Revision.Name(), r.Totals)
	}
	return plotOf(columns, zoom)
}

func plotOf(columns []column, zoom bool) plot {
	p := plot{Width: max(len(columns), 1), Top: 100}
	tallest := 0.0
	for x, c := range columns {
		if runs := float64(c.Passes + c.Flakes + c.Failures); runs > 0 {
			c.X, c.FlakeHeight, c.FailureHeight = x, 100*float64(c.Flakes)/runs, 100*float64(c.Failures)/runs
			tallest = max(tallest, c.FlakeHeight+c.FailureHeight)
			p.Columns = append(p.Columns, c)
		}
	}
	if zoom && tallest > 0 {
		p.Top = roundUp(tallest)
		for i := range p.Columns {
			p.Columns[i].FlakeHeight *= 100 / p.Top
			p.Columns[i].FailureHeight *= 100 / p.Top
		}
	}
	return p
}

func (c *column) add(name string, t history.Totals) {
	c.From, c.To = cmp.Or(c.From, name), name
	c.Passes, c.Flakes, c.Failures = c.Passes+t.Passes, c.Flakes+t.Flakes, c.Failures+t.Failures-t.Flakes
	c.LostSeconds += t.LostSeconds
}

// nameInParts splits a name where a line may break.
func nameInParts(key history.Key) []string {
	name := plaintext.Line(nameOf(key))
	container := core.ContainerOf(name)
	return []string{container, name[len(container):]}
}

// execute writes one of the pages, which may need more functions.
func execute(w io.Writer, name string, axis timeAxis, data any, more template.FuncMap) error {
	files := []string{name, "parts.html"}
	if more != nil {
		files = append(files, "served.html")
	}
	page, err := template.New(name).Funcs(more).Funcs(template.FuncMap{
		"plotOf":   axis.plotOf,
		"sentence": summarySentence, "span": span, "recoveries": latestRecoveries,
		"name":    nameInParts,
		"note":    func(s *history.Stats) string { return plaintext.Line(note(s)) },
		"message": func(s *history.Stats) string { return plaintext.Line(message(s)) },
		"percent": func(share float64) string { return fmt.Sprintf("%.2f", 100*share) },
		"round":   func(value float64) string { return fmt.Sprintf("%.3g", value) },
	}).ParseFS(pages, files...)
	if err != nil {
		return err
	}
	return page.Execute(w, data)
}

// WriteHTML writes the overview as one page that needs no other file and no script.
func WriteHTML(w io.Writer, o *history.Overview) error {
	axis := newTimeAxis(o.Revisions)
	data := struct {
		*history.Overview
		All         plot
		First, Last *history.Revision
		Revisions   int
	}{Overview: o, Revisions: len(o.Revisions), All: axis.plot(true, o.Revisions)}
	if n := len(o.Revisions); n > 0 {
		data.First, data.Last = o.Revisions[0].Revision, o.Revisions[n-1].Revision
	}
	return execute(w, "page.html", axis, data, nil)
}
