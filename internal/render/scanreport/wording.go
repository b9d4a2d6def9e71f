package scanreport

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/predict/scan"
)

// These keep a finding short enough to read at a glance. All three are judgements.
const (
	maxLeadingEvidence = 3
	// minorShare of the strongest weight is the least that earns evidence of another cause a place.
	minorShare = 0.2
	maxCalls   = 3
)

func percent(share float64) string {
	switch {
	case share > 0 && share < 0.0005:
		return "<0.1%"
	case share < 0.0995:
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func place(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }

// headline is the one sentence that sums a scan up.
func headline(d *scan.Document) string {
	s := d.Summary
	switch {
	case s.Found == 0 && s.Tests == 0 && s.Files == 0:
		return "No tests found: no file in " + languages.Layouts().Names() + " was analysed."
	case s.Found == 0 && s.Tests == 0:
		return "No tests found in " + plaintext.Count(s.Files, "source file") + "."
	case d.Changed != nil && d.Shard == nil && s.Tests == 0:
		return fmt.Sprintf("No test is affected by changes since %s (%s found).", d.Changed.Ref, plaintext.Count(s.Found, "test"))
	}
	text := plaintext.Number(s.Findings) + " of " + plaintext.Count(s.Tests, "test") + " at risk"
	if d.Changed != nil {
		text += ", among those affected by changes since " + d.Changed.Ref
	}
	if d.Shard != nil {
		text += fmt.Sprintf(", in shard %d/%d", d.Shard.Index, d.Shard.Count)
	}
	if excused := tally([]string{"in the baseline", "suppressed", "disabled"}, []int{s.Baselined, s.Suppressed, s.Disabled}); excused != "" {
		text += "; not counted: " + excused
	}
	return text + "." + findingsSentence(d)
}

func tally(labels []string, counts []int) string {
	var parts []string
	for i, n := range counts {
		if n > 0 {
			parts = append(parts, plaintext.Number(n)+" "+labels[i])
		}
	}
	return strings.Join(parts, ", ")
}

// method says which model scored the tests, and on how much code.
func method(d *scan.Document) []string {
	if len(d.Tests) == 0 {
		return nil
	}
	contexts, scored := map[features.Context]int{}, map[string]int{}
	for i := range d.Tests {
		contexts[d.Tests[i].Context]++
		scored[d.Tests[i].Model]++
	}
	lines := describeModels(d)
	if d.Fused != nil {
		lines = append(lines, fmt.Sprintf("Within its time budget it scored %s; %s scored the other %s.",
			plaintext.Count(scored[d.Model.Name], "test"), d.Fused.Fallback.Name, plaintext.Number(scored[d.Fused.Fallback.Name])))
	}
	context := "Context: " + plaintext.Count(d.Summary.Files, "file") + " read; " + tally(
		[]string{"scored across files", "scored from one file alone", "scored as a bare method"},
		[]int{contexts[features.ProjectContext], contexts[features.ClassContext], contexts[features.MethodContext]}) + "."
	if contexts[features.ProjectContext] == 0 {
		context += " --context FOLDER adds the code under test."
	}
	return append(lines, context)
}

// describeModels gives the scale of the calibrated risks, if there are any, and says which are not.
func describeModels(d *scan.Document) (lines []string) {
	if slices.ContainsFunc(d.Tests, func(t scan.Test) bool { return !t.Uncalibrated }) {
		lines = append(lines, describeModel(d.Model))
	}
	if note := uncalibratedNote(d); note != "" {
		lines = append(lines, note)
	}
	return lines
}

func uncalibratedNote(d *scan.Document) string {
	var names []string
	model := ""
	for i := range d.Tests {
		if t := &d.Tests[i]; t.Uncalibrated && !slices.Contains(names, t.Language) {
			names, model = append(names, t.Language), t.Model
		}
	}
	if names == nil {
		return ""
	}
	slices.Sort(names)
	for i, name := range names {
		names[i] = languages.Title(name)
	}
	return fmt.Sprintf("Model %s is not calibrated for %s: a risk there only ranks, and only a finding puts a test at risk.", model, strings.Join(names, ", "))
}

func describeModel(m scan.Model) string {
	name := m.Name
	if m.Encoder != "" {
		name += " with " + m.Encoder
	}
	return fmt.Sprintf("Model %s: at risk from %s; %s of its calibration tests were flaky.", name, percent(m.Threshold), percent(m.BaseRate))
}

// status says why a test does or does not need attention.
func status(t *scan.Test) string {
	switch {
	case t.Disabled:
		return "disabled"
	case t.Suppressed != "":
		return "suppressed"
	case t.Baselined:
		return "baselined"
	case t.AtRisk():
		return "at-risk"
	}
	return "low-risk"
}

func observation(t *scan.Test) string {
	o := t.Observed
	if o == nil {
		return ""
	}
	proof := ""
	if o.Proven {
		proof = "Proven flaky. "
	}
	if len(o.Causes) > 0 {
		proof = fmt.Sprintf("Proven flaky: %s. ", strings.Trim(fmt.Sprint(o.Causes), "[]"))
	}
	return proof + fmt.Sprintf("%s from the source alone; %s recorded, with %s, %s flaky",
		percent(o.StaticRisk), plaintext.Count(o.Runs, "run"), plaintext.Count(o.Failures, "failure"), plaintext.Number(o.Flakes))
}

// callPath leaves out the middle of a long path; explain has all of it.
func callPath(steps []scan.Step) string {
	calls := make([]string, len(steps))
	for i, step := range steps {
		calls[i] = fmt.Sprintf("%s (%s)", step.Call, place(path.Base(step.File), step.Line))
	}
	if len(calls) > maxCalls {
		calls = []string{calls[0], "…", calls[len(calls)-1]}
	}
	return strings.Join(calls, " → ")
}

// pollution names the tests that change some shared state, unless the message does.
func pollution(e scan.Evidence) string {
	if len(e.Polluters) == 0 || strings.Contains(e.Message, core.NameOf(e.Polluters[0])) {
		return ""
	}
	text := "changed by " + core.ShortID(e.Polluters[0])
	if !strings.Contains(e.Message, e.State) {
		text = e.State + " is " + text
	}
	if len(e.Polluters) > 1 {
		text += " and others"
	}
	return text
}

// someOf lists the first names of a total.
func someOf(names []string, total int) string {
	text := strings.Join(names, ", ")
	if more := total - len(names); more > 0 {
		text += " and " + plaintext.Number(more) + " more"
	}
	return text
}

// message describes a test on its own, for formats that show it beside the code.
func message(t *scan.Test) []string {
	verdict := "is at risk of flakiness"
	if t.Proven() {
		verdict = "is proven flaky"
	} else if !t.AtRisk() {
		verdict = "is below the model's threshold, but fails the gate"
		if t.Uncalibrated {
			verdict = "has no finding, but fails the gate"
		}
	}
	lines := []string{fmt.Sprintf("%s %s (%s, likely cause %s).", core.ShortID(t.ID), verdict, percent(t.Risk), t.Cause)}
	if t.Observed != nil {
		lines = append(lines, observation(t)+".")
	}
	for _, e := range leadingEvidence(t) {
		lines = append(lines, fmt.Sprintf("%s: %s.", place(path.Base(e.File), e.Line), strings.TrimSuffix(e.Message, ".")))
	}
	if t.Fix != "" {
		lines = append(lines, "Usual fix: "+t.Fix)
	}
	return lines
}

// checkable returns the evidence that people are shown.
func checkable(t *scan.Test) []scan.Evidence {
	return slices.DeleteFunc(slices.Clone(t.Evidence), func(e scan.Evidence) bool { return !t.Checkable(e) })
}

// leadingEvidence keeps the short formats short: at most three lines of source, each once.
// Hazards tell a reader what to change, so the vaguer evidence shows only in their absence.
// The strongest for the predicted cause comes first, since the fix speaks of it.
func leadingEvidence(t *scan.Test) (leading []scan.Evidence) {
	candidates := slices.DeleteFunc(slices.Clone(t.Evidence), func(e scan.Evidence) bool { return !slices.Contains(t.Hazards, e.Rule) })
	if len(candidates) == 0 {
		candidates = checkable(t)
	}
	ofCause := func(e scan.Evidence) bool {
		rule, _ := features.RuleByID(e.Rule)
		return rule.Cause == t.Cause
	}
	if i := slices.IndexFunc(candidates, ofCause); i >= 0 {
		leading = append(leading, candidates[i])
	}
	for i, e := range candidates {
		isMinor := i > 0 && !ofCause(e) && e.Weight < minorShare*candidates[0].Weight
		sameLine := func(other scan.Evidence) bool { return other.File == e.File && other.Line == e.Line }
		if len(leading) < maxLeadingEvidence && !isMinor && !slices.ContainsFunc(leading, sameLine) {
			leading = append(leading, e)
		}
	}
	return leading
}

// notices gathers what a reader must know beside the findings.
func notices(d *scan.Document) []scan.Warning {
	var all []scan.Warning
	for _, s := range d.Unusable() {
		all = append(all, scan.Warning{File: s.File, Message: "not analysed: " + s.Reason})
	}
	return append(append(all, d.Warnings...), staleNotices(d)...)
}

func staleNotices(d *scan.Document) (stale []scan.Warning) {
	for _, s := range d.Stale() {
		stale = append(stale, scan.Warning{File: s.File, Line: s.Line, Message: "stale suppression: it covers nothing at risk"})
	}
	return stale
}

func noticePlace(w scan.Warning) string {
	if w.Line == 0 {
		return w.File
	}
	return place(w.File, w.Line)
}
