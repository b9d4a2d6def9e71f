package ciformat

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"neuroflake/internal/base/plaintext"
)

// GitHub shows this many annotations of each level for a step, and drops the rest in silence.
const maxAnnotations = 10

// WriteAnnotations writes GitHub workflow commands, and ends with the headline and a count of what did not fit.
func (r *Report) WriteAnnotations(w io.Writer) error {
	out := bufio.NewWriter(w)
	shown, hidden := map[string]int{}, 0
	for _, f := range r.Findings {
		if shown[f.level()] == maxAnnotations {
			hidden++
			continue
		}
		shown[f.level()]++
		annotate(out, f.level(), f.Title, f.Place)
	}
	// The headline takes the last notice.
	notices := r.Notices[:min(len(r.Notices), maxAnnotations-1)]
	for _, notice := range notices {
		annotate(out, "notice", "neuroflake", notice)
	}
	headline := r.Headline
	if rest := leftOut(hidden, "more findings", len(r.Notices)-len(notices), "more warnings"); rest != "" {
		headline += " Not annotated: " + rest + "."
	}
	annotate(out, "notice", "neuroflake", Place{Message: headline})
	return out.Flush()
}

func annotate(out io.Writer, level, title string, at Place) {
	where := ""
	if at.File != "" {
		where = fmt.Sprintf("file=%s,line=%d,", escapeProperty(at.File), max(at.Line, 1))
	}
	fmt.Fprintf(out, "::%s %stitle=%s::%s\n", level, where, escapeProperty(title), escapeData(at.Message))
}

var (
	dataEscapes     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer(":", "%3A", ",", "%2C")
)

func escapeData(text string) string     { return dataEscapes.Replace(plaintext.Lines(text)) }
func escapeProperty(text string) string { return propertyEscapes.Replace(escapeData(text)) }
