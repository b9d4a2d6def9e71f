// Package evalreport writes an evaluation as text, Markdown or one self-contained HTML page.
package evalreport

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"neuroflake/eval"
	"neuroflake/internal/base/plaintext"
)

// section is a part of a report, in terms that every format can show. Only HTML shows charts.
type section struct {
	Title      string
	Paragraphs []string
	Items      []string
	Tables     []table
	Charts     []chart
	// ItemsRepeatCharts marks items that stand in for the charts where those cannot be shown.
	ItemsRepeatCharts bool
}

// table aligns its first Labels columns to the left, and the rest to the right.
type table struct {
	Caption string
	Labels  int
	Header  []string
	Rows    [][]string
	// Shades holds, for a heat map, a value from 0 to 1 for each cell after the labels.
	Shades [][]float64
}

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// composer turns a report into sections. quote makes users' text inert in the format at hand.
type composer struct {
	*eval.Report
	quote func(string) string
}

// Text writes a report for a terminal. The summary comes last, where it stays on the screen.
func Text(w io.Writer, report *eval.Report) error {
	sections := composer{report, plaintext.Line}.sections()
	return writeText(w, append(sections[1:], sections[0]))
}

// CheckText writes the description of a set and its leak check for a terminal.
func CheckText(w io.Writer, set eval.SetSummary, leaks *eval.LeakCheck) error {
	c := composer{&eval.Report{Data: set, Leaks: leaks}, plaintext.Line}
	return writeText(w, nonEmpty(c.dataSection(), c.leakSection(), c.problemSection()))
}

func writeText(w io.Writer, sections []section) error {
	out := bufio.NewWriter(w)
	for i, s := range sections {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "%s\n%s\n", s.Title, strings.Repeat("─", utf8.RuneCountInString(s.Title)))
		for _, paragraph := range s.Paragraphs {
			fmt.Fprintln(out, wrap(paragraph, ""))
		}
		for j, t := range s.Tables {
			if j+len(s.Paragraphs) > 0 {
				fmt.Fprintln(out)
			}
			writeTextTable(out, t)
		}
		if len(s.Items) > 0 && len(s.Tables) > 0 {
			fmt.Fprintln(out)
		}
		for _, item := range s.Items {
			fmt.Fprintln(out, "- "+wrap(item, "  "))
		}
	}
	return out.Flush()
}

func wrap(text, indent string) string {
	const width = 100
	var out strings.Builder
	column := 0
	for i, word := range strings.Fields(text) {
		column += 1 + len(word)
		if i > 0 && column > width {
			out.WriteString("\n" + indent)
			column = len(word)
		} else if i > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}

func writeTextTable(out io.Writer, t table) {
	if t.Caption != "" {
		fmt.Fprintln(out, t.Caption)
	}
	rows := append([][]string{t.Header}, t.Rows...)
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			if i < t.Labels {
				line += fmt.Sprintf("  %-*s", widths[i], cell)
			} else {
				line += fmt.Sprintf("  %*s", widths[i], cell)
			}
		}
		fmt.Fprintln(out, strings.TrimRight(line, " "))
	}
}

// Markdown writes a report for a pull request or a wiki.
func Markdown(w io.Writer, report *eval.Report) error {
	out := bufio.NewWriter(w)
	heading := "#"
	for _, s := range (composer{report, plaintext.Markdown}).sections() {
		fmt.Fprintf(out, "%s %s\n\n", heading, s.Title)
		heading = "##"
		for _, paragraph := range s.Paragraphs {
			fmt.Fprintf(out, "%s\n\n", paragraph)
		}
		for _, t := range s.Tables {
			if t.Caption != "" {
				fmt.Fprintf(out, "%s\n\n", t.Caption)
			}
			fmt.Fprintf(out, "| %s |\n|%s%s\n", strings.Join(t.Header, " | "), strings.Repeat("---|", t.Labels), strings.Repeat("--:|", len(t.Header)-t.Labels))
			for _, row := range t.Rows {
				fmt.Fprintf(out, "| %s |\n", strings.Join(row, " | "))
			}
			fmt.Fprintln(out)
		}
		if len(s.Items) > 0 {
			fmt.Fprintf(out, "- %s\n\n", strings.Join(s.Items, "\n- "))
		}
	}
	return out.Flush()
}
