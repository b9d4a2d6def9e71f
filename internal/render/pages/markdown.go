package pages

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// WriteMarkdown writes sections, the first under the main heading.
func WriteMarkdown(w io.Writer, sections []Section) error {
	out := bufio.NewWriter(w)
	heading := "#"
	for _, s := range sections {
		s = s.withFiguresAsTable()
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
