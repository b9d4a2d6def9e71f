package huntreport

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/render/ciformat"
)

// rules says what each cause means, and how it is usually mended.
var rules = []ciformat.Rule{
	{ID: string(core.HashOrder), Title: "Depends on an unspecified order", Problem: "A test fails when a hash table, reflection or a directory gives another order.",
		Help: "Use an ordered collection, sort the result, or assert without regard to order."},
	{ID: string(core.Ordering), Title: "Depends on other tests", Problem: "A test's result depends on which tests ran before it.",
		Help: "Restore the shared state after changing it, and let each test set up what it needs."},
	{ID: string(core.EnvLeak), Title: "Fails when repeated", Problem: "A test leaves state behind that fails its next run.",
		Help: "Reset the state in a teardown, or keep it out of static fields and fixed paths."},
	{ID: string(core.Clock), Title: "Depends on the clock, zone or locale", Problem: "A test fails at some moments, or in some zones or locales.",
		Help: "Pass a fixed clock, read the time once, and name the zone and the locale."},
	{ID: string(core.Timing), Title: "Depends on timing", Problem: "A test fails when a busy machine delays its threads, or holds its port.",
		Help: "Wait for the condition itself with a generous limit, and listen on port 0."},
	{ID: string(core.DataRace), Title: "Has a data race", Problem: "A test fails when threads interleave at shared data.",
		Help: "Guard the data with a lock, or use an atomic or a concurrent collection."},
	{ID: string(core.Broken), Title: "Always fails", Problem: "A test failed in every run.", Help: "Mend the test or the code; it is not flaky."},
}

// Rules returns those of the causes, for fix to report under.
func Rules() []ciformat.Rule { return rules }

func advice(cause core.Cause) string {
	for _, rule := range rules {
		if rule.ID == string(cause) {
			return rule.Help
		}
	}
	return ""
}

// forCI gives one finding for each root cause and each broken test.
func forCI(r *hunt.Report) *ciformat.Report {
	report, locator := &ciformat.Report{Headline: headline(r), Rules: rules}, scan.NewLocator()
	modules := map[string]string{}
	for _, result := range r.Results {
		modules[result.ID] = result.Module
	}
	add := func(rule, title, key, test string, place hunt.Place, lines ...string) {
		at := ciformat.Place{File: locator.Locate(cmp.Or(place.File, modules[test])), Line: max(place.Line, 1), Message: strings.Join(lines, "\n")}
		report.Findings = append(report.Findings, ciformat.Finding{Place: at, Rule: rule, Title: title, Proven: true, Rank: 100, Test: test,
			Fingerprint: fmt.Sprintf("%x", sha256.Sum256([]byte(at.File+" "+key)))})
	}
	for _, root := range r.RootCauses {
		title := fmt.Sprintf("%s: %s", root.Cause, plaintext.Count(len(root.Tests), "flaky test"))
		add(string(root.Cause), title, root.Key, root.Tests[0], root.Place,
			root.Message+".", "Tests: "+strings.Join(FirstFew(root.Tests), ", "), example(root)+": "+root.Failure, "Reproduce: "+root.Reproduce)
	}
	for _, result := range r.Results {
		if result.Verdict == core.Broken {
			add(string(core.Broken), "BROKEN: "+core.ShortID(result.ID), result.ID, result.ID, hunt.Place{File: result.File},
				result.ID+" fails every time: "+result.Failures[0].Message, "Reproduce: "+result.Reproduce)
		}
	}
	for _, g := range unconfirmedGroups(r) {
		report.Notices = append(report.Notices, ciformat.Place{Message: fmt.Sprintf("%s failed without proof, %s", strings.Join(FirstFew(g.Tests), ", "), g.Text)})
	}
	for _, g := range unreachedGroups(r) {
		report.Notices = append(report.Notices, ciformat.Place{Message: fmt.Sprintf("%s not reached: %s", plaintext.Count(len(g.Tests), "test"), g.Text)})
	}
	return report
}
