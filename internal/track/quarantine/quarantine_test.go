package quarantine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

// versionOne is a file of the first release, which must always load.
const versionOne = `# Our list.
version: 1
entries:
  # Waits for a ticket.
  - test: p.A#slow
    category: TIMING
    owner: '@handle'
    deadline: 2030-01-31
    signatures: ['E: late']
  - test: p.A#rows
    cases: ['[1]']
    category: CLOCK
    owner: handle@example.com
    deadline: "2030-01-31"
    signatures: ['E: late']
  - test: p#TestGo
    category: DATA_RACE
    owner: handle
    deadline: 2030-01-31
    signatures: ['a_test.go: late']
`

func TestGate(t *testing.T) {
	list, err := parse([]byte(versionOne))
	if err != nil {
		t.Fatal(err)
	}
	const late, wrong, ok = `<failure type="E" message="late"/>`, `<failure type="E" message="wrong"/>`, `<testcase classname="p.A" name="ok"/>`
	test := func(name, body string) string {
		return `<testcase classname="p.A" name="` + name + `">` + body + `</testcase>`
	}
	suite := func(tests ...string) string { return "<testsuite>" + strings.Join(tests, "") + "</testsuite>" }
	goRun := func(parentOutput string) string {
		return strings.NewReplacer("A:", `{"Package":"p","Action":`, "T:", `,"Test":`, "O:", `,"Output":`, ";", "}\n").Replace(
			`A:"run"T:"TestGo";A:"run"T:"TestGo/x";A:"output"T:"TestGo/x"O:"a_test.go:4: late\n";A:"fail"T:"TestGo/x";` +
				`A:"output"T:"TestGo"O:"` + parentOutput + `\n";A:"fail"T:"TestGo";A:"fail";`)
	}
	lastMinute := time.Date(2030, 1, 31, 23, 59, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		report string
		gate   Gate
		// blocks is part of the reason, or empty for a pass.
		blocks string
	}{
		"all pass":            {report: suite(ok)},
		"known failure":       {report: suite(ok, test("slow", late)), gate: Gate{ExitCode: 1, Now: lastMinute}},
		"known row":           {report: suite(test("rows[1]", late))},
		"known subtest":       {report: goRun("")},
		"allowed retry":       {report: suite(test("other", late), test("other", "")), gate: Gate{AllowRetried: true}},
		"overdue":             {suite(test("slow", late)), Gate{Now: lastMinute.Add(time.Minute)}, "ended on"},
		"other test":          {suite(test("slowly", late)), Gate{}, "not quarantined"},
		"other row":           {suite(test("rows[2]", late)), Gate{}, "another module or case"},
		"other module":        {suite(test("slow", late)), Gate{Module: "b"}, "another module or case"},
		"other failure":       {suite(test("slow", wrong)), Gate{}, "new kind"},
		"other in a rerun":    {suite(test("slow", late+`<rerunFailure message="wrong"/>`)), Gate{}, "new kind"},
		"other in teardown":   {suite(test("slow", late+`<error message="wrong"/>`)), Gate{}, "new kind"},
		"parent fails too":    {goRun("a_test.go:9: wrong"), Gate{}, "new kind"},
		"retry":               {suite(test("other", late), test("other", "")), Gate{}, "retry"},
		"pass, then failure":  {suite(test("other", ""), test("other", late)), Gate{AllowRetried: true}, "not quarantined"},
		"set-up":              {suite(ok, test("", late)), Gate{}, "set up"},
		"truncated":           {"<testsuite>" + ok, Gate{}, "truncated"},
		"no tests":            {suite(), Gate{}, "no test ran"},
		"only skips":          {suite(test("slow", "<skipped/>")), Gate{}, "no test ran"},
		"too few":             {suite(ok), Gate{MinTests: 2}, "at least 2"},
		"unexplained exit":    {suite(ok), Gate{ExitCode: 1}, "no failure"},
		"killed after flakes": {suite(test("slow", late)), Gate{ExitCode: 137}, "137"},
	} {
		report, err := testreport.Read("r", strings.NewReader(c.report))
		if err != nil {
			t.Fatal(name, err)
		}
		c.gate.List, c.gate.Project = list, &checkout.Checkout{Root: t.TempDir()}
		c.gate.Add(t.Context(), report)
		if d := c.gate.Decide(); d.Passed != (c.blocks == "") || !strings.Contains(fmt.Sprint(d.Blocking), c.blocks) {
			t.Errorf("%s: %+v", name, d)
		}
	}
}

func TestInvalidFiles(t *testing.T) {
	for _, c := range [][3]string{
		{"version: 1", "version: 2\nnew: field", "upgrade"},
		{"version: 1", "", "version: 1"},
		{"cases:", "case:", "line 11"},
		{"TIMING", "SLOW", "line 5: p.A#slow: the category"},
		{"'@handle'", "'@org/payments'", "team"},
		{"2030-01-31", "next sprint", "not a date"},
		{"2030-01-31", "2030-02-31", "not a date"},
		{"['E: late']", "[]", "signatures"},
		{"p.A#rows", "p.A#slow", "twice"},
		{"  - test: p#TestGo", "---\nentries:\n  - test: p#TestGo", "more than one"},
	} {
		if _, err := parse([]byte(strings.Replace(versionOne, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: error %v, want %q", c[1], err, c[2])
		}
	}
}

func TestEditsKeepCommentsAndEachOther(t *testing.T) {
	path := filepath.Join(t.TempDir(), "q.yaml")
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(versionOne, "\n", "\r\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	var editors sync.WaitGroup
	for _, test := range []string{"a#1", "b#2: [x]\n- y", "z#3", "p.A#slow"} {
		editors.Go(func() {
			entry := &Entry{Test: test, Category: "CLOCK", Owner: "handle", Deadline: "2031-01-01", Signatures: []string{"# no comment"}}
			if err := Edit(path, func(l *List) error { return l.Renew(entry) }); err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	list, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(path)
	if len(list.Entries) != 6 || !slices.Equal(list.ofTest("p.A#slow")[0].Signatures, []string{"# no comment", "E: late"}) ||
		!strings.Contains(string(text), "# Our list.") || !strings.Contains(string(text), "# Waits for a ticket.") {
		t.Errorf("%s", text)
	}
}

func TestOwnerIsOnePerson(t *testing.T) {
	for _, owner := range []string{"@handle", "handle@team.example.com", "Given Family", "steam", "Dev Family"} {
		if err := checkOwner(owner); err != nil {
			t.Error(err)
		}
	}
	for _, owner := range []string{"", "@", "@org/web", "Platform Team", "team-pay", "qa@example.com", "TBD", "@a @b", "a, b", "dependabot[bot]"} {
		if checkOwner(owner) == nil {
			t.Errorf("%q passes for a person", owner)
		}
	}
}

func TestCodeOwners(t *testing.T) {
	const rules = "* @any\n*.java @java # note\n/docs/* @docs\nbuild/ @build\n/free/\n[Section]\n"
	for file, want := range map[string]string{"a.go": "@any", "x/A.java": "@java", "docs/a.md": "@docs", "docs/x/a.md": "@any", "x/build/y/A.java": "@build", "free/a": ""} {
		if got := strings.Join(codeOwners(rules, file), " "); got != want {
			t.Errorf("%s: %q, want %q", file, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(versionOne))
	f.Add([]byte("version: 1\nentries:\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if list, err := parse(text); err == nil && slices.ContainsFunc(list.Entries, func(e *Entry) bool { return e.validate() != nil }) {
			t.Error("an invalid entry was loaded")
		}
	})
}
