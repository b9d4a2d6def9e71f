package quarantine

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/testreport"
)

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
