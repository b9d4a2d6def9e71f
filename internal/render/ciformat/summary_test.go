package ciformat

import (
	"bytes"
	"strings"
	"testing"

	"neuroflake/internal/track/testreport"
)

func writeSummary(t *testing.T, s *Summary, format string) string {
	t.Helper()
	var out bytes.Buffer
	if err := s.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestASummaryKeepsUsersTextInert(t *testing.T) {
	t.Parallel()
	const hostile = "a|b <img> @all ]]>\x00\x1b[2J\n::error::x\n# y"
	item := Item{ID: "p.A#" + hostile, Name: "p.A#" + hostile, Place: Place{File: hostile, Line: 1, Message: hostile}, Reason: hostile, Blocks: true}
	excused := Item{ID: "p.A#b", Name: "p.A#b", Reason: hostile}
	s := &Summary{Title: "T", Headline: "H", Notes: []string{hostile}, Groups: []Group{{"G", []Item{item, excused}}, {"F", []Item{{Place: item.Place, Blocks: true}}}}}
	markdown := writeSummary(t, s, "markdown")
	for _, raw := range []string{"a|b", "<img>", " @all", "\x1b", "\n# y"} {
		if strings.Contains(markdown, raw) {
			t.Errorf("%q is in\n%s", raw, markdown)
		}
	}
	if annotations := writeSummary(t, s, "github"); strings.Count(annotations, "\n") != 5 || strings.Count("\n"+annotations, "\n::error") != 2 {
		t.Errorf("got\n%s", annotations)
	}
	report, err := testreport.Read("junit", strings.NewReader(writeSummary(t, s, "junit")))
	if err != nil || report.Counts() != (testreport.Counts{Tests: 3, Failed: 2, Skipped: 1}) || len(report.Problems) > 0 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	t.Parallel()
	long, s := strings.Repeat("*", 5000), &Summary{}
	group := Group{Title: "G"}
	for range 500 {
		group.Items, s.Notes = append(group.Items, Item{Name: long, Place: Place{Message: long}, Reason: long}), append(s.Notes, long)
	}
	s.Groups = []Group{group, group, group, group}
	if markdown := writeSummary(t, s, "markdown"); len(markdown) > 65_536 || strings.Count(markdown, " more, which") != 4 {
		t.Errorf("%d bytes", len(markdown))
	}
}
