package rules_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"neuroflake/internal/analysis/rules"
)

const precisionLead = `
## Measured precision

Each cell gives the share of a rule's tests that are labelled flaky, for any cause, and the counts behind it. These are lower bounds: IDoFT's lists hold
mostly order and hash-order flakes, FlakeFlagger's reruns shuffled nothing, and a flaky test that nobody caught counts against the rule.
The rules were developed on the development checkouts, and never on the held-out ones. Both sets of checkouts have whole projects, FlakeFlagger single
classes, and FlakeBench bare methods. All these labels are public; the [model card](model-card.md#training-data) credits them.
One root cause often fires for many tests of one project, so small counts say little.

`

// precisionTable sets out precision.csv, which bench/figures writes, with a column for each set of labels.
func precisionTable(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("precision.csv")
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	type tier struct{ rule, name string }
	var sets []string
	cells := map[tier]map[string]string{}
	for _, record := range records[1:] {
		set, key := record[0], tier{record[1], record[2]}
		flaky, _ := strconv.ParseFloat(record[3], 64)
		tests, err := strconv.ParseFloat(record[4], 64)
		if err != nil || rules.ByID(key.rule) == nil {
			t.Fatalf("precision.csv: %q has no count, or names no rule", record)
		}
		if !slices.Contains(sets, set) {
			sets = append(sets, set)
		}
		if cells[key] == nil {
			cells[key] = map[string]string{}
		}
		cells[key][set] = fmt.Sprintf("%.0f%% (%.0f of %.0f)", 100*flaky/tests, flaky, tests)
	}
	var table strings.Builder
	fmt.Fprintf(&table, "%s| Rule | Finding | %s |\n|---|---|%s\n", precisionLead, strings.Join(sets, " | "), strings.Repeat("--:|", len(sets)))
	var unmeasured []string
	for _, rule := range rules.All {
		for _, key := range []tier{{rule.ID, "definite"}, {rule.ID, "only ranks"}} {
			if cells[key] == nil {
				if key.name == "definite" && rule.Definite {
					unmeasured = append(unmeasured, "`"+rule.ID+"`")
				}
				continue
			}
			fmt.Fprintf(&table, "| `%s` | %s |", key.rule, key.name)
			for _, set := range sets {
				fmt.Fprintf(&table, " %s |", cells[key][set])
			}
			table.WriteString("\n")
		}
	}
	if unmeasured != nil {
		fmt.Fprintf(&table, "\nNo definite finding has been measured for %s.\n", strings.Join(unmeasured, ", "))
	}
	return table.String()
}
