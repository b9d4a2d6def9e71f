package baseline

import (
	"fmt"
	"slices"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/predict/scan"
)

// covers takes a test without a language, from a scan that release 1.0.0 saved, for Java.
func (b *Baseline) covers(language string) bool {
	return language == "" || language == languages.DefaultName() || slices.Contains(b.Languages, language)
}

func (b *Baseline) cover(language string) {
	if !b.covers(language) {
		b.Languages = append(b.Languages, language)
		slices.Sort(b.Languages)
	}
}

// Gap explains the tests that are new only because the baseline was written without their language, or returns "".
// It counts those that are at risk, or that also is true for.
func (b *Baseline) Gap(d *scan.Document, also func(*scan.Test) bool) string {
	var titles []string
	count := 0
	for i := range d.Tests {
		if t := &d.Tests[i]; !b.covers(t.Language) && !t.Excused() && (t.AtRisk() || also(t)) {
			titles, count = append(titles, languages.Title(t.Language)), count+1
		}
	}
	if count == 0 {
		return ""
	}
	slices.Sort(titles)
	return fmt.Sprintf("the baseline was written without %s, so it does not accept the risk of %s there: write it again with --write-baseline, or scan as before with --language %s",
		strings.Join(slices.Compact(titles), ", "), plaintext.Count(count, "test"), strings.Join(append([]string{languages.DefaultName()}, b.Languages...), ","))
}
