package scanreport

import (
	"encoding/json"
	"io"
	"strings"

	"neuroflake/internal/predict/scan"
)

// object is a JSON object of a format that we only write.
type object = map[string]any

// writeCodeQuality writes GitLab's Code Quality report.
func (r *Report) writeCodeQuality(w io.Writer) error {
	issues, tests := []object{}, r.Findings()
	descriptions := make([]string, len(tests))
	for i, t := range tests {
		descriptions[i] = strings.Join(message(t), " ")
	}
	findings := len(tests)
	for _, n := range notices(r.Document) {
		// A notice is fingerprinted like a test that has its message for an id.
		tests, descriptions = append(tests, &scan.Test{ID: n.Message, File: n.File, Line: n.Line}), append(descriptions, n.Message)
	}
	for i, fingerprint := range r.Locator.Fingerprints(tests) {
		t, check, severity := tests[i], "neuroflake/warning", "info"
		if i < findings {
			check, severity = ruleID(t.Cause), "minor"
		}
		issues = append(issues, object{
			"description": descriptions[i], "check_name": check, "fingerprint": fingerprint, "severity": severity,
			"location": object{"path": r.Locator.Locate(t.File), "lines": object{"begin": max(t.Line, 1)}},
		})
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(issues)
}
