package baseline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/predict/scan"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func risky(id, file string, hazards ...string) scan.Test {
	return scan.Test{ID: id, File: file, Class: features.AsyncWait, Hazards: hazards}
}

func TestOnlyNewRisksShow(t *testing.T) {
	b, err := Read("testdata/baseline-v1.json")
	check(t, err)
	t.Chdir(t.TempDir())
	check(t, os.Mkdir("a", 0o755))
	check(t, os.WriteFile("a/ATest.java", nil, 0o644))
	expect := func(name string, test scan.Test, want bool) {
		d := &scan.Document{Tests: []scan.Test{test}}
		if b.Apply(d, scan.NewLocator()); (d.Summary.Baselined == 1) != want {
			t.Errorf("%s: %+v", name, d.Summary)
		}
	}
	expect("same", risky("p.ATest#waits", "a/ATest.java", "fixed-port", "fixed-sleep"), true)
	expect("a hazard less", risky("p.ATest#waits", "a/../a/ATest.java", "fixed-sleep"), true)
	expect("a new hazard", risky("p.ATest#waits", "a/ATest.java", "fixed-sleep", "hash-order"), false)
	expect("another test", risky("p.ATest#other", "a/ATest.java", "fixed-sleep"), false)
	expect("copied to another module", risky("p.ATest#waits", "b/ATest.java"), false)
	check(t, os.Remove("a/ATest.java"))
	expect("moved to another module", risky("p.ATest#waits", "b/ATest.java"), true)
}

func TestWritesVersion1(t *testing.T) {
	want, err := os.ReadFile("testdata/baseline-v1.json")
	check(t, err)
	t.Chdir(t.TempDir())
	d := &scan.Document{Tests: []scan.Test{risky("p.ATest#waits", "a/ATest.java", "fixed-port", "fixed-sleep"),
		{ID: "safe", Class: features.NonFlaky}, {ID: "off", Disabled: true}, {ID: "excused", Suppressed: "why"}}}
	check(t, New(d, scan.NewLocator(), scan.Gate{}.Catches).Write("b.json"))
	if got, _ := os.ReadFile("b.json"); string(got) != string(want) {
		t.Errorf("wrote\n%s", got)
	}
}

func TestUnusableFiles(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "b.json")
	for text, want := range map[string]string{`{"schema":2,"accepted":{}}`: "upgrade", `{"schema":1,"tests":[]}`: "not a baseline", "<<<<<<< HEAD": "not a baseline"} {
		check(t, os.WriteFile(path, []byte(text), 0o644))
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", text, err)
		}
	}
}
