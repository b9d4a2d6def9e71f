package scanreport

import (
	"io"
	"path"
	"slices"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/predict/scan"
)

// The limits are a judgement of what fits on one screen.
const (
	maxListedNotices = 5
	maxNamedSimilar  = 2
	indent           = "       "
	gutter           = indent + "     "
)

func (r *Report) writeText(w io.Writer) error {
	out := r.terminal(w)
	findings := r.findingEntries()
	r.writeFindings(out, findings)
	entries := r.entries(len(findings))
	r.writeEntries(out, entries)
	r.writeNotices(out)
	out.line(bold.of("%s", r.headline()))
	for _, line := range method(r.Document) {
		out.line(dim.of("%s", line))
	}
	if findings != nil {
		entries = []entry{{Test: findings[0].Exposed[0].Test}}
	}
	if r.Hint != nil && entries != nil {
		out.line(dim.of("A risk is a prediction, not a verdict. More: %s", r.Hint(entries[0].Test)))
	}
	return out.Flush()
}

func (r *Report) writeEntries(out terminal, entries []entry) {
	failing, atRisk := r.otherTests()
	hidden, explained, heading := len(failing)+len(atRisk), map[string]bool{}, ""
	for i, e := range entries {
		if (e.AtRisk() || r.failsGate(e.Test)) && !r.isAccountedFor(e.Test) {
			hidden -= 1 + len(e.similar)
		}
		if next := r.headingOf(e); next != heading {
			heading = next
			out.line(dim.of("%s", heading))
		}
		if r.isDetailed(e) {
			r.writeEntry(out, e, explained)
			continue
		}
		if exposures := e.Exposures(); exposures != nil {
			root := place(path.Base(exposures[0].File), exposures[0].Line)
			out.line(red.of("%5s", percent(e.Risk)), plain.of("  %s", e.ID), cyan.of("  %s", e.Cause), dim.of("  %s at %s", exposures[0].Rule, root))
		} else {
			out.line(dim.of("%5s  %s  %s", percent(e.Risk), e.ID, e.Cause))
		}
		if i == len(entries)-1 || r.isDetailed(entries[i+1]) || r.headingOf(entries[i+1]) != heading {
			out.line()
		}
	}
	if hidden > 0 {
		out.line(plain.of("And %s; --top 0 shows all.", plaintext.Count(hidden, "more test")))
		out.line()
	}
}

func (r *Report) headingOf(e entry) string {
	switch {
	case !e.AtRisk() && slices.ContainsFunc(r.Tests, func(t scan.Test) bool { return t.Uncalibrated }):
		return "Ranked, and not called at risk:"
	case !e.AtRisk():
		return "Below the threshold:"
	case r.Top > ShortView:
		return "The riskiest tests:"
	case r.ListsFindings():
		return "At risk by their ranking, with no line known to fix:"
	}
	return "At risk:"
}

// isDetailed leaves one line for a test that a finding explains, or in which the short view has nothing to point at.
func (r *Report) isDetailed(e entry) bool {
	if r.isAccountedFor(e.Test) {
		return false
	}
	return e.AtRisk() || r.failsGate(e.Test) || len(e.Hazards) > 0 || r.Top != ShortView
}

// writeEntry gives the reasons for a line only once in the short view, since tests share fixtures. explained holds the lines so far.
func (r *Report) writeEntry(out terminal, t entry, explained map[string]bool) {
	writeTitle(out, t.Test)
	tags := ""
	if t.Change != "" {
		tags += ", " + string(t.Change)
	}
	if r.failsGate(t.Test) {
		tags += ", fails the gate"
	}
	if r.Fused != nil {
		tags += ", scored by " + t.Model
	}
	out.line(dim.of("%s%s%s", indent, place(t.File, t.Line), tags))
	if t.Observed != nil {
		out.line(plain.of("%s%s", indent, observation(t.Test)))
	}
	for _, e := range leadingEvidence(t.Test) {
		r.writeSourceLine(out, e, t.File)
		if key := place(e.File, e.Line) + e.Message; explained[key] && r.Top == ShortView {
			out.line(dim.of("%s╰ as above", gutter))
		} else {
			explained[key] = true
			writeReasons(out, e)
		}
	}
	// Advice without a line to apply it to is of no use.
	if t.Fix != "" && leadingEvidence(t.Test) != nil {
		out.prose(green.of("%sFix: ", indent), plain, t.Fix)
	}
	if len(t.similar) > 0 {
		var names []string
		for _, other := range t.similar[:min(len(t.similar), maxNamedSimilar)] {
			name := core.ShortID(other.ID)
			if other.File == t.File {
				name = core.NameOf(other.ID)
			}
			names = append(names, name)
		}
		out.prose(dim.of("%sAlike: ", indent), dim, someOf(names, len(t.similar)))
	}
	out.line()
}

func writeTitle(out terminal, t *scan.Test) {
	look, short, cause := dim, core.ShortID(t.ID), string(t.Cause)
	if t.Proven() {
		cause += ", proven"
	}
	if t.AtRisk() {
		look = red
	}
	out.line(look.of("%5s", percent(t.Risk)), plain.of("  %s", strings.TrimSuffix(t.ID, short)), bold.of("%s", short), cyan.of("  %s", cause))
}

func (v *View) writeSourceLine(out terminal, e scan.Evidence, testFile string) {
	pieces := []styled{dim.of("%s%4d │ ", indent, e.Line)}
	for _, code := range v.lines(e.File, e.Line, e.Line) {
		pieces = append(pieces, plain.of("%s", plaintext.Clip(strings.TrimSpace(code), maxSourceWidth)))
	}
	if e.File != testFile {
		pieces = append(pieces, dim.of("  [%s]", path.Base(e.File)))
	}
	out.line(pieces...)
}

func writeReasons(out terminal, e scan.Evidence) {
	out.prose(dim.of("%s╰ ", gutter), yellow, e.Message)
	if len(e.Path) > 0 {
		out.prose(dim.of("%s  via ", gutter), dim, callPath(e.Path))
	}
	if text := pollution(e); text != "" {
		out.prose(plain.of("%s  ", gutter), dim, text)
	}
}

// writeNotices shows a few files for each reason. The JSON format, and --top 0, list all.
func (r *Report) writeNotices(out terminal) {
	var order []string
	places := map[string][]string{}
	add := func(heading, place string) {
		if places[heading] == nil {
			order = append(order, heading)
		}
		places[heading] = append(places[heading], place)
	}
	for _, n := range notices(r.Document) {
		add(n.Message, noticePlace(n))
	}
	problems := len(order)
	for _, s := range r.Skipped {
		if s.Excluded {
			add("left out: "+s.Reason, s.File)
		}
	}
	for i, heading := range order {
		look, limit := yellow, maxListedNotices
		if i >= problems {
			look, limit = dim, 2
		}
		if all := places[heading]; r.Top == AllFindings || len(all) <= limit+1 {
			limit = len(all)
		}
		out.line(look.of("%s%s", strings.ToUpper(heading[:min(1, len(heading))]), heading[min(1, len(heading)):]))
		for _, place := range places[heading][:limit] {
			out.line(dim.of("  %s", place))
		}
		if more := len(places[heading]) - limit; more > 0 {
			out.line(dim.of("  and %s more; --top 0 lists them", plaintext.Number(more)))
		}
	}
	if order != nil {
		out.line()
	}
}
