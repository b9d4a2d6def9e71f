// Package stressreport writes the result of a stress test for people to read.
package stressreport

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"neuroflake/augment"
	"neuroflake/eval"
	"neuroflake/internal/base/plaintext"
)

// section is a heading with a table, whose first row names the columns.
type section struct {
	heading string
	rows    [][]string
	// isProse marks a table of words, and not of numbers.
	isProse bool
}

// Text writes aligned tables, with at most flips flipped tests for each form.
func Text(w io.Writer, report *eval.StressReport, flips int) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, plaintext.Line(summary(report)))
	for _, s := range sections(report, flips) {
		fmt.Fprintf(out, "\n%s\n", s.heading)
		for _, row := range s.rows {
			fmt.Fprintf(out, "  %s\n", strings.Join(escaped(row, plaintext.Line), "\t"))
		}
	}
	return out.Flush()
}

// Markdown writes the same tables as Text.
func Markdown(w io.Writer, report *eval.StressReport, flips int) error {
	var out strings.Builder
	fmt.Fprintf(&out, "# Stress test\n\n%s\n", plaintext.Markdown(summary(report)))
	for _, s := range sections(report, flips) {
		fmt.Fprintf(&out, "\n## %s\n\n", s.heading)
		for i, row := range s.rows {
			fmt.Fprintf(&out, "| %s |\n", strings.Join(escaped(row, plaintext.Markdown), " | "))
			if i == 0 {
				fmt.Fprintf(&out, "|%s\n", strings.Repeat("---|", len(row)))
			}
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func escaped(cells []string, escape func(string) string) []string {
	result := make([]string, len(cells))
	for i, cell := range cells {
		result[i] = escape(cell)
	}
	return result
}

// protocol is a way to score labelled tests.
type protocol struct {
	name string
	drop func(eval.Perturbation) *eval.Drop
}

// protocols returns those that the report's labels support.
func protocols(report *eval.StressReport) []protocol {
	return slices.DeleteFunc([]protocol{
		{"cause", func(p eval.Perturbation) *eval.Drop { return p.Cause }},
		{"six_class", func(p eval.Perturbation) *eval.Drop { return p.SixClass }},
	}, func(p protocol) bool { return p.drop(report.Perturbations[0]) == nil })
}

func summary(report *eval.StressReport) string {
	if !report.Labelled {
		return fmt.Sprintf("Stressed %s, which has no labels, with the model %s. Tests: %d.", report.Data, report.Model.Name, report.Tests)
	}
	text := fmt.Sprintf("Stressed the held-out tests of %s. Tests: %d.", report.Data, report.Tests)
	for _, p := range protocols(report) {
		text += fmt.Sprintf(" Unperturbed %s F1: %.3f.", p.name, p.drop(report.Perturbations[0]).OriginalMacroF1)
	}
	if len(protocols(report)) > 0 {
		text += " Drops are in points of F1, with 95% intervals."
	}
	return text
}

func sections(report *eval.StressReport, flips int) []section {
	all := []section{
		groupSection(report, augment.Training, "Training forms"),
		groupSection(report, augment.Removable, "Stress forms that the canonical form was built to remove"),
		groupSection(report, augment.Surviving, "Stress forms that the canonical form was not built to remove"),
	}
	for _, p := range protocols(report) {
		all = append(all, classSection(report, p))
	}
	all = append(all, flipSection(report, flips))
	return slices.DeleteFunc(all, func(s section) bool { return len(s.rows) < 2 })
}

func groupSection(report *eval.StressReport, group augment.Group, heading string) section {
	header := []string{"form", "unseen", "perturbed", "flipped", "risk moved"}
	for _, p := range protocols(report) {
		header = append(header, p.name+" F1", "drop")
	}
	s := section{heading: heading, rows: [][]string{header}}
	for _, form := range report.Perturbations {
		if form.Group != group {
			continue
		}
		unseen := "no"
		if form.Unseen {
			unseen = "yes"
		}
		row := []string{form.Name, unseen, strconv.Itoa(form.PerturbedTests), strconv.Itoa(form.ChangedPredictions), strconv.Itoa(form.ChangedRisks)}
		for _, p := range protocols(report) {
			if form.PerturbedTests == 0 {
				row = append(row, "-", "not measured")
				continue
			}
			drop := p.drop(form)
			text := fmt.Sprintf("%.1f", drop.DropPP)
			if drop.Interval != nil && form.ChangedPredictions > 0 {
				text += fmt.Sprintf(" (%.1f to %.1f)", drop.Interval.Low, drop.Interval.High)
			}
			row = append(row, fmt.Sprintf("%.3f", drop.MacroF1), text)
		}
		s.rows = append(s.rows, row)
	}
	return s
}

func classSection(report *eval.StressReport, p protocol) section {
	header, original := []string{"form"}, []string{"unperturbed"}
	for _, class := range p.drop(report.Perturbations[0]).Classes {
		header, original = append(header, string(class.Class)), append(original, fmt.Sprintf("%.3f", class.OriginalF1))
	}
	s := section{heading: "F1 (drop) by class on " + p.name + ", for each form that flipped a test", rows: [][]string{header, original}}
	for _, form := range report.Perturbations {
		if form.ChangedPredictions == 0 {
			continue
		}
		row := []string{form.Name}
		for _, class := range p.drop(form).Classes {
			row = append(row, fmt.Sprintf("%.3f (%.1f)", class.F1, class.DropPP))
		}
		s.rows = append(s.rows, row)
	}
	return s
}

func flipSection(report *eval.StressReport, limit int) section {
	s := section{isProse: true, heading: fmt.Sprintf("Flipped tests, at most %d for each form", limit), rows: [][]string{{"form", "before", "after", "test"}}}
	for _, form := range report.Perturbations {
		for _, flip := range form.Flipped[:min(limit, len(form.Flipped))] {
			place := fmt.Sprintf("%s:%d", flip.File, flip.Line)
			if report.Labelled {
				place = fmt.Sprintf("row %d, %s", flip.Row, flip.Label)
			}
			onlyCause := flip.Before.Class == flip.After.Class
			s.rows = append(s.rows, []string{form.Name, verdict(flip.Before, onlyCause), verdict(flip.After, onlyCause), flip.Test + " (" + place + ")"})
		}
	}
	return s
}

func verdict(v eval.Verdict, onlyCause bool) string {
	switch {
	case v.Class == "":
		return "not found"
	case onlyCause:
		return "cause " + string(v.Cause)
	}
	return fmt.Sprintf("%s %.2f", v.Class, v.Risk)
}
