package eval

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"neuroflake/datasets"
	"neuroflake/features"
)

func TestLeakCheck(t *testing.T) {
	t.Parallel()
	for want, plant := range map[string]func(row *datasets.Row){
		"": func(*datasets.Row) {},
		"flaky layout: tabs": func(row *datasets.Row) {
			if row.Flaky() {
				row.Source = []byte(strings.ReplaceAll(string(row.Source), "    ", "\t"))
			}
		},
		"flaky layout: carriage returns": func(row *datasets.Row) { row.CarriageReturns = row.Flaky() },
		"flaky metadata: id":             func(row *datasets.Row) { row.ID = strconv.Itoa(row.Number + 1000*int(indicator(row.Flaky()))) },
		"time metadata: commit hash in the name": func(row *datasets.Row) {
			if row.Label == features.Time {
				row.Name = "07dfaed6.check"
			}
		},
		"flaky parse-failures: syntax error": func(row *datasets.Row) {
			if !row.Flaky() {
				row.Source = row.Source[:len(row.Source)-len("\n}")]
			}
		},
	} {
		set := loadRows(t, "data", eightProjects())
		for i := range set.Rows {
			plant(&set.Rows[i])
		}
		check, err := mustPrepare(t, Options{}, set).CheckLeaks(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range check.Findings {
			if f.Flagged {
				got = append(got, string(f.Label)+" "+f.Kind+": "+f.Traces[0].Name)
			}
		}
		if check.Flagged != (want != "") || want != "" && !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
