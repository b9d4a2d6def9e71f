package ciformat

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// WriteCodeQuality writes GitLab's Code Quality report.
func (r *Report) WriteCodeQuality(w io.Writer) error {
	issues := []object{}
	for _, f := range r.Findings {
		severity := "minor"
		if f.Proven {
			severity = "major"
		}
		issues = append(issues, codeQualityIssue(f.Place, f.Rule, severity, f.Fingerprint))
	}
	repeats := map[string]int{}
	for _, notice := range r.Notices {
		// Without the line, a notice stays the same one when the code above it grows.
		key := notice.File + "\n" + notice.Message
		repeats[key]++
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d", key, repeats[key]))
		issues = append(issues, codeQualityIssue(notice, "neuroflake/warning", "info", hex.EncodeToString(sum[:16])))
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(issues)
}

func codeQualityIssue(at Place, check, severity, fingerprint string) object {
	return object{
		"description": strings.ReplaceAll(at.Message, "\n", " "), "check_name": check, "fingerprint": fingerprint, "severity": severity,
		"location": object{"path": at.File, "lines": object{"begin": max(at.Line, 1)}},
	}
}
