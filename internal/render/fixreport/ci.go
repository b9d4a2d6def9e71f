package fixreport

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/execute/fix"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/render/huntreport"
)

// forCI gives one finding for each patch, and one for each root cause that is left.
func forCI(r *fix.Report) *ciformat.Report {
	report, locator := &ciformat.Report{Headline: headline(r), Rules: huntreport.Rules()}, scan.NewLocator()
	add := func(root fix.Root, module string, tests, account []string, repair *ciformat.Fix) {
		lines := slices.Concat([]string{root.Message, "Tests: " + strings.Join(huntreport.FirstFew(tests), ", ")}, account)
		at := ciformat.Place{File: locator.Locate(cmp.Or(root.File, module)), Line: root.Line, Message: strings.TrimSpace(strings.Join(lines, "\n"))}
		if root.Cause == "" { // No flake was proven.
			report.Notices = append(report.Notices, at)
			return
		}
		report.Findings = append(report.Findings, ciformat.Finding{Place: at, Rule: string(root.Cause), Proven: true, Rank: 100, Test: tests[0], Fix: repair,
			Fingerprint: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %s %s", at.File, root.Cause, tests[0])))})
	}
	for _, patch := range r.Patches {
		repair := &ciformat.Fix{Description: patch.Description}
		for _, change := range patch.Changes {
			repair.Files = append(repair.Files, ciformat.FileFix{File: locator.Locate(change.Path), Content: change.Before, Edits: change.Edits()})
		}
		patch.BuildsOn = nil // The fix holds those patches too.
		add(patch.Root, patch.Module, patch.Tests, append([]string{"Verified patch: " + patch.Description + "."}, notes(patch)...), repair)
	}
	for _, left := range leftovers(r) {
		add(left.Root, left.Module, left.Tests, left.Account(), nil)
	}
	return report
}
