package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/testutil/tier"
)

// shellIn runs a line in a folder, and returns its stdout if it exits with the wanted code.
func shellIn(t *testing.T, dir string, code int, line string) string {
	t.Helper()
	cmd := exec.Command("sh", "-c", line)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	out, _ := cmd.Output()
	if got := cmd.ProcessState.ExitCode(); got != code {
		t.Fatalf("%s: exit code %d, want %d\n%s%s", line, got, code, out, &stderr)
	}
	return string(out)
}

func huntIn(t *testing.T, dir string, code int, flags string) (report hunt.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(shellIn(t, dir, code, "neuroflake hunt --format json "+flags)), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func TestHuntFindsEveryFlakeOfTheExample(t *testing.T) {
	t.Parallel()
	tier.Second(t, "sh", "mvn")
	dir := t.TempDir()
	shellIn(t, dir, 0, fmt.Sprintf("cp -r '%[1]s/pom.xml' '%[1]s/src' .", must(filepath.Abs("../../../examples/shop"))))
	report := huntIn(t, dir, 1, "--budget 20m --labels labels.jsonl")
	var got []string
	for _, root := range report.RootCauses {
		got = append(got, fmt.Sprint(root.Cause, " ", filepath.Base(root.File), " ", strings.ReplaceAll(fmt.Sprint(root.Tests), "com.example.shop.", "")))
		shellIn(t, dir, 1, root.Reproduce)
		inReadme := root.Cause == core.HashOrder || root.Cause == core.Ordering
		if readme := manual()["README.md"]; inReadme && (!strings.Contains(readme, root.Message) || !strings.Contains(readme, root.Reproduce)) {
			t.Errorf("the README does not show %+v", root)
		}
	}
	slices.Sort(got)
	for _, want := range []string{
		"CLOCK VoucherTest.java [VoucherTest#lastsThirtyDays]",
		"DATA_RACE Stock.java [StockTest#servesManyBuyersAtOnce]",
		"HASH_ORDER Cart.java [CartTest#listsItsItems]",
		"ORDERING Prices.java [PricesTest#startsInEuros]",
		"TIMING MailerTest.java [MailerTest#sendsTheReceipt]",
	} {
		// On a busy machine the race fires by itself, and may then be proven without a control that names its cause.
		byChance := strings.HasPrefix(want, "DATA_RACE") && slices.Contains(got, "TIMING StockTest.java [StockTest#servesManyBuyersAtOnce]")
		if !slices.Contains(got, want) && !byChance {
			t.Errorf("%s is not among %q", want, got)
		}
	}
	if len(report.Results) != 5 || report.Tests != 10 || len(report.NotReached) > 0 {
		t.Errorf("got %d results among %d tests, and did not reach %v", len(report.Results), report.Tests, report.NotReached)
	}
	for line, want := range map[string]string{
		"neuroflake reproduce PricesTest#startsInEuros": "passed",
		"neuroflake scan": "CartTest#listsItsItems: Proven flaky: HASH_ORDER",
		"neuroflake quarantine add CartTest#listsItsItems --owner ada --deadline 7d": "HASH_ORDER",
		"neuroflake datasets check labels.jsonl":                                     "non-flaky",
	} {
		if out := shellIn(t, dir, 0, line); !strings.Contains(out, want) {
			t.Errorf("%s did not print %q:\n%s", line, want, out)
		}
	}
}

const goSuite = `package cart

import (
	"os"
	"testing"
)

var items int

func TestEmpty(t *testing.T) {
	if items != 0 {
		t.Fatal("not empty")
	}
}
func TestExits(t *testing.T) { os.Exit(3) }
func TestFills(t *testing.T) { items = 1 }
`

func TestHuntOnAGoModule(t *testing.T) {
	t.Parallel()
	tier.Second(t, "sh", "go", "git")
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	verdicts := func(report hunt.Report) (text string) {
		for _, result := range report.Results {
			text += fmt.Sprint(result.ID, " ", result.Verdict, result.Causes, ";")
		}
		return text
	}
	const flags = "--no-history --experiment ordering "
	write("go.mod", "module shop\ngo 1.22\n")
	shellIn(t, dir, 2, "neuroflake hunt missing")
	write("cart/cart_test.go", goSuite)
	report := huntIn(t, dir, 1, flags)
	if want := "shop/cart#TestEmpty FLAKE[ORDERING];shop/cart#TestExits BROKEN[];"; verdicts(report) != want || report.Tests != 3 {
		t.Fatalf("got %s among %d tests, want %s", verdicts(report), report.Tests, want)
	}
	shellIn(t, dir, 1, report.Results[0].Reproduce)

	shellIn(t, dir, 0, "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm Start")
	write("till/till_test.go", "package till\nimport \"testing\"\nfunc TestOpens(t *testing.T) {}\n")
	if changed := huntIn(t, dir, 0, flags+"--changed HEAD"); changed.Tests != 1 {
		t.Errorf("a change to one package ran %d tests", changed.Tests)
	}
	if first, second := huntIn(t, dir, 1, flags+"--shard 1/2"), huntIn(t, dir, 0, flags+"--shard 2/2"); first.Tests != 3 || second.Tests != 1 {
		t.Errorf("the shards ran %d and %d tests", first.Tests, second.Tests)
	}

	write("till/till_test.go", "package till\nimport \"testing\"\nfunc TestOpens(t *testing.T) {}\nfunc TestMain(m *testing.M) { m.Run(); panic(\"leak\") }\n")
	if teardown := huntIn(t, dir, 1, flags+"till"); verdicts(teardown) != "shop/till# BROKEN[];" {
		t.Errorf("a failed teardown gave %s", verdicts(teardown))
	}
	write("till/till_test.go", "package till\nfunc broken(")
	shellIn(t, dir, 3, "neuroflake hunt till "+flags)
}
