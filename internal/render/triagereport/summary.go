package triagereport

import (
	"fmt"
	"strings"

	"neuroflake/internal/render/ciformat"
	"neuroflake/internal/track/triage"
)

var groupTitles = map[triage.Label]string{triage.RealBug: "Fix the code", triage.TestBug: "Fix the test", triage.Environment: "Edit neither", triage.Uncertain: "Look first"}

// Summary returns the document for CI systems. Triage excuses nothing, so every item is a failure.
func Summary(d *triage.Document) *ciformat.Summary {
	s := &ciformat.Summary{Title: "Triage", Headline: headline(d)}
	for _, label := range triage.Labels() {
		group := ciformat.Group{Title: groupTitles[label]}
		for _, f := range d.Failures {
			if f.Label == label {
				group.Items = append(group.Items, ciformat.Item{ID: f.ID, Name: name(f), Place: ciformat.Place{File: f.File, Line: f.Line, Message: f.Message}, Raw: f.Raw,
					Blocks: true, Reason: fmt.Sprintf("%s %.2f (%s): %s", f.Label, f.Confidence, advice(f), strings.Join(f.Reasons, "; "))})
			}
		}
		s.Groups = append(s.Groups, group)
	}
	return s
}
