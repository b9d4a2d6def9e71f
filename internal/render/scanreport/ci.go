package scanreport

import (
	"fmt"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/ciformat"
)

func ruleID(cause features.Class) string { return "neuroflake/" + string(cause) }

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

// forCI returns the scan in the terms of SARIF, annotations and Code Quality.
func (r *Report) forCI() *ciformat.Report {
	report := &ciformat.Report{Headline: r.headline(), Properties: map[string]any{"model": r.Model, "summary": r.Summary}}
	for _, cause := range features.Causes() {
		problem, repair := describeCause(cause)
		report.Rules = append(report.Rules, ciformat.Rule{ID: ruleID(cause), Title: "Test at risk of flakiness: " + string(cause),
			Problem: problem, Help: repair + " This is a prediction: `neuroflake rerun` confirms or clears it."})
	}
	tests := r.listed()
	for i, fingerprint := range r.Locator.Fingerprints(tests) {
		report.Findings = append(report.Findings, r.ciFinding(tests[i], fingerprint))
	}
	for _, n := range notices(r.Document) {
		report.Notices = append(report.Notices, r.ciPlace(n.File, n.Line, 0, n.Message))
	}
	return report
}

func (r *Report) ciFinding(t *scan.Test, fingerprint string) ciformat.Finding {
	finding := ciformat.Finding{
		Place: r.ciPlace(t.File, t.Line, 0, strings.Join(message(t), "\n")),
		Rule:  ruleID(t.Cause), Title: fmt.Sprintf("Flaky test risk %s: %s", percent(t.Risk), t.Cause),
		Rank: 100 * t.Risk, Test: t.ID, Fingerprint: fingerprint,
		Properties: map[string]any{"risk": t.Risk, "model": t.Model, "context": t.Context},
	}
	for _, e := range t.Evidence {
		finding.Related = append(finding.Related, r.ciPlace(e.File, e.Line, e.EndLine, e.Message))
		var flow []ciformat.Place
		for _, step := range e.Path {
			flow = append(flow, r.ciPlace(step.File, step.Line, 0, step.Call))
		}
		if flow != nil {
			finding.Flows = append(finding.Flows, append(flow, r.ciPlace(e.File, e.Line, 0, e.Message)))
		}
	}
	return finding
}

func (r *Report) ciPlace(file string, line, endLine int, message string) ciformat.Place {
	return ciformat.Place{File: r.Locator.Locate(file), Line: line, EndLine: endLine, Message: message}
}
