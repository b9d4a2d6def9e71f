package stressreport

import (
	"fmt"
	"io"

	"neuroflake/eval"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/render/pages"
)

// HTML writes one page: a chart of what each form did, and the tables of Text.
func HTML(w io.Writer, report *eval.StressReport, flips int) error {
	page := []pages.Section{{
		Title:      "Stress test of " + plaintext.Line(report.Data),
		Paragraphs: []string{plaintext.Line(summary(report)), verdictOf(report)},
		Charts:     charts(report),
		Items: []string{
			"A form rewrites a test without changing what it does, so a robust model gives the same answer.",
			"In the tables, perturbed counts the tests that a form rewrote, flipped those that got another class or cause, and risk moved those whose risk changed at all.",
			"An unseen form is one that training did not use. A form that rewrote no test measures nothing.",
		},
	}}
	for _, s := range sections(report, flips) {
		table := pages.Table{Labels: 1, Header: s.rows[0]}
		if s.isProse {
			table.Labels = len(table.Header)
		}
		for _, row := range s.rows[1:] {
			table.Add(escaped(row, plaintext.Line)...)
		}
		page = append(page, pages.Section{Title: s.heading, Tables: []pages.Table{table}})
	}
	return pages.WriteHTML(w, page)
}

func verdictOf(report *eval.StressReport) string {
	applied, flipping, worst := 0, 0, eval.Perturbation{}
	for _, form := range report.Perturbations {
		applied, flipping = applied+min(form.PerturbedTests, 1), flipping+min(form.ChangedPredictions, 1)
		if form.ChangedPredictions > worst.ChangedPredictions {
			worst = form
		}
	}
	text := fmt.Sprintf("Forms that rewrote a test: %d of %d. Forms that flipped a prediction: %d.", applied, len(report.Perturbations), flipping)
	if flipping > 0 {
		text += fmt.Sprintf(" The worst is %s, which flipped %d.", worst.Name, worst.ChangedPredictions)
	}
	return text
}

// charts show the forms that had an effect. The many that had none would only bury them.
func charts(report *eval.StressReport) (charts []pages.Chart) {
	var flipped, drops []pages.Bar
	for _, form := range report.Perturbations {
		if form.ChangedPredictions == 0 {
			continue
		}
		flipped = append(flipped, pages.Bar{Name: form.Name, Value: float64(form.ChangedPredictions)})
		if form.DropPP != nil {
			drops = append(drops, pages.Bar{Name: form.Name, Style: pages.Secondary, Value: *form.DropPP})
		}
	}
	if flipped != nil {
		charts = append(charts, pages.BarChart("Flipped tests", "%.0f", flipped))
	}
	if drops != nil {
		charts = append(charts, pages.BarChart("Larger drop of macro-F1, in points", "%.1f", drops))
	}
	return charts
}
