package evalreport

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"neuroflake/augment"
	"neuroflake/eval"
	"neuroflake/features"
)

func (c composer) repeatSection() section {
	if len(c.Repeats) == 0 {
		return section{}
	}
	t := table{Labels: 1, Header: []string{"Measure", "Mean", "Standard deviation", "Lowest", "Highest"}}
	for _, s := range c.Repeats {
		t.add(s.Name, figure(s.Mean), figure(s.Deviation), figure(s.Min), figure(s.Max))
	}
	seeds := len(c.Repeats[0].Values)
	return section{Title: fmt.Sprintf("Over %d seeds", seeds), Tables: []table{t}, Paragraphs: []string{fmt.Sprintf(
		"Seeds %d to %d. They reuse the same projects, so their spread does not replace the interval. All other sections show the first seed.",
		c.Settings.Seed, c.Settings.Seed+uint64(seeds)-1)}}
}

// measureTable has a column for each headline measure.
func (c composer) measureTable(first string) table {
	t := table{Labels: 1, Header: []string{first}}
	for _, measure := range c.Headline() {
		t.Header = append(t.Header, strings.NewReplacer(".macro_f1", " F1", ".average_precision", " AP",
			".mean_auc", " AUC", "ranking.mean_recall_at_20", "recall at 20%").Replace(measure.Name))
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

func (c composer) innerSection() section {
	if len(c.ByOuterFold) == 0 {
		return section{}
	}
	t := c.measureTable("Fold set aside")
	for _, outer := range c.ByOuterFold {
		t.add(c.measureRow(strconv.Itoa(outer.Outer), outer.Measures)...)
	}
	return section{Title: "By outer fold", Tables: []table{t},
		Paragraphs: []string{"Each row cross-validates within one fold's training side. The other sections pool these rows."}}
}

func (c composer) ablationSection() section {
	if len(c.Ablations) == 0 {
		return section{}
	}
	t := c.measureTable("Variant")
	for _, ablation := range c.Ablations {
		t.add(c.measureRow(ablation.Name, ablation.Measures)...)
	}
	tables := []table{t}
	if len(c.Ablations[0].CauseDrops) > 0 {
		drops := table{Caption: "Largest drop of cause F1 under each group of forms, in points.", Labels: 1, Header: []string{"Variant"}}
		groups := []augment.Group{augment.Training, augment.Removable, augment.Surviving}
		for _, group := range groups {
			drops.Header = append(drops.Header, string(group))
		}
		for _, ablation := range c.Ablations {
			row := []string{ablation.Name}
			for _, group := range groups {
				row = append(row, fmt.Sprintf("%.2f", ablation.CauseDrops[group]))
			}
			drops.add(row...)
		}
		tables = append(tables, drops)
	}
	return section{Title: "Ablations", Tables: tables, Paragraphs: []string{
		"Each variant is trained anew on the same folds; ± is half the width of its 95% interval. " +
			"The encoder is frozen, so these follow the paper's ablations without reproducing them."}}
}

func (c composer) stressSection() section {
	if len(c.Perturbations) == 0 {
		return section{}
	}
	t := table{Labels: 3, Header: []string{"Form", "Group", "Unseen", "Changed predictions", "Drop"}}
	var bars []bar
	for _, p := range c.Perturbations {
		drop, unseen := "none", "no"
		if p.Unseen {
			unseen = "yes"
		}
		if p.DropPP != nil {
			b := bar{Name: p.Name, value: *p.DropPP}
			if p.Group == augment.Surviving {
				b.Style = secondary
			}
			drop, bars = fmt.Sprintf("%.2f", *p.DropPP), append(bars, b)
		}
		t.add(p.Name, string(p.Group), unseen, strconv.Itoa(p.ChangedPredictions), drop)
	}
	s := section{Title: "Perturbations", Tables: []table{t}, Paragraphs: []string{
		"The larger of the drops in cause and six-class macro-F1, in points; a negative drop is a gain. " +
			"The canonical form was built to remove the training and removable forms, so only the surviving ones put it to the test."}}
	if len(bars) > 0 {
		drops := barChart("Drop by perturbation", "%.2f", bars)
		drops.Lines = []line{{Name: "training and removable forms"}, {Name: "surviving forms", Style: secondary}}
		s.Charts = []chart{drops}
	}
	return s
}

func (c composer) tokenSection() section {
	if len(c.MinedTokens) == 0 {
		return section{}
	}
	s := section{Title: "Top mined tokens", Paragraphs: []string{"Ordered by chi-square, averaged over the training sides."}}
	for _, cause := range features.Causes() {
		var bars []bar
		var names []string
		for _, token := range c.MinedTokens {
			if token.Cause == cause {
				bars = append(bars, bar{Name: c.quote(token.Text), value: token.ChiSquare})
				names = append(names, c.quote(token.Text))
			}
		}
		if len(bars) > 0 {
			s.Items = append(s.Items, fmt.Sprintf("%s: %s", cause, strings.Join(names, ", ")))
			s.Charts = append(s.Charts, barChart(string(cause), "%.1f", bars))
		}
	}
	s.ItemsRepeatCharts = true
	return s
}

func (c composer) leakSection() section {
	if c.Leaks == nil {
		return section{}
	}
	if len(c.Leaks.Findings) == 0 {
		return section{Title: "Leak check", Paragraphs: []string{"Not run: it needs at least 5 tests of each of two labels."}}
	}
	t := table{Labels: 4, Header: []string{"Label", "Told from", "Strongest trace", "Verdict", "AUC"}}
	for _, finding := range c.Leaks.Findings {
		strongest := finding.Traces[0].Name
		if finding.Traces[0].AUC <= 0.5 {
			strongest = "none"
		}
		if finding.Flagged {
			t.add(string(finding.Label), finding.Kind, strongest, "LEAK", figure(finding.AUC))
		} else if finding.Label == features.Flaky {
			t.add(string(finding.Label), finding.Kind, strongest, "ok", figure(finding.AUC))
		}
	}
	s := section{Title: "Leak check", Paragraphs: []string{"No leak was found: layout, metadata and parse failures do not give the labels away."}}
	if c.Leaks.Flagged {
		s.Paragraphs[0] = "This set gives its labels away. Each row shows how well traces of collection alone predict a label; chance is 0.5."
	}
	if len(t.Rows) > 0 {
		s.Tables = []table{t}
	}
	return s
}
