package historyreport

import (
	"fmt"
	"strings"

	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/track/history"
)

var groupTitles = map[history.Status]string{history.Regression: "Regressions", history.Failing: "Never passed", history.Flaky: "Flaky",
	history.Suspected: "Suspected flakes", history.Passing: "Passing", history.Skipped: "Skipped"}

// Summary returns the overview for CI systems. Only a test that fails now is a failure there.
func Summary(o *history.Overview) *ciformat.Summary {
	summary := &ciformat.Summary{Title: "Test history", Headline: summarySentence(o.Summary), ReasonTitle: "Record"}
	for _, status := range history.Statuses() {
		group := ciformat.Group{Title: groupTitles[status]}
		for _, s := range o.Tests {
			if s.Status != status {
				continue
			}
			record := fmt.Sprintf("failed %d of %d runs", s.Failures, s.Runs)
			if s.Flakes > 0 {
				record += fmt.Sprintf("; flake rate %s, trend %s, %s lost", s.Rate(), s.Trend, span(s.LostSeconds))
			}
			group.Items = append(group.Items, ciformat.Item{ID: s.ID, Name: nameOf(s.Key), Place: ciformat.Place{File: s.File, Message: message(s)},
				Reason: strings.TrimSuffix(record+"; "+note(s), "; "), Blocks: status == history.Regression || status == history.Failing, Passes: status == history.Passing})
		}
		summary.Groups = append(summary.Groups, group)
	}
	return summary
}
