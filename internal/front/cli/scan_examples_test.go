package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"neuroflake/internal/testutil/tier"
)

func TestRerunProvesWhatAScanOfAnExampleFlags(t *testing.T) {
	t.Parallel()
	top := must(filepath.Abs("../../.."))
	for name, example := range map[string]struct {
		runner, scan, rerun string
		want                []string
	}{
		// TestItems passes in half of its runs, so 20 all but surely show both outcomes.
		"go": {"go", "stock", "--runs 20", []string{"example.com/depot/stock#TestDefaultUnit FLAKE", "example.com/depot/stock#TestItems FLAKE"}},
		"python": {top + "/.tools/runners/venv/bin/pytest", "tests/test_pricing.py --context .", "--runs 2 --experiment ORDERING",
			[]string{"tests.test_pricing#test_label FLAKE", "tests.test_pricing.PriceTest#test_list_price FLAKE"}},
		"typescript": {"node", "src/receipt.test.ts --context src", "--runs 2 --no-suite --experiment CLOCK",
			[]string{"src/receipt.test.ts#a receipt > shows the local day FLAKE"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name != "go" {
				tier.Long(t)
			}
			tier.Second(t, "sh", example.runner)
			dir := t.TempDir()
			shellIn(t, dir, 0, fmt.Sprintf("cp -r '%[1]s/examples/%[2]s/.' . && ln -s '%[1]s/.tools/runners/node_modules' .", top, name))
			var scanned struct {
				Findings []struct{ Tests []string }
			}
			if err := json.Unmarshal([]byte(shellIn(t, dir, 0, "neuroflake scan --format json "+example.scan)), &scanned); err != nil {
				t.Fatal(err)
			}
			command := fmt.Sprintf("VIRTUAL_ENV='%s/.tools/runners/venv' neuroflake rerun --format json %s", top, example.rerun)
			for _, finding := range scanned.Findings {
				command += " '" + finding.Tests[0] + "'"
			}
			var report struct {
				Results []struct{ ID, Verdict string }
			}
			if err := json.Unmarshal([]byte(shellIn(t, dir, 1, command)), &report); err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, result := range report.Results {
				got = append(got, result.ID+" "+result.Verdict)
			}
			if slices.Sort(got); !slices.Equal(got, example.want) {
				t.Errorf("got %q", got)
			}
		})
	}
}
