package evalreport

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"neuroflake/eval"
	"neuroflake/features"
	"neuroflake/internal/render/pages"
)

const maxProblemsShown = 10

func (c composer) sections() []pages.Section {
	return nonEmpty(
		c.summarySection(), c.repeatSection(), c.innerSection(),
		classSection("Cause", "The likeliest of the five causes, on tests that are known to be flaky.", c.Cause),
		c.publishedSection(),
		classSection("Six classes", "The model decides both whether a test is flaky and why.", c.SixClass),
		c.detectionSection(), c.rankingSection(), c.repairSection(), c.ruleSection(), c.calleeSection(), c.ablationSection(), c.stressSection(),
		c.tokenSection(), c.leakSection(), c.dataSection(), c.problemSection(), c.existingSection())
}

func nonEmpty(sections ...pages.Section) []pages.Section {
	return slices.DeleteFunc(sections, func(s pages.Section) bool { return s.Title == "" })
}

func figure(value float64) string { return fmt.Sprintf("%.3f", value) }

func interval(i *eval.Interval) string {
	if i == nil {
		return "none"
	}
	return fmt.Sprintf("%.3f to %.3f", i.Low, i.High)
}

func (c composer) summarySection() pages.Section {
	title := "Evaluation on " + c.quote(c.Data.Name)
	if c.Validation == "inner" {
		title = "Inner validation on " + c.quote(c.Data.Name)
	}
	return pages.Section{Title: title, Paragraphs: []string{c.describeRun()}, Figures: c.headline(), Items: append(c.smallSampleNote(), c.Notes...)}
}

func (c composer) describeRun() string {
	if c.Validation == "existing" {
		return fmt.Sprintf("The model %s, as it is. Nothing was trained.", c.quote(c.Existing.Name))
	}
	s := c.Settings
	text := fmt.Sprintf("A %s model", s.Config.Channels)
	if s.Encoder != "" {
		text += " with the encoder " + c.quote(s.Encoder)
	}
	for _, variation := range []struct {
		applies bool
		words   string
	}{{s.Config.Tuning.Rank > 0, "tuned afresh in each fold"}, {s.Raw, "on raw tokens"}, {s.SkipCallees, "without the code under test"}, {s.Augment, "with augmentation"}} {
		if variation.applies {
			text += ", " + variation.words
		}
	}
	text += fmt.Sprintf(", on %s folds with seed %d.", s.Scheme, s.Seed)
	var extra []string
	for _, set := range c.Extra {
		extra = append(extra, c.quote(set.Name))
	}
	if s.Scheme == eval.Whole {
		return text + " It trains only on " + strings.Join(extra, ", ") + "."
	}
	if len(extra) == 0 {
		return text + " It trains on this set alone."
	}
	return text + " It also trains on " + strings.Join(extra, ", ") + "."
}

func (c composer) dataSection() pages.Section {
	sets := pages.Table{Labels: 1, Header: []string{"Set", "Tests", "Projects", "Families"}}
	all := append([]eval.SetSummary{c.Data}, c.Extra...)
	labels := slices.DeleteFunc(append(features.Causes(), features.Flaky, features.NonFlaky), func(label features.Class) bool {
		return !slices.ContainsFunc(all, func(set eval.SetSummary) bool { return set.Labels[label] > 0 })
	})
	for _, label := range labels {
		sets.Header = append(sets.Header, shortName(label))
	}
	s := pages.Section{Title: "Data"}
	for _, set := range all {
		row := []string{c.quote(set.Name), strconv.Itoa(set.Tests), strconv.Itoa(set.Projects), strconv.Itoa(set.Families)}
		for _, label := range labels {
			row = append(row, strconv.Itoa(set.Labels[label]))
		}
		sets.Add(row...)
		for _, reason := range slices.Sorted(maps.Keys(set.Excluded)) {
			s.Items = append(s.Items, fmt.Sprintf("%d rows of %s do not count as flaky or not: %s.", set.Excluded[reason], c.quote(set.Name), reason))
		}
	}
	s.Tables = []pages.Table{sets}
	if len(c.Folds) > 0 {
		s.Tables = append(s.Tables, c.foldTable())
	}
	return s
}

func (c composer) foldTable() pages.Table {
	folds := pages.Table{Caption: "Rows kept out of training share a family, or a canonical form, with a held-out row.", Labels: 1,
		Header: []string{"Fold", "Held out", "Flaky", "Trained on", "Kept out by family", "Kept out by form"}}
	for _, fold := range c.Folds {
		name := strconv.Itoa(fold.Fold)
		if fold.Outer != 0 {
			name += fmt.Sprintf(", without %d", fold.Outer)
		}
		folds.Add(name, strconv.Itoa(fold.Tests), strconv.Itoa(fold.Flaky), strconv.Itoa(fold.TrainingTests), strconv.Itoa(fold.Related), strconv.Itoa(fold.Duplicates))
	}
	return folds
}

func (c composer) problemSection() pages.Section {
	problems := pages.Table{Labels: 4, Header: []string{"Set", "Project", "What", "Why"}}
	total := 0
	for _, set := range append([]eval.SetSummary{c.Data}, c.Extra...) {
		for _, list := range [][]eval.Problem{set.NotFound, set.Skipped} {
			total += len(list)
			for _, p := range list[:min(len(list), maxProblemsShown)] {
				problems.Add(c.quote(set.Name), c.quote(p.Project), c.quote(p.Name), c.quote(p.Reason))
			}
		}
	}
	if total == 0 {
		return pages.Section{}
	}
	s := pages.Section{Title: "Not found or not analysed", Tables: []pages.Table{problems}}
	if total > len(problems.Rows) {
		s.Paragraphs = []string{fmt.Sprintf("%d of %d are shown. The JSON report lists them all.", len(problems.Rows), total)}
	}
	return s
}

// shortName keeps tables with a column for each class narrow.
func shortName(class features.Class) string {
	if first, _, cut := strings.Cut(string(class), "-"); cut && class != features.NonFlaky {
		return first
	}
	return string(class)
}
