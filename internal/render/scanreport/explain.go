package scanreport

import (
	"fmt"
	"io"
	"math"
	"path"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/scan"
)

const (
	maxBodyLines = 120
	maxUses      = 12
	barWidth     = 30
	// Smaller contributions move a risk by less than a twentieth of itself.
	leastShownWeight = 0.05
)

// WriteExplanation prints all that is known about some tests.
func (v *View) WriteExplanation(w io.Writer, explanation *scan.Explanation) error {
	out := v.terminal(w)
	for i := range explanation.Tests {
		d := &explanation.Tests[i]
		writeOverview(out, d)
		v.writeBody(out, d)
		v.writeOwnFindings(out, d)
		v.writeContributions(out, d)
		writeFacts(out, d)
		writeUses(out, d)
		if d.Fix != "" && d.Findings == nil {
			out.prose(green.of("Fix: "), plain, d.Fix)
			out.line()
		}
	}
	for _, line := range describeModels(explanation.Document()) {
		out.line(dim.of("%s", line))
	}
	if explanation.Model.Encoder != "" {
		out.line(dim.of("The encoder's part in the risk has no source line, and is not listed."))
	}
	return out.Flush()
}

func writeOverview(out terminal, d *scan.Detail) {
	writeTitle(out, &d.Test)
	out.line(dim.of("%s%s", indent, place(d.File, d.Line)))
	traits := []string{status(&d.Test), string(d.Context) + " context"}
	if d.Suppressed != "" {
		traits[0] += " (" + d.Suppressed + ")"
	}
	if d.Framework != "" {
		traits = append(traits, d.Framework)
	}
	if d.Parameterized {
		traits = append(traits, "parameterised")
	}
	out.line(plain.of("%s%s", indent, strings.Join(traits, ", ")))
	if d.Observed != nil {
		out.line(plain.of("%s%s", indent, observation(&d.Test)))
	}
	out.line()
	out.line(bold.of("Classes"))
	for i, p := range d.Probabilities.Values() {
		bar := strings.Repeat("█", int(math.Round(barWidth*min(max(p, 0), 1))))
		out.line(plain.of("  %-22s %5s", features.Classes()[i], percent(p)), cyan.of("%s", strings.TrimRight(" "+bar, " ")))
	}
	out.line()
}

func (v *View) writeBody(out terminal, d *scan.Detail) {
	lines := v.lines(d.Body.File, d.Body.Line, min(d.Body.EndLine, d.Body.Line+maxBodyLines-1))
	if lines == nil {
		return
	}
	marked := map[int]bool{}
	evidence := leadingEvidence(&d.Test)
	for i := range d.Findings {
		evidence = append(evidence, evidenceOf(&d.Findings[i]), scan.Evidence{File: d.Findings[i].File, Line: d.Findings[i].Line})
	}
	for _, e := range evidence {
		marked[e.Line] = marked[e.Line] || e.File == d.Body.File
		for _, step := range e.Path {
			marked[step.Line] = marked[step.Line] || step.File == d.Body.File
		}
	}
	out.line(bold.of("Source"), dim.of("  %s", path.Base(d.Body.File)))
	for i, code := range dedent(lines) {
		mark, look := " ", plain
		if marked[d.Body.Line+i] {
			mark, look = "▶", yellow
		}
		out.line(look.of("%s", mark), dim.of("%5d │", d.Body.Line+i), look.of("%s", strings.TrimRight(" "+plaintext.Clip(code, maxSourceWidth), " ")))
	}
	if more := d.Body.EndLine - d.Body.Line + 1 - len(lines); more > 0 {
		out.line(dim.of("%s│ and %s more", indent, plaintext.Count(more, "line")))
	}
	out.line()
}

func (v *View) writeOwnFindings(out terminal, d *scan.Detail) {
	for i := range d.Findings {
		e := &d.Findings[i]
		excuse := ""
		if e.Suppressed != "" {
			excuse = ", suppressed (" + e.Suppressed + ")"
		}
		out.line(bold.of("Finding"), cyan.of("  %s", e.Rule), dim.of("  %s%s", place(e.File, e.Line), excuse))
		v.writeExposure(out, e)
		rule, _ := features.RuleFor(e.Rule, e.File)
		out.prose(green.of("%sFix: ", indent), plain, rule.Fix)
		out.line()
	}
}

// dedent expands tabs and removes the indentation that all lines share.
func dedent(lines []string) []string {
	expanded, shared := make([]string, len(lines)), math.MaxInt
	for i, line := range lines {
		expanded[i] = strings.ReplaceAll(line, "\t", "    ")
		if code := strings.TrimLeft(expanded[i], " "); code != "" {
			shared = min(shared, len(expanded[i])-len(code))
		}
	}
	for i, line := range expanded {
		expanded[i] = line[min(shared, len(line)):]
	}
	return expanded
}

func (v *View) writeContributions(out terminal, d *scan.Detail) {
	out.line(bold.of("What the model weighed"), dim.of("  log-odds added to the risk, and to %s", d.Cause))
	small := 0
	var statistics scan.Contribution
	for _, c := range d.Contributions {
		if !d.Checkable(c.Evidence) {
			statistics.Weight, statistics.CauseWeight = statistics.Weight+c.Weight, statistics.CauseWeight+c.CauseWeight
			continue
		}
		if math.Abs(c.Weight) < leastShownWeight && math.Abs(c.CauseWeight) < 10*leastShownWeight {
			small++
			continue
		}
		look := yellow
		if c.Weight < 0 {
			look = green
		}
		out.line(look.of("  %+5.2f", c.Weight), dim.of(" %+5.2f", c.CauseWeight), cyan.of("  %s", c.Rule), dim.of("  %s", place(path.Base(c.File), c.Line)))
		const gutter = "               "
		out.prose(plain.of(gutter), plain, c.Message)
		for _, step := range c.Path {
			out.line(dim.of("%svia %s at %s", gutter, step.Call, place(step.File, step.Line)))
		}
		if c.Line < d.Body.Line || c.Line > d.Body.EndLine || c.File != d.Body.File {
			for _, code := range v.lines(c.File, c.Line, c.Line) {
				out.line(dim.of("%s%d │ %s", gutter, c.Line, plaintext.Clip(strings.TrimSpace(code), maxSourceWidth)))
			}
		}
		for _, id := range c.Polluters {
			out.line(dim.of("%s%s is changed by %s", gutter, c.State, id))
		}
	}
	if statistics.Weight != 0 || statistics.CauseWeight != 0 {
		out.line(dim.of("  %+5.2f %+5.2f  statistics of its names and size, together", statistics.Weight, statistics.CauseWeight))
	}
	if small > 0 {
		out.line(dim.of("  and %s; --format json lists them", plaintext.Count(small, "small contribution")))
	}
	out.line()
}

func writeFacts(out terminal, d *scan.Detail) {
	for _, group := range []struct {
		kind    features.RuleKind
		heading string
	}{{features.Hazard, "Hazards"}, {features.Safeguard, "Safeguards"}} {
		listed := false
		for _, fact := range d.Facts {
			if fact.Kind != group.kind {
				continue
			}
			if !listed {
				out.line(bold.of("%s", group.heading))
			}
			listed = true
			where := fmt.Sprintf("%s, %s, strength %.2g", place(path.Base(fact.File), fact.Line), fact.Scope, fact.Strength)
			out.line(cyan.of("  %s", fact.Rule), dim.of("  %s", where))
			out.prose(plain.of("    "), plain, fact.Message)
		}
		if listed {
			out.line()
		}
	}
}

func writeUses(out terminal, d *scan.Detail) {
	if len(d.Uses) == 0 {
		return
	}
	var places []string
	for _, span := range d.Uses[:min(len(d.Uses), maxUses)] {
		places = append(places, place(path.Base(span.File), span.Line))
	}
	out.line(bold.of("Also runs"))
	out.prose(plain.of("  "), dim, someOf(places, len(d.Uses)))
	out.line()
}
