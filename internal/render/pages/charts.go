package pages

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
	Secondary = "secondary"
	Reference = "reference"
)

// Chart holds lines on axes from 0 to 1, or horizontal bars, for which any lines are just the legend.
type Chart struct {
	Title, XLabel, YLabel string
	Lines                 []Line
	Ticks                 []tick
	Bars                  []Bar
}

// Point is a place on a chart's axes.
type Point struct{ X, Y float64 }

// Line is a curve. Marked puts a dot on each point.
type Line struct {
	Name, Style string
	Marked      bool
	Points      []Point
}

type tick struct {
	Label string
	Point
}

// Bar is a named value. BarChart fills its Label and Percent.
type Bar struct {
	Name, Style, Label string
	Percent            float64
	Value              float64
}

func onPlot(p Point) Point {
	round := func(value float64) float64 { return math.Round(10*value) / 10 }
	return Point{round(plotLeft + p.X*plotWidth), round(plotTop + (1-p.Y)*plotHeight)}
}

// Marks returns the line's points on the plot.
func (l Line) Marks() []Point {
	var marks []Point
	for _, p := range l.Points {
		marks = append(marks, onPlot(p))
	}
	return marks
}

// Path returns the line as the points of an SVG polyline.
func (l Line) Path() string {
	var path strings.Builder
	for _, p := range l.Marks() {
		fmt.Fprintf(&path, "%g,%g ", p.X, p.Y)
	}
	return path.String()
}

// LineChart draws lines on axes from 0 to 1.
func LineChart(title, xLabel, yLabel string, lines ...Line) Chart {
	c := Chart{Title: title, XLabel: xLabel, YLabel: yLabel, Lines: lines}
	for _, value := range []float64{0, 0.2, 0.4, 0.6, 0.8, 1} {
		c.Ticks = append(c.Ticks, tick{fmt.Sprintf("%.1f", value), onPlot(Point{value, value})})
	}
	return c
}

// BarChart scales the bars to the longest. A negative value has a label and no bar.
func BarChart(title, format string, bars []Bar) Chart {
	longest := 1.0 // A hundredth of a point must not fill the chart.
	for _, b := range bars {
		longest = max(longest, b.Value)
	}
	for i, b := range bars {
		bars[i].Label = fmt.Sprintf(format, b.Value)
		if b.Value > 0 {
			bars[i].Percent = math.Round(1000*b.Value/longest) / 10
		}
	}
	return Chart{Title: title, Bars: bars}
}
