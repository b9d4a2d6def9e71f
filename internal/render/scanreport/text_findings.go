package scanreport

import (
	"slices"
	"strconv"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/predict/scan"
)

// maxNamedLines is a judgement of what fits in one row.
const maxNamedLines = 8

// findingEntry is a finding in the text format, with the lines of the less risky ones that it stands for.
type findingEntry struct {
	*scan.Finding
	similar []int
}

// findingEntries folds the findings that a rule has in one file, so that ten sleeps in one class do not fill the short view.
func (r *Report) findingEntries() (entries []findingEntry) {
	first := map[[3]string]int{}
	for _, f := range r.findings() {
		key := [3]string{f.Rule, f.File, r.tagsOf(f)}
		if at, seen := first[key]; seen && r.Top == ShortView && !r.isNew(f) {
			entries[at].similar = append(entries[at].similar, f.Line)
		} else if r.shows(f, len(entries), shortEntries) {
			first[key], entries = len(entries), append(entries, findingEntry{Finding: f})
		}
	}
	return entries
}

func (r *Report) writeFindings(out terminal, entries []findingEntry) {
	more := len(r.Findings)
	for _, e := range entries {
		f := e.Finding
		more -= 1 + len(e.similar)
		out.line(red.of("%5s", percent(f.Risk)), bold.of("  %s", f.Rule), cyan.of("  %s", f.Cause))
		out.line(plain.of("%s%s", indent, place(f.File, f.Line)), yellow.of("%s", r.tagsOf(f)))
		r.writeExposure(out, f.Exposed[0].Exposure)
		out.prose(green.of("%sFix: ", indent), plain, f.Fix)
		r.writeExposedTests(out, f)
		if e.similar != nil {
			var lines []string
			for _, line := range slices.Sorted(slices.Values(e.similar))[:min(len(e.similar), maxNamedLines)] {
				lines = append(lines, strconv.Itoa(line))
			}
			out.prose(dim.of("%sLines alike in this file: ", indent), dim, someOf(lines, len(e.similar)))
		}
		out.line()
	}
	if more > 0 {
		out.prose(plain.of(""), plain, "And "+plaintext.Count(more, "more finding")+"; --top 0 shows all. In all: "+tallyRules(r.Findings)+".")
		out.line()
	}
}

// writeExposure shows the line to change, and under it the line where the hazard shows, if that is another.
func (v *View) writeExposure(out terminal, e *scan.Exposure) {
	if e.At != e.Root() {
		v.writeSourceLine(out, scan.Evidence{File: e.File, Line: e.Line}, e.File)
	}
	v.writeSourceLine(out, evidenceOf(e), e.File)
	writeReasons(out, evidenceOf(e))
}

func (r *Report) writeExposedTests(out terminal, f *scan.Finding) {
	label := plain.of("%sAt risk: ", indent)
	if r.Top != AllFindings {
		out.prose(label, plain, namedTests(f))
	} else {
		for _, exposed := range f.Exposed {
			out.line(label, plain.of("%s", exposed.Test.ID), dim.of("  %s", percent(exposed.Test.Risk)))
			label = plain.of("%*s", len(label.text), "")
		}
	}
	if t := f.Exposed[0].Test; t.Observed != nil {
		out.prose(dim.of("%s", indent), dim, core.ShortID(t.ID)+": "+observation(t))
	}
}
