package fixreport

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/execute/fix"
	"neuroflake/internal/render/huntreport"
)

//go:embed page.html
var page string

// diffLine is a line of a diff, with its class in the page.
type diffLine struct{ Class, Text string }

func diffLines(diff string) (lines []diffLine) {
	inHeader := false
	for line := range strings.Lines(strings.ToValidUTF8(diff, "\ufffd")) {
		inHeader = strings.HasPrefix(line, "diff ") || inHeader && line[0] != '@'
		class := map[byte]string{'+': "added", '-': "removed", '@': "header"}[line[0]]
		if inHeader {
			class = "header"
		}
		lines = append(lines, diffLine{class, strings.TrimRight(line, "\r\n")})
	}
	return lines
}

func writeHTML(w io.Writer, r *fix.Report) error {
	parsed, err := template.New("page").Funcs(template.FuncMap{"style": huntreport.Style, "headline": headline, "notes": notes, "diff": diffLines,
		"leftovers": leftovers, "count": plaintext.Count, "number": func(index int) int { return index + 1 }}).Parse(page)
	if err != nil {
		return err
	}
	return parsed.Execute(w, r)
}
