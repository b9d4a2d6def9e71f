package scanreport

import (
	"io"
	"path"
	"strings"

	"neuroflake/internal/scan"
)

const (
	// leastListed is how many tests a report ranks even when fewer are at risk.
	leastListed      = 3
	maxListedNotices = 5
	indent           = "       "
)

func (r *Report) writeText(w io.Writer) error {
	out := r.terminal(w)
	listed := r.listed()
	for i, t := range listed {
		if !t.AtRisk() && (i == 0 || listed[i-1].AtRisk()) {
			out.line(dim.of("Below the threshold:"))
		}
		if t.AtRisk() || r.Fill {
			r.writeTest(out, t)
			continue
		}
		out.line(dim.of("%5s  %s", percent(t.Risk), t.ID))
		if i == len(listed)-1 {
			out.line()
		}
	}
	r.writeNotices(out)
	out.line(bold.of("%s", headline(r.Document)), plain.of("%s", r.shownPart()))
	for _, line := range method(r.Document) {
		out.line(dim.of("%s", line))
	}
	if r.Hint != nil && r.Summary.Findings > 0 {
		out.line(dim.of("A risk is a prediction, not a verdict. More: %s", r.Hint(listed[0])))
	}
	return out.Flush()
}

func (r *Report) listed() []*scan.Test {
	var listed []*scan.Test
	for i := range r.Tests {
		t := &r.Tests[i]
		if r.Top > 0 && len(listed) == r.Top {
			break
		}
		if !t.Excused() && (t.AtRisk() || r.Fill || len(listed) < leastListed) {
			listed = append(listed, t)
		}
	}
	return listed
}

func (r *Report) shownPart() string {
	if r.Top == 0 || r.Summary.Findings <= r.Top {
		return ""
	}
	return " The first " + number(r.Top) + " are shown; --top 0 shows all."
}

func (r *Report) writeTest(out terminal, t *scan.Test) {
	writeTitle(out, t)
	tags := ""
	if t.Change != "" {
		tags += ", " + string(t.Change)
	}
	if r.Fused != nil {
		tags += ", scored by " + t.Model
	}
	out.line(dim.of("%s%s%s", indent, place(t.File, t.Line), tags))
	if t.Observed != nil {
		out.line(plain.of("%s%s", indent, observation(t)))
	}
	evidence := leadingEvidence(t)
	for i, e := range evidence {
		if i == 0 || e.File != evidence[i-1].File || e.Line != evidence[i-1].Line {
			r.writeSourceLine(out, e, t.File)
		}
		writeReasons(out, e)
	}
	if t.Fix != "" {
		out.prose(green.of("%sFix: ", indent), plain, t.Fix)
	}
	out.line()
}

func writeTitle(out terminal, t *scan.Test) {
	look, short := dim, shortID(t.ID)
	if t.AtRisk() {
		look = red
	}
	out.line(look.of("%5s", percent(t.Risk)), plain.of("  %s", strings.TrimSuffix(t.ID, short)), bold.of("%s", short), cyan.of("  %s", t.Cause))
}

func (v *View) writeSourceLine(out terminal, e scan.Evidence, testFile string) {
	pieces := []styled{dim.of("%s%4d │ ", indent, e.Line)}
	for _, code := range v.lines(e.File, e.Line, e.Line) {
		pieces = append(pieces, plain.of("%s", clip(strings.TrimSpace(code), maxSourceWidth)))
	}
	if e.File != testFile {
		pieces = append(pieces, dim.of("  [%s]", path.Base(e.File)))
	}
	out.line(pieces...)
}

func writeReasons(out terminal, e scan.Evidence) {
	const gutter = indent + "     "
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
		if all := places[heading]; r.Top == 0 || len(all) <= limit+1 {
			limit = len(all)
		}
		out.line(look.of("%s%s", strings.ToUpper(heading[:min(1, len(heading))]), heading[min(1, len(heading)):]))
		for _, place := range places[heading][:limit] {
			out.line(dim.of("  %s", place))
		}
		if more := len(places[heading]) - limit; more > 0 {
			out.line(dim.of("  and %s more; --top 0 lists them", number(more)))
		}
	}
	if order != nil {
		out.line()
	}
}
