package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"neuroflake/internal/testutil/tier"
)

func TestRerunProvesWhatAScanOfTheTypeScriptExampleFlags(t *testing.T) {
	t.Parallel()
	tier.Second(t, "sh", "node")
	dir, top := t.TempDir(), must(filepath.Abs("../../.."))
	shellIn(t, dir, 0, fmt.Sprintf("cp -r '%[1]s/examples/typescript/.' . && ln -s '%[1]s/.tools/runners/node_modules' .", top))
	const flagged = `"$(neuroflake scan src/receipt.test.ts --context src --format csv | sed -n '2s/,.*//p')"`
	var report struct {
		Results []struct{ ID, Verdict string }
	}
	if err := json.Unmarshal([]byte(shellIn(t, dir, 1, "neuroflake rerun --runs 2 --no-suite --experiment CLOCK --format json "+flagged)), &report); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(report.Results); got != "[{src/receipt.test.ts#a receipt > shows the local day FLAKE}]" {
		t.Errorf("got %s", got)
	}
}
