package pages

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// WriteText writes sections for a terminal.
func WriteText(w io.Writer, sections []Section) error {
	out := bufio.NewWriter(w)
	for i, s := range sections {
		s = s.withFiguresAsTable()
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

func writeTextTable(out io.Writer, t Table) {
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
