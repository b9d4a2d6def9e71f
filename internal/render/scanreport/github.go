package scanreport

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"neuroflake/internal/base/plaintext"
)

// GitHub shows this many annotations of each level for a step, and drops the rest in silence.
const maxAnnotations = 10

// writeAnnotations writes GitHub workflow commands: findings as warnings, the rest as notices.
func (r *Report) writeAnnotations(w io.Writer) error {
	out := bufio.NewWriter(w)
	findings, others := r.Findings(), notices(r.Document)
	for _, t := range findings[:min(len(findings), maxAnnotations)] {
		title := fmt.Sprintf("Flaky test risk %s: %s", percent(t.Risk), t.Cause)
		fmt.Fprintf(out, "::warning file=%s,line=%d,title=%s::%s\n",
			escapeProperty(r.Locator.Locate(t.File)), t.Line, escapeProperty(title), escapeData(strings.Join(message(t), "\n")))
	}
	// The summary takes the last notice.
	shown := others[:min(len(others), maxAnnotations-1)]
	for _, n := range shown {
		fmt.Fprintf(out, "::notice file=%s,line=%d,title=neuroflake::%s\n", escapeProperty(r.Locator.Locate(n.File)), max(n.Line, 1), escapeData(n.Message))
	}
	summary := headline(r.Document)
	if hidden := tally([]string{"more at risk", "more warnings"}, []int{len(findings) - maxAnnotations, len(others) - len(shown)}); hidden != "" {
		summary += " Not annotated: " + hidden + "."
	}
	fmt.Fprintf(out, "::notice title=neuroflake::%s\n", escapeData(summary))
	return out.Flush()
}

var (
	dataEscapes     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer(":", "%3A", ",", "%2C")
)

func escapeData(text string) string     { return dataEscapes.Replace(plaintext.Lines(text)) }
func escapeProperty(text string) string { return propertyEscapes.Replace(escapeData(text)) }
