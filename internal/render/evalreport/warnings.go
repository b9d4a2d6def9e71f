package evalreport

import (
	"fmt"
	"strconv"

	"neuroflake/eval"
	"neuroflake/internal/render/pages"
)

func (c composer) repairSection() pages.Section {
	r := c.Repairs
	if r == nil {
		return pages.Section{}
	}
	return pages.Section{Title: "Repairs", Paragraphs: []string{fmt.Sprintf(
		"Of %d repaired tests, %d score below their flaky selves, %d the same, and %d higher.", r.Pairs, r.Lower, r.Equal, r.Higher)}}
}

func (c composer) ruleSection() pages.Section {
	if len(c.Rules) == 0 {
		return pages.Section{}
	}
	t := pages.Table{Labels: 2, Header: []string{"Rule", "Finding", "Tests", "Flaky", "Projects", "Precision", "95% interval"}}
	for _, r := range c.Rules {
		tier := "only ranks"
		if r.Definite {
			tier = "definite"
		}
		t.Add(r.Rule, tier, strconv.Itoa(r.Tests), strconv.Itoa(r.Flaky), strconv.Itoa(r.Projects), figure(r.Precision), interval(r.Interval))
	}
	return pages.Section{Title: "Precision of each rule", Tables: []pages.Table{t}, Paragraphs: []string{
		"The share of a rule's tests that are labelled flaky, for any cause. A flaky test that nobody has caught counts against the rule."}}
}

// existingSection sets a model that was trained earlier beside the ones that this run trained.
func (c composer) existingSection() pages.Section {
	if c.Existing == nil || c.Validation == "existing" {
		return pages.Section{}
	}
	t := pages.Table{Labels: 1, Header: []string{"Measure", "Trained here", "95% interval", c.quote(c.Existing.Name), "95% interval"}}
	theirs := map[string]eval.Measure{}
	for _, measure := range c.Existing.Headline() {
		theirs[measure.Name] = measure
	}
	for _, own := range c.Headline() {
		t.Add(own.Name, figure(own.Value), interval(own.Interval), figure(theirs[own.Name].Value), interval(theirs[own.Name].Interval))
	}
	return pages.Section{Title: "Beside the model " + c.quote(c.Existing.Name), Tables: []pages.Table{t}, Paragraphs: []string{
		"Both are scored on the same tests; higher is better. Where the intervals overlap widely, these labels do not show which model is better."}}
}
