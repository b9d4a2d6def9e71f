package testreport

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func testsAndProblems(r *Report) (text string) {
	for _, test := range r.Tests {
		text += fmt.Sprintf("%s %s; ", test.FullID(), test.Outcome())
	}
	for _, problem := range r.Problems {
		text += string(problem.Kind) + "; "
	}
	return text
}

const cargoOutput = `     Running unittests src/lib.rs (target/debug/deps/my_shop-0123456789abcdef)

running 4 tests
test a::slow ... ignored, needs a server
test a::panics - should panic ... ok
test a::noisy ... a child's outputFAILED
test a::quotes ... FAILED

failures:

---- a::quotes stdout ----
thread 'a::quotes' panicked at src/lib.rs:9:5:
wrong total

failures:
    a::noisy
    a::quotes

test result: FAILED. 1 passed; 2 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s

     Running ` + "`/my shop/target/debug/deps/till-0123456789abcdef --nocapture`" + `

running 2 tests
test opens ... 
   Doc-tests my_shop

running 1 test
test src/lib.rs - total (line 3) ... ok

test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
`

func TestReadLibtest(t *testing.T) {
	t.Parallel()
	const want = "my-shop#a::slow skipped; my-shop#a::panics passed; my-shop#a::noisy failed; my-shop#a::quotes failed; " +
		"till#opens skipped; my_shop::doc#src/lib.rs - total (line 3) passed; aborted; "
	for _, log := range []string{cargoOutput, strings.ReplaceAll(cargoOutput, "\n", "\r\n")} {
		report := ReadLibtest(log, map[string]string{"my_shop-0123456789abcdef": "my-shop"})
		if got := testsAndProblems(report); got != want || !strings.Contains(report.Tests[3].Failures()[0].Message, "wrong total") {
			t.Errorf("got %s", got)
		}
	}
}

const jestOutput = `{"success": false, "testResults": [
	{"name": "a.test.js", "status": "failed", "message": "● Test suite failed to run\n\nError: afterAll broke", "assertionResults": [
		{"ancestorTitles": ["cart"], "title": "adds", "status": "failed", "failureMessages": ["Error: no"]},
		{"ancestorTitles": ["cart"], "title": "adds", "status": "passed"},
		{"title": "retried", "status": "passed", "invocations": 2},
		{"title": "later", "status": "todo"}]},
	{"name": "empty.test.js", "status": "failed"}]}`

func readJest(t testing.TB, text string) (*Report, error) {
	path := filepath.Join(t.TempDir(), "jest.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadJestJSON(path, Jest, "/")
}

func TestReadJestJSON(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"\ufeff" + jestOutput:                       "a.test.js#cart adds failed; a.test.js#cart adds (2) passed; a.test.js#retried flaky; a.test.js#later skipped; a.test.js# failed; empty.test.js# failed; ",
		`{"success": false}`:                        "unlisted-failures; ",
		`{"success": true, "wasInterrupted": true}`: "aborted; ",
	} {
		if report, err := readJest(t, text); err != nil || testsAndProblems(report) != want {
			t.Errorf("got %v, %v; want %s", report, err, want)
		}
	}
	if _, err := readJest(t, jestOutput[:100]); err == nil || !strings.Contains(err.Error(), "jest.json") {
		t.Errorf("half a report gave %v", err)
	}
}

func FuzzRunnersOwnFormats(f *testing.F) {
	f.Add(cargoOutput)
	f.Add(jestOutput)
	f.Fuzz(func(t *testing.T, text string) {
		tests := ReadLibtest(text, nil).Tests
		if report, err := readJest(t, text); err == nil {
			tests = append(tests, report.Tests...)
		}
		for _, test := range tests {
			if test.Outcome().Unsuccessful() && (test.PassedInTheEnd() || len(test.Failures()) == 0) {
				t.Errorf("%s failed without a failure", test.ID)
			}
		}
	})
}
