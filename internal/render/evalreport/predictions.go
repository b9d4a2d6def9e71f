package evalreport

import (
	"encoding/csv"
	"io"
	"strconv"

	"neuroflake/eval"
	"neuroflake/internal/base/plaintext"
)

// Predictions writes a CSV row for each out-of-fold prediction, with all that is needed to recompute the figures.
func Predictions(w io.Writer, report *eval.Report) error {
	// Rounded risks would tie, and change the ranking figures.
	exact := func(value float64) string { return strconv.FormatFloat(value, 'g', -1, 64) }
	table := [][]string{{"row", "project", "fold", "label", "risk", "class", "cause",
		"test", "family", "origin", "excluded", "weight", "seed", "outer_fold"}}
	for repeat, predictions := range report.Predictions {
		seed := strconv.FormatUint(report.Settings.Seed+uint64(repeat), 10)
		for _, p := range predictions {
			outer := ""
			if p.Outer != 0 {
				outer = strconv.Itoa(p.Outer)
			}
			table = append(table, []string{
				strconv.Itoa(p.Number), plaintext.Cell(p.Project), strconv.Itoa(p.Fold), string(p.Label), exact(p.Risk), string(p.Class), string(p.Cause),
				plaintext.Cell(p.Name), plaintext.Cell(p.Family), string(p.Origin), p.Excluded, exact(p.Weight), seed, outer})
		}
	}
	return csv.NewWriter(w).WriteAll(table)
}
