package evalreport

import (
	"fmt"
	"math"
	"strings"
)

// The plot area of a line chart, within the view box that page.html sets.
const (
	plotLeft   = 52.0
	plotTop    = 10.0
	plotWidth  = 356.0
	plotHeight = 240.0
)

// The styles of lines and bars, which page.html defines.
const (
	secondary = "secondary"
	reference = "reference"
)

// chart holds lines on axes from 0 to 1, or horizontal bars, for which any lines are just the legend.
type chart struct {
	Title, XLabel, YLabel string
	Lines                 []line
	Ticks                 []tick
	Bars                  []bar
}

type point struct{ X, Y float64 }

type line struct {
	Name, Style string
	Marked      bool
	points      []point
}

type tick struct {
	Label string
	point
}

type bar struct {
	Name, Style, Label string
	Percent            float64
	value              float64
}

func onPlot(p point) point {
	round := func(value float64) float64 { return math.Round(10*value) / 10 }
	return point{round(plotLeft + p.X*plotWidth), round(plotTop + (1-p.Y)*plotHeight)}
}

// Marks returns the line's points on the plot.
func (l line) Marks() []point {
	var marks []point
	for _, p := range l.points {
		marks = append(marks, onPlot(p))
	}
	return marks
}

// Path returns the line as the points of an SVG polyline.
func (l line) Path() string {
	var path strings.Builder
	for _, p := range l.Marks() {
		fmt.Fprintf(&path, "%g,%g ", p.X, p.Y)
	}
	return path.String()
}

func lineChart(title, xLabel, yLabel string, lines ...line) chart {
	c := chart{Title: title, XLabel: xLabel, YLabel: yLabel, Lines: lines}
	for _, value := range []float64{0, 0.2, 0.4, 0.6, 0.8, 1} {
		c.Ticks = append(c.Ticks, tick{fmt.Sprintf("%.1f", value), onPlot(point{value, value})})
	}
	return c
}

// barChart scales the bars to the longest. A negative value has a label and no bar.
func barChart(title, format string, bars []bar) chart {
	longest := 1.0 // A hundredth of a point must not fill the chart.
	for _, b := range bars {
		longest = max(longest, b.value)
	}
	for i, b := range bars {
		bars[i].Label = fmt.Sprintf(format, b.value)
		if b.value > 0 {
			bars[i].Percent = math.Round(1000*b.value/longest) / 10
		}
	}
	return chart{Title: title, Bars: bars}
}

// evenlySpaced places n values at 1/n, 2/n and so on.
func evenlySpaced(values []float64) []point {
	points := make([]point, len(values))
	for i, value := range values {
		points[i] = point{float64(i+1) / float64(len(values)), value}
	}
	return points
}

func diagonal() []point { return []point{{0, 0}, {1, 1}} }
