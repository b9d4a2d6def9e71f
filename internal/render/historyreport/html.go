package historyreport

import (
	_ "embed" // For the page.
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

//go:embed page.html
var pageTemplate string

// plotColumns is the most columns in a plot; longer histories share columns.
const plotColumns = 60

// column is a stretch of revisions in a plot.
type column struct {
	X                        int
	From, To                 *history.Revision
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
	revisions []*history.Revision
	index     map[*history.Revision]int
	width     int
}

func newTimeAxis(records []*history.Record) timeAxis {
	axis := timeAxis{index: map[*history.Revision]int{}}
	for _, record := range records {
		for i := range record.Tallies {
			revision := record.Tallies[i].Revision
			if _, known := axis.index[revision]; !known {
				axis.index[revision] = 0
				axis.revisions = append(axis.revisions, revision)
			}
		}
	}
	slices.SortFunc(axis.revisions, func(a, b *history.Revision) int { return a.Order - b.Order })
	axis.width = min(len(axis.revisions), plotColumns)
	for i, revision := range axis.revisions {
		axis.index[revision] = i * axis.width / len(axis.revisions)
	}
	return axis
}

// plot draws records. With zoom, the scale ends just above the tallest column.
func (a timeAxis) plot(zoom bool, records ...*history.Record) plot {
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
		p.Top = roundUp(tallest)
		for i := range p.Columns {
			p.Columns[i].FlakeHeight *= 100 / p.Top
			p.Columns[i].FailureHeight *= 100 / p.Top
		}
	}
	return p
}

func (c *column) add(t *history.Tally) {
	if c.From == nil || t.Revision.Order < c.From.Order {
		c.From = t.Revision
	}
	if c.To == nil || t.Revision.Order > c.To.Order {
		c.To = t.Revision
	}
	c.Passes += int(t.Passes)
	if t.Passes > 0 {
		c.Flakes += int(t.Failures)
	} else {
		c.Failures += int(t.Failures)
	}
}

// nameInParts splits a name where a line may break.
func nameInParts(s *history.Stats) []string {
	name := plaintext.Line(nameOf(s.Key))
	container := core.ContainerOf(name)
	return []string{container, name[len(container):]}
}

// WriteHTML writes the overview as one page that needs no other file and no script.
func WriteHTML(w io.Writer, o *history.Overview) error {
	axis := newTimeAxis(o.Records)
	page, err := template.New("").Funcs(template.FuncMap{
		"plotOf":   func(s *history.Stats) plot { return axis.plot(false, s.Record) },
		"sentence": summarySentence, "span": span, "recoveries": latestRecoveries,
		"name":    nameInParts,
		"note":    func(s *history.Stats) string { return plaintext.Line(note(s)) },
		"message": func(s *history.Stats) string { return plaintext.Line(message(s)) },
		"percent": func(share float64) string { return fmt.Sprintf("%.2f", 100*share) },
		"round":   func(value float64) string { return fmt.Sprintf("%.3g", value) },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	data := struct {
		*history.Overview
		All         plot
		First, Last *history.Revision
		Revisions   int
	}{Overview: o, Revisions: len(axis.revisions), All: axis.plot(true, o.Records...)}
	if n := len(axis.revisions); n > 0 {
		data.First, data.Last = axis.revisions[0], axis.revisions[n-1]
	}
	return page.Execute(w, data)
}
