package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/execute/fix"
	"neuroflake/internal/testutil/tier"
)

// The first hunt is a stored one, since on a busy machine a live one may prove the race without its cause.
func TestFixRepairsEveryFlakeOfTheExample(t *testing.T) {
	t.Parallel()
	tier.Second(t, "sh", "mvn", "git")
	dir := t.TempDir()
	shellIn(t, dir, 0, fmt.Sprintf("git init -q && cp -r '%[1]s/pom.xml' '%[1]s/src' . && cp '%s' hunt.json && cp -r src before",
		must(filepath.Abs("../../../examples/shop")), must(filepath.Abs("testdata/shop-hunt.json"))))
	const entry = "version: 1\nentries:\n  - {test: 'com.example.shop.CartTest#listsItsItems', category: HASH_ORDER, owner: ada, deadline: 2100-01-01, any_failure: true}\n"
	if err := os.WriteFile(filepath.Join(dir, "quarantine.yaml"), []byte(entry), 0o600); err != nil {
		t.Fatal(err)
	}
	var report fix.Report
	out := shellIn(t, dir, 0, "neuroflake fix --from hunt.json --production --write --quarantine quarantine.yaml -o text=fix.patch -o json=-")
	if err := json.Unmarshal([]byte(out), &report); err != nil || len(report.Patches) != 5 || !report.Written {
		t.Fatalf("%v: %s", err, out)
	}
	for _, patch := range report.Patches {
		if isQuarantined := strings.HasSuffix(patch.Tests[0], "#listsItsItems"); isQuarantined != (len(patch.NeedlessQuarantine) == 1) {
			t.Errorf("%s makes these entries needless: %v", patch.Description, patch.NeedlessQuarantine)
		}
	}
	if second := huntIn(t, dir, 0, "--no-history --budget 20m"); second.Tests != 10 || len(second.NotReached)+len(second.Unconfirmed) > 0 {
		t.Errorf("the second hunt gave %+v", second)
	}
	shellIn(t, dir, 0, "mv src written && mv before src && git apply fix.patch && diff -r src written")
}

func TestFixProvesANamedTestFirst(t *testing.T) {
	t.Parallel()
	tier.Second(t, "sh", "go")
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module shop\ngo 1.22\n", "cart_test.go": strings.Replace(goSuite, "os.Exit(3)", "_ = os.Args", 1)} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	out := shellIn(t, dir, 1, "neuroflake fix --no-history TestEmpty TestFills")
	if !strings.Contains(out, "Not repaired: ORDERING") || !strings.Contains(out, "no experiment made it fail") || strings.Contains(out, "TestExits") {
		t.Error(out)
	}
}
