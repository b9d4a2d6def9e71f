package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/testutil/tier"
)

func TestRerunProvesWhatAScanOfTheGoExampleFlags(t *testing.T) {
	t.Parallel()
	tier.Second(t, "sh", "go")
	dir := t.TempDir()
	shellIn(t, dir, 0, fmt.Sprintf("cp -r '%s/.' .", must(filepath.Abs("../../../examples/go"))))
	// The first two of the ranking.
	ids := strings.Fields(shellIn(t, dir, 0, "neuroflake scan stock --format csv | sed -n '2,3s/,.*//p'"))
	var report struct {
		Results []struct{ ID, Verdict string }
	}
	// TestItems passes in half of its runs, so 20 all but surely show both outcomes.
	if err := json.Unmarshal([]byte(shellIn(t, dir, 1, "neuroflake rerun --runs 20 --format json "+strings.Join(ids, " "))), &report); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(report.Results); !strings.Contains(got, "stock#TestItems FLAKE") || !strings.Contains(got, "stock#TestDefaultUnit FLAKE") || len(report.Results) != 2 {
		t.Errorf("got %s", got)
	}
}
