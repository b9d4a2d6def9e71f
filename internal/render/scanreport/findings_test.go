package scanreport

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/predict/scan"
)

const cartPath = "src/main/java/com/example/shop/Cart.java"

// withFindings is the sample as this release would save it. Each of its findings is in production code, and has two tests.
func withFindings(t *testing.T, n int) *Report {
	r := sample(t)
	r.Findings, r.Skipped, r.Warnings, r.Suppressions = []scan.Finding{}, nil, nil, nil
	for i := range 2 * n {
		exposure := scan.Exposure{Rule: "hash-order", Cause: features.UnorderedCollections, File: cartPath, Line: 10 + i/2, Anchor: "a",
			At: scan.Position{File: cartPath, Line: 21}, Message: "keySet() has no fixed order", Path: []scan.Step{{Call: "Cart.items()", File: "CartTest.java", Line: 15}}}
		r.Tests = append(r.Tests, scan.Test{ID: fmt.Sprintf("p.CartTest#lists%d", i), File: "CartTest.java", Line: 12, Language: "java", Risk: 0.3,
			Class: exposure.Cause, Cause: exposure.Cause, Context: features.ProjectContext, Findings: []scan.Exposure{exposure},
			Evidence: []scan.Evidence{{Rule: "keyword", File: "CartTest.java", Line: 12, Message: "month points to clocks", Weight: 1}}})
	}
	r.Tests[1].Evidence = r.Tests[len(r.Tests)-1].Evidence
	r.Rank()
	return r
}

func TestCISystemsGetOneResultForEachFinding(t *testing.T) {
	t.Parallel()
	results := func(r *Report) (got []string) {
		for _, f := range r.forCI().Findings {
			got = append(got, fmt.Sprint(f.Rule, " ", f.File[strings.LastIndexByte(f.File, '/')+1:], ":", f.Line))
		}
		return got
	}
	r := withFindings(t, 2)
	const findings = "neuroflake/hash-order Cart.java:10 neuroflake/hash-order Cart.java:11"
	if got := strings.Join(results(r), " "); got != findings {
		t.Errorf("without a gate: %s", got)
	}
	r.Gate = must(scan.ParseGate([]string{"order-dependency"}))
	if got := strings.Join(results(r), " "); got != "neuroflake/order-dependency PricesTest.java:9 "+findings {
		t.Errorf("with a gate that a ranked test fails: %s", got)
	}
}

func TestPeopleSeeNoStatistics(t *testing.T) {
	t.Parallel()
	r := withFindings(t, 1)
	r.Gate, r.Top = must(scan.ParseGate([]string{"0"})), 100
	for _, name := range []string{"text", "markdown", "html", "csv", "sarif", "github", "gitlab", "json"} {
		if out := render(t, r, name); (strings.Contains(out, "month") || strings.Contains(out, "keyword")) != (name == "json") {
			t.Errorf("%s:\n%s", name, out)
		}
	}
}

func TestNoDefaultLimitHidesANewFinding(t *testing.T) {
	t.Parallel()
	const n = 60
	shown := func(r *Report, format string) int { return strings.Count(render(t, r, format), "Cart.java:") }
	r := withFindings(t, n)
	if out := render(t, r, "text"); shown(r, "text") != 1 || !strings.Contains(out, "this file: 11, 12, 13, 14, 15, 16, 17, 18 and 51 more") {
		t.Errorf("the short view does not fold one file's findings:\n%s", out)
	}
	r.HasBaseline = true
	if got := shown(r, "text"); got != n {
		t.Errorf("with a baseline, it has %d", got)
	}
	r.HasBaseline, r.Findings[n-1].New = false, true
	for _, format := range []string{"text", "markdown", "github"} {
		if out := render(t, r, format); !strings.Contains(out, fmt.Sprint("lists", 2*n-1)) {
			t.Errorf("%s hides the new finding:\n%s", format, out)
		}
	}
}

func TestAFindingKeepsItsFingerprint(t *testing.T) {
	t.Parallel()
	fingerprints := func(r *Report) (issues []struct{ Fingerprint string }) {
		check(t, json.Unmarshal([]byte(render(t, r, "gitlab")), &issues))
		return issues
	}
	r := withFindings(t, 2)
	before := fingerprints(r)
	for i := range r.Tests {
		for j := range r.Tests[i].Findings {
			r.Tests[i].ID += "Renamed"
			r.Tests[i].Findings[j].Line += 40
		}
	}
	r.Rank()
	if after := fingerprints(r); before[0] == before[1] || fmt.Sprint(before) != fmt.Sprint(after) {
		t.Errorf("from %v to %v", before, after)
	}
}

func hostileFindings(t *testing.T) *Report {
	r := withFindings(t, 1)
	test := r.Findings[0].Exposed[0].Test
	test.ID, test.Fix, test.Risk = hostile, hostile, 1
	test.Findings[0] = scan.Exposure{Rule: hostile, Cause: hostile, File: "a b,c:d%#/" + hostile, Line: 1, Message: hostile, State: hostile, Polluters: []string{hostile}}
	r.Rank()
	return r
}

func TestHTMLLeadsWithFindings(t *testing.T) {
	t.Parallel()
	const findings = `document.querySelectorAll(".finding").length`
	page := open(t, withFindings(t, 30))
	page.Expect(findings, "20")
	page.Click(".finding summary")
	page.Wait(".finding mark")
	page.Expect(`document.querySelector(".finding mark").textContent.includes("HashMap")`, "true")
	page.Expect(`[...document.querySelectorAll(".exposed div")].map(n => n.textContent)`, "CartTest#lists0,CartTest#lists1")
	page.Screenshot("findings")
	page.Click("#more-findings")
	page.Expect(findings, "30")
	page.Type("#search", "lists59")
	page.Expect(findings, "1")
	page.ExpectToFitAPhone("findings")
}
