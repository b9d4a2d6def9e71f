package scanreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/ciformat"
)

// maxRelatedTests keeps a finding of thousands of tests from filling the upload. The JSON has them all.
const maxRelatedTests = 20

func ruleID(name string) string { return "neuroflake/" + name }

// describeCause returns what goes wrong, and the usual repair.
func describeCause(cause features.Class) (problem, repair string) {
	switch cause {
	case features.AsyncWait:
		return "The test may check a result before the work that makes it has finished.", "Wait for the condition itself, by polling, a latch or a future, and not for a fixed time."
	case features.Concurrency:
		return "The test's result may depend on how threads interleave.", "Join every thread before asserting, and guard the state that they share."
	case features.Time:
		return "The test's result may depend on the clock, the time zone or the machine's speed.", "Inject a fixed clock and zone, and do not assert on elapsed time."
	case features.UnorderedCollections:
		return "The test may rely on an order that a hash table or reflection does not promise.", "Compare without regard to order, or use an ordered collection."
	}
	return "The test may share state with other tests, so that their order matters.", "Set up the state that the test needs, and restore what it changes."
}

const howToConfirm = " This is a prediction: `neuroflake rerun` confirms or clears it."

// forCI returns the scan in the terms of SARIF, annotations and Code Quality: one result for each finding. A test that is
// only ranked has nothing to mend at any line, so it gets one only if it fails the gate or is proven flaky.
func (r *Report) forCI() *ciformat.Report {
	report := &ciformat.Report{Headline: r.headline(), Properties: map[string]any{"model": r.Model, "summary": r.Summary}}
	if note := uncalibratedNote(r.Document); note != "" {
		report.Properties["uncalibrated"] = note
	}
	for _, cause := range features.Causes() {
		problem, repair := describeCause(cause)
		report.Rules = append(report.Rules, ciformat.Rule{ID: ruleID(string(cause)), Title: "Test at risk of flakiness: " + string(cause),
			Problem: problem, Help: repair + howToConfirm})
	}
	findings := r.findings()
	var ofFindings, ofTests []ciformat.Finding
	for i, fingerprint := range r.Locator.FindingFingerprints(findings) {
		result := r.ciFinding(findings[i], fingerprint)
		ofFindings = append(ofFindings, result)
		if !slices.ContainsFunc(report.Rules, func(rule ciformat.Rule) bool { return rule.ID == result.Rule }) {
			report.Rules = append(report.Rules, ciRule(findings[i]))
		}
	}
	failing, atRisk := r.otherTests()
	tests := slices.Concat(failing, slices.DeleteFunc(atRisk, func(t *scan.Test) bool { return r.ListsFindings() && !t.Proven() }))
	for i, fingerprint := range r.Locator.Fingerprints(tests) {
		ofTests = append(ofTests, r.ciTest(tests[i], fingerprint))
	}
	// What fails the gate comes first.
	urgent := 0
	for urgent < len(findings) && r.blames(findings[urgent]) {
		urgent++
	}
	report.Findings = slices.Concat(ofFindings[:urgent], ofTests[:len(failing)], ofFindings[urgent:], ofTests[len(failing):])
	for _, n := range notices(r.Document) {
		report.Notices = append(report.Notices, r.ciPlace(n.File, n.Line, 0, n.Message))
	}
	return report
}

// ciRule falls back on the cause for a saved scan's rule that this release does not know.
func ciRule(f *scan.Finding) ciformat.Rule {
	rule, _ := features.RuleFor(f.Rule, f.File)
	problem, repair := describeCause(f.Cause)
	return ciformat.Rule{ID: ruleID(f.Rule), Title: "Cause of flaky tests: " + f.Rule, Problem: cmp.Or(rule.Summary, problem), Help: cmp.Or(f.Fix, repair) + howToConfirm}
}

func (r *Report) ciFinding(f *scan.Finding, fingerprint string) ciformat.Finding {
	result := ciformat.Finding{
		Place: r.ciPlace(f.File, f.Line, 0, strings.Join(findingMessage(f), "\n")),
		Rule:  ruleID(f.Rule), Title: fmt.Sprintf("%s puts %s at risk of flakiness", f.Rule, plaintext.Count(len(f.Tests), "test")),
		Rank: 100 * f.Risk, Fingerprint: fingerprint,
		Properties: map[string]any{"risk": f.Risk, "cause": f.Cause, "tests": f.Tests[:min(len(f.Tests), maxRelatedTests)], "test_count": len(f.Tests)},
	}
	if lead := f.Exposed[0].Exposure; lead.At != lead.Root() || lead.Path != nil {
		r.addEvidence(&result, evidenceOf(lead))
	}
	for _, exposed := range f.Exposed[:min(len(f.Exposed), maxRelatedTests)] {
		t := exposed.Test
		result.Related = append(result.Related, r.ciPlace(t.File, t.Line, 0, fmt.Sprintf("%s is at risk (%s)", core.ShortID(t.ID), percent(t.Risk))))
	}
	return result
}

func (r *Report) ciTest(t *scan.Test, fingerprint string) ciformat.Finding {
	finding := ciformat.Finding{
		Place: r.ciPlace(t.File, t.Line, 0, strings.Join(message(t), "\n")),
		Rule:  ruleID(string(t.Cause)), Title: fmt.Sprintf("Flaky test risk %s: %s", percent(t.Risk), t.Cause),
		Rank: 100 * t.Risk, Test: t.ID, Fingerprint: fingerprint,
		Properties: map[string]any{"risk": t.Risk, "model": t.Model, "context": t.Context},
	}
	for _, e := range checkable(t) {
		r.addEvidence(&finding, e)
	}
	return finding
}

func (r *Report) addEvidence(result *ciformat.Finding, e scan.Evidence) {
	result.Related = append(result.Related, r.ciPlace(e.File, e.Line, e.EndLine, e.Message))
	var flow []ciformat.Place
	for _, step := range e.Path {
		flow = append(flow, r.ciPlace(step.File, step.Line, 0, step.Call))
	}
	if flow != nil {
		result.Flows = append(result.Flows, append(flow, r.ciPlace(e.File, e.Line, 0, e.Message)))
	}
}

func (r *Report) ciPlace(file string, line, endLine int, message string) ciformat.Place {
	return ciformat.Place{File: r.Locator.Locate(file), Line: line, EndLine: endLine, Message: message}
}
