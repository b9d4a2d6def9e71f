package testreport

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

const mixedXML = `<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="p.A">
<testcase classname="p.A" name="café" time="1,5"/>
<testcase classname="p.A" name="b"><failure type="E" message="no">trace
more</failure></testcase>
</testsuite>
`

func read(t *testing.T, text string) *Report {
	t.Helper()
	report, err := Read("r", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// events writes lines of "action test output" as the events of package p. A dash is no test.
func events(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		fields := append(strings.SplitN(line, " ", 3), "-", "")
		fmt.Fprintf(&text, `{"Action":%q,"Package":"p","Test":%q,"Output":%q}`+"\n", fields[0], strings.TrimPrefix(fields[1], "-"), fields[2]+"\n")
	}
	return text.String()
}

func kinds(report *Report) []ProblemKind {
	var found []ProblemKind
	for _, problem := range report.Problems {
		found = append(found, problem.Kind)
	}
	return found
}

func TestSavedFormsReadAlike(t *testing.T) {
	t.Parallel()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(mixedXML)
	want := read(t, mixedXML)
	for name, text := range map[string]string{"bom": "\ufeff" + mixedXML, "crlf": strings.ReplaceAll(mixedXML, "\n", "\r\n"), "utf-16": wide} {
		got := read(t, text)
		if got.Digest != want.Digest || got.Tests[0].ID != "p.A#café" || got.Tests[0].Attempts[0].Duration.Seconds() != 1.5 {
			t.Errorf("%s: %+v", name, got.Tests[0])
		}
	}
}

func TestControlCharactersDoNotSpoilAReport(t *testing.T) {
	t.Parallel()
	report := read(t, "<testsuite><testcase name='a'><failure message='&#27;[31mred\x1b[0m &#0;\x07'/></testcase></testsuite>")
	if got := report.Tests[0].Attempts[0].Failure.Message; got != "red ??" {
		t.Errorf("message %q", got)
	}
}

func TestEveryPrefixIsTruncatedOrRefused(t *testing.T) {
	t.Parallel()
	for _, whole := range []string{mixedXML, events("start", "run A", "pass A", "run B", "pass B", "pass")} {
		whole = strings.TrimSpace(whole)
		for end := range len(whole) {
			if report, err := Read("r", strings.NewReader(whole[:end])); err == nil && report.Problem(Truncated) == nil {
				t.Errorf("accepted as complete: %s", whole[:end])
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		" \n":                                  "empty",
		`<?xml version="1.0" encoding="x-1"?>`: `encoding "x-1" is unknown`,
		"<\x00t\x00e\x00":                      "UTF-16",
		"<project/>":                           "root element is <project>",
		`{"name": "x"}`:                        "not a test report",
		"<testsuite><a></b></testsuite>":       "line 1",
		"<testsuite>" + strings.Repeat("<a>", 300):              "limit of 200",
		`<!DOCTYPE t [<!ENTITY e "x">]><testsuite name="&e;"/>`: "entity",
	} {
		if _, err := Read("r.xml", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "r.xml: ") {
			t.Errorf("%.40q: error %v, want %q", text, err, want)
		}
	}
}

func TestProblems(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		text string
		want []ProblemKind
	}{
		"panic":          {events("run A", "output A panic: boom", "fail A", "fail"), []ProblemKind{Aborted}},
		"printed panic":  {events("run A", "output A panic: recovered", "pass A", "pass"), nil},
		"exit in a test": {events("run A", "fail"), []ProblemKind{Aborted}},
		"exit in main":   {events("run A", "pass A", "fail"), []ProblemKind{SetupFailed}},
		"race outside":   {events("run A", "fail A", "output - WARNING: DATA RACE", "fail"), []ProblemKind{SetupFailed}},
		"spoilt event":   {events("run A", "pass A", "pass") + `12:00 {"Action":"fail"}`, []ProblemKind{Truncated}},
		"restarted":      {events("start", "run A", "pass A", "start", "pass"), []ProblemKind{Truncated}},
		"old build":      {"# q\nq.go:1:2: bad\nFAIL\tq [build failed]\n" + events("run A", "pass A", "pass"), []ProblemKind{BuildFailed}},
		"suite error":    {`<testsuite><error message="x"/><testcase name="a"/></testsuite>`, []ProblemKind{SetupFailed}},
		"header only":    {`<testsuites errors="1"><testsuite errors="1"><testcase name="a"/></testsuite></testsuites>`, []ProblemKind{Unlisted}},
	} {
		if got := kinds(read(t, c.text)); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestRepeatedNames(t *testing.T) {
	t.Parallel()
	const twice = `<testcase classname="c" name="a"><failure/></testcase><testcase classname="c" name="a"/>`
	row := func(status string) string {
		return `<test-method name="m" ` + status + `><value>Row@1a2b3c</value></test-method>`
	}
	for name, c := range map[string]struct {
		text string
		want Counts
	}{
		"retry":           {`<testsuite>` + twice + `</testsuite>`, Counts{Tests: 1, Flaky: 1}},
		"jest titles":     {`<testsuites name="jest tests"><testsuite name="s">` + twice + `</testsuite></testsuites>`, Counts{Tests: 2, Passed: 1, Failed: 1}},
		"pytest teardown": {`<testsuite name="pytest">` + twice + `</testsuite>`, Counts{Tests: 1, Failed: 1}},
		"testng rows":     {`<testng-results>` + row(`status="FAIL"`) + row(`status="PASS"`) + `</testng-results>`, Counts{Tests: 2, Passed: 1, Failed: 1}},
		"testng retry":    {`<testng-results>` + row(`status="SKIP" retried="true"`) + row(`status="PASS"`) + `</testng-results>`, Counts{Tests: 1, Flaky: 1}},
	} {
		if got := read(t, c.text).Counts(); got != c.want {
			t.Errorf("%s: %+v, want %+v", name, got, c.want)
		}
	}
}

func TestGoDetails(t *testing.T) {
	t.Parallel()
	report := read(t, events("run A", "run A/x", "output A/x a_test.go:3: bad", "fail A/x", "fail A",
		"run B", "output B b_test.go:9: own", "run B/y", "fail B/y", "fail B", "fail"))
	for _, test := range report.Tests {
		if got := test.Attempts[0].Failure.Inherited; got != (test.FullID() == "p#A") {
			t.Errorf("%s: inherited is %v", test.FullID(), got)
		}
	}
	if !read(t, events("run A", "pass A", "output - ok  \tp\t(cached)", "pass")).Tests[0].Cached {
		t.Error("a replayed pass is not marked")
	}
	if !read(t, events("run A")).Tests[0].Attempts[0].Failure.Cut {
		t.Error("a test at the end of a truncated stream is not marked")
	}
}

func TestFind(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a/surefire-reports/TEST-A.xml": mixedXML, "a/surefire-reports/testng-results.xml": "<testng-results/>",
		"a/surefire-reports/junitreports/TEST-A.xml": mixedXML, "a/summary.xml": "<summary/>", "b/pom.xml": "<project/>", "b/package.json": "{}", "d/report.xml": "Killed",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for report, err := range Find([]string{"a", "a/*/TEST-*.xml", "b", "c/*.xml", "d"}).Reports(nil) {
		if err != nil {
			got = append(got, err.Error())
		} else {
			got = append(got, filepath.ToSlash(report.Path))
		}
	}
	if want := []string{"c/*.xml: no file matches", "a/surefire-reports/TEST-A.xml", "b: the folder holds no report",
		filepath.Join("d", "report.xml") + ": " + ErrNotReport.Error()}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(mixedXML))
	f.Add([]byte(events("start", "run A", "run A/b", "output A/b x.go:1: no", "fail A/b", "fail A", "fail")))
	f.Add([]byte(`<testng-results><test-method name="m" status="FAIL"><value>1</value><exception class="E"><message>m</message></exception></test-method></testng-results>`))
	f.Add([]byte(`<testsuites name="jest tests"><testcase name="a{b}"><flakyError><stackTrace>at a.B.c(B.java:1)</stackTrace></flakyError><skipped/></testcase></testsuites>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		Diagnostics(string(data))
		CargoFailures(string(data))
		report, err := Read("r", bytes.NewReader(data))
		if err != nil {
			return
		}
		for _, test := range report.Tests {
			if len(test.Attempts) == 0 {
				t.Fatalf("%s has no attempt", test.ID)
			}
			for _, attempt := range test.Attempts {
				if attempt.Outcome.Unsuccessful() && (attempt.Failure.Signature() == "" || strings.Contains(attempt.Failure.Signature(), "\n")) {
					t.Fatalf("signature %q", attempt.Failure.Signature())
				}
			}
		}
	})
}

func TestTestNGNamesWhatSurefireLeftNameless(t *testing.T) {
	t.Parallel()
	surefire := func(name string) string {
		return `<testsuite><testcase classname="p.A" name="` + name + `"/><testcase classname="p.A" name="` + name + `"><failure/></testcase></testsuite>`
	}
	native := func(second string) string {
		return `<testng-results><class name="p.A"><test-method name="a" status="PASS"/><test-method name="b" status="` + second + `"/></class></testng-results>`
	}
	for name, c := range map[string]struct{ surefire, native, want string }{
		"the same run":              {surefire("(p.A)"), native("FAIL"), "testng-results.xml"},
		"a run without the failure": {surefire("(p.A)"), native("PASS"), "TEST-TestSuite.xml"},
		"cut short":                 {surefire("(p.A)"), strings.TrimSuffix(native("FAIL"), "</testng-results>"), "TEST-TestSuite.xml"},
		"named already":             {surefire("a"), native("FAIL"), "TEST-TestSuite.xml"},
	} {
		dir := filepath.Join(t.TempDir(), "surefire-reports")
		if err := errors.Join(os.Mkdir(dir, 0o777), os.WriteFile(filepath.Join(dir, "TEST-TestSuite.xml"), []byte(c.surefire), 0o666),
			os.WriteFile(filepath.Join(dir, "testng-results.xml"), []byte(c.native), 0o666)); err != nil {
			t.Fatal(err)
		}
		for _, arg := range []string{dir, filepath.Join(dir, "TEST-*.xml")} {
			if got := Find([]string{arg}).Paths; !slices.Equal(got, []string{filepath.Join(dir, c.want)}) {
				t.Errorf("%s: %s gives %v, want %s", name, arg, got, c.want)
			}
		}
	}
}

func TestDeclaredCharsets(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		charset        encoding.Encoding
		passes, breaks string
	}{
		"Shift_JIS":    {japanese.ShiftJIS, "税", "最"},
		"windows-1251": {charmap.Windows1251, "тест", "сумма"},
		"ISO-8859-1":   {charmap.ISO8859_1, "café", "cafè"},
		"UTF-16":       {encoding.Nop, "税", "最"},
	} {
		text, err := c.charset.NewEncoder().String(`<?xml version="1.0" encoding="` + name + `"?><testsuite name="p.T">` +
			`<testcase name="` + c.breaks + `"><failure/></testcase><testcase name="` + c.passes + `"/></testsuite>`)
		if err != nil {
			t.Fatal(err)
		}
		if tests := read(t, text).Tests; len(tests) != 2 || tests[0].ID != "p.T#"+c.breaks || tests[1].ID != "p.T#"+c.passes {
			t.Errorf("%s: %+v", name, tests[0])
		}
	}
}
