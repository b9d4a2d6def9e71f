package evalreport

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"neuroflake/augment"
	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/render/pages"
)

func (c composer) repeatSection() pages.Section {
	if len(c.Repeats) == 0 {
		return pages.Section{}
	}
	t := pages.Table{Labels: 1, Header: []string{"Measure", "Mean", "Standard deviation", "Lowest", "Highest"}}
	for _, s := range c.Repeats {
		t.Add(s.Name, figure(s.Mean), figure(s.Deviation), figure(s.Min), figure(s.Max))
	}
	seeds := len(c.Repeats[0].Values)
	return pages.Section{Title: fmt.Sprintf("Over %d seeds", seeds), Tables: []pages.Table{t}, Paragraphs: []string{fmt.Sprintf(
		"Seeds %d to %d. They reuse the same projects, so their spread does not replace the interval. All other sections show the first seed.",
		c.Settings.Seed, c.Settings.Seed+uint64(seeds)-1)}}
}

// measureTable has a column for each headline measure.
func (c composer) measureTable(first string) pages.Table {
	t := pages.Table{Labels: 1, Header: []string{first}}
	for _, measure := range c.Headline() {
		t.Header = append(t.Header, strings.NewReplacer(".macro_f1", " F1", ".average_precision", " AP",
			".mean_auc", " AUC", "ranking.mean_recall_at_20", "recall at 20%",
			"ranking.median_precision_in_top_20", "top 20", ".lower_share", " lower").Replace(measure.Name))
	}
	return t
}

func (c composer) measureRow(name string, measures []eval.Measure) []string {
	row := []string{name}
	for _, column := range c.Headline() {
		i := slices.IndexFunc(measures, func(m eval.Measure) bool { return m.Name == column.Name })
		switch {
		case i < 0:
			row = append(row, "")
		case measures[i].Interval == nil:
			row = append(row, figure(measures[i].Value))
		default:
			row = append(row, fmt.Sprintf("%s ±%.2f", figure(measures[i].Value), (measures[i].Interval.High-measures[i].Interval.Low)/2))
		}
	}
	return row
}

func (c composer) innerSection() pages.Section {
	if len(c.ByOuterFold) == 0 {
		return pages.Section{}
	}
	t := c.measureTable("Fold set aside")
	for _, outer := range c.ByOuterFold {
		t.Add(c.measureRow(strconv.Itoa(outer.Outer), outer.Measures)...)
	}
	return pages.Section{Title: "By outer fold", Tables: []pages.Table{t},
		Paragraphs: []string{"Each row cross-validates within one fold's training side. The other sections pool these rows."}}
}

func (c composer) ablationSection() pages.Section {
	if len(c.Ablations) == 0 {
		return pages.Section{}
	}
	t := c.measureTable("Variant")
	for _, ablation := range c.Ablations {
		t.Add(c.measureRow(ablation.Name, ablation.Measures)...)
	}
	tables := []pages.Table{t}
	if len(c.Ablations[0].CauseDrops) > 0 {
		drops := pages.Table{Caption: "Largest drop of cause F1 under each group of forms, in points.", Labels: 1, Header: []string{"Variant"}}
		groups := []augment.Group{augment.Training, augment.Removable, augment.Surviving}
		for _, group := range groups {
			drops.Header = append(drops.Header, string(group))
		}
		for _, ablation := range c.Ablations {
			row := []string{ablation.Name}
			for _, group := range groups {
				row = append(row, fmt.Sprintf("%.2f", ablation.CauseDrops[group]))
			}
			drops.Add(row...)
		}
		tables = append(tables, drops)
	}
	return pages.Section{Title: "Ablations", Tables: tables, Paragraphs: []string{
		"Each variant is trained anew on the same folds; ± is half the width of its 95% interval. " +
			"The encoder is frozen, so these follow the paper's ablations without reproducing them."}}
}

func (c composer) stressSection() pages.Section {
	if len(c.Perturbations) == 0 {
		return pages.Section{}
	}
	t := pages.Table{Labels: 3, Header: []string{"Form", "Group", "Unseen", "Tests changed", "Changed predictions", "Drop"}}
	var bars []pages.Bar
	for _, p := range c.Perturbations {
		drop, unseen := "none", "no"
		if p.Unseen {
			unseen = "yes"
		}
		if p.PerturbedTests == 0 {
			drop = "not measured"
		} else if p.DropPP != nil {
			b := pages.Bar{Name: p.Name, Value: *p.DropPP}
			if p.Group == augment.Surviving {
				b.Style = pages.Secondary
			}
			drop, bars = fmt.Sprintf("%.2f", *p.DropPP), append(bars, b)
		}
		t.Add(p.Name, string(p.Group), unseen, strconv.Itoa(p.PerturbedTests), strconv.Itoa(p.ChangedPredictions), drop)
	}
	s := pages.Section{Title: "Perturbations", Tables: []pages.Table{t}, Paragraphs: []string{
		"The larger of the drops in cause and six-class macro-F1, in points; a negative drop is a gain. A form that changed no test measures nothing. " +
			"The canonical form was built to remove the training and removable forms, so only the surviving ones put it to the test."}}
	if len(bars) > 0 {
		drops := pages.BarChart("Drop by perturbation", "%.2f", bars)
		drops.Lines = []pages.Line{{Name: "training and removable forms"}, {Name: "surviving forms", Style: pages.Secondary}}
		s.Charts = []pages.Chart{drops}
	}
	return s
}

func (c composer) tokenSection() pages.Section {
	if len(c.MinedTokens) == 0 {
		return pages.Section{}
	}
	s := pages.Section{Title: "Top mined tokens", Paragraphs: []string{"Ordered by chi-square, averaged over the training sides."}}
	for _, cause := range features.Causes() {
		var bars []pages.Bar
		var names []string
		for _, token := range c.MinedTokens {
			if token.Cause == cause {
				bars = append(bars, pages.Bar{Name: c.quote(token.Text), Value: token.ChiSquare})
				names = append(names, c.quote(token.Text))
			}
		}
		if len(bars) > 0 {
			s.Items = append(s.Items, fmt.Sprintf("%s: %s", cause, strings.Join(names, ", ")))
			s.Charts = append(s.Charts, pages.BarChart(string(cause), "%.1f", bars))
		}
	}
	s.ItemsRepeatCharts = true
	return s
}

func (c composer) leakSection() pages.Section {
	if c.Leaks == nil {
		return pages.Section{}
	}
	if len(c.Leaks.Findings) == 0 {
		return pages.Section{Title: "Leak check", Paragraphs: []string{"Not run: it needs at least 5 tests of each of two labels."}}
	}
	t := pages.Table{Labels: 4, Header: []string{"Label", "Told from", "Strongest trace", "Verdict", "AUC"}}
	for _, finding := range c.Leaks.Findings {
		strongest := finding.Traces[0].Name
		if finding.Traces[0].AUC <= 0.5 {
			strongest = "none"
		}
		if finding.Flagged {
			t.Add(string(finding.Label), finding.Kind, strongest, "LEAK", figure(finding.AUC))
		} else if finding.Label == features.Flaky {
			t.Add(string(finding.Label), finding.Kind, strongest, "ok", figure(finding.AUC))
		}
	}
	s := pages.Section{Title: "Leak check", Paragraphs: []string{"No leak was found: layout, metadata and parse failures do not give the labels away."}}
	if c.Leaks.Flagged {
		s.Paragraphs[0] = "This set gives its labels away. Each row shows how well traces of collection alone predict a label; chance is 0.5."
	}
	if len(t.Rows) > 0 {
		s.Tables = []pages.Table{t}
	}
	return s
}
