package scanreport

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/predict/scan"
)

// maxNamedTests is a judgement of how many examples make a finding clear.
const maxNamedTests = 3

func evidenceOf(e *scan.Exposure) scan.Evidence {
	return scan.Evidence{Rule: e.Rule, File: e.At.File, Line: e.At.Line, EndLine: e.At.Line, Message: e.Message, Path: e.Path, State: e.State, Polluters: e.Polluters}
}

func namedTests(f *scan.Finding) string {
	var names []string
	for _, id := range f.Tests[:min(len(f.Tests), maxNamedTests)] {
		names = append(names, core.ShortID(id))
	}
	return someOf(names, len(f.Tests))
}

// tagsOf returns what follows a finding's place.
func (r *Report) tagsOf(f *scan.Finding) (tags string) {
	if f.New {
		tags += ", new"
	}
	if r.blames(f) {
		tags += ", fails the gate"
	}
	return tags
}

// findingMessage describes a finding on its own, for formats that show it beside the code.
func findingMessage(f *scan.Finding) []string {
	lead := f.Exposed[0]
	lines := []string{strings.TrimSuffix(f.Message, ".") + "."}
	if text := pollution(evidenceOf(lead.Exposure)); text != "" {
		lines[0] += " (" + text + ")"
	}
	lines = append(lines, fmt.Sprintf("Puts %s at risk: %s.", plaintext.Count(len(f.Tests), "test"), namedTests(f)))
	if lead.Test.Observed != nil {
		lines = append(lines, core.ShortID(lead.Test.ID)+": "+observation(lead.Test)+".")
	}
	return append(lines, "Fix: "+f.Fix)
}

// findingsSentence follows the sentence that counts the tests at risk.
func findingsSentence(d *scan.Document) string {
	if !d.ListsFindings() || d.Summary.Findings == 0 {
		return ""
	}
	if len(d.Findings) == 0 {
		return " No finding points to a line to fix."
	}
	exposed, added := 0, 0
	for i := range d.Tests {
		if d.Tests[i].Exposures() != nil {
			exposed++
		}
	}
	for i := range d.Findings {
		if d.Findings[i].New {
			added++
		}
	}
	text := " " + plaintext.Count(len(d.Findings), "finding") + " to fix, in " + plaintext.Count(exposed, "test")
	if d.Changed != nil {
		text += "; the change adds " + plaintext.Number(added)
	}
	return text + "."
}

// tallyRules counts the findings of each rule, the commonest first.
func tallyRules(findings []scan.Finding) string {
	counts := map[string]int{}
	for i := range findings {
		counts[findings[i].Rule]++
	}
	rules := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, rule := range rules {
		rules[i] = plaintext.Number(counts[rule]) + " " + rule
	}
	return strings.Join(rules, ", ")
}
