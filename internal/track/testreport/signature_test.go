package testreport

import (
	"fmt"
	"strings"
	"testing"
)

func javaFailure(message, method string, line int) *Failure {
	return NewFailure("", "", fmt.Sprintf("%s\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat p.ATest.%s(ATest.java:%d)", message, method, line))
}

func TestRepetitionsShareASignature(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]string{
		{"a.TimeoutException: no reply in 5003 ms", "a.TimeoutException: no reply in 5120 ms"},
		{"AssertionError: expected:<1000> but was:<987>", "AssertionError: expected:<1000> but was:<992>"},
		{"assert 97 == 100\n + where 97 = count()", "assert 98 == 100\n + where 98 = count()"},
		{"a.BindException: 127.0.0.1:40312 in Job@1b6d3586", "a.BindException: 127.0.0.1:51000 in Job@4554617c"},
		{"Error: /tmp/junit123/a at 2026-01-02T03:04:05Z", "Error: /tmp/junit987/a at 2026-02-03T04:05:06Z"},
	} {
		if a, b := javaFailure(pair[0], "m", 10).Signature(), javaFailure(pair[1], "m", 25).Signature(); a != b {
			t.Errorf("%q differs from %q", a, b)
		}
	}
}

func TestOtherFailuresHaveOtherSignatures(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("word ", 3000)
	seen := map[string]bool{}
	for _, failure := range []*Failure{
		javaFailure("AssertionError: expected:<1> but was:<2>", "m", 10),
		javaFailure("AssertionError: expected:<1> but was:<0>", "m", 10),
		javaFailure("AssertionError: expected:<200> but was:<500>", "m", 10),
		javaFailure("AssertionError: expected:<200> but was:<503>", "m", 10),
		javaFailure("AssertionError: expected:<1000> but was:<987>", "m", 10),
		javaFailure("AssertionError: expected:<1000> but was:<0>", "m", 10),
		goFailure("a_test.go:5:\nError Trace:\t/x/a_test.go:5\nError:\tShould be true\nTest:\tTestA\n"),
		goFailure("a_test.go:6:\nError Trace:\t/x/a_test.go:6\nError:\tShould be true\nTest:\tTestA\n"),
		javaFailure("AssertionError: expected:<5> but was:<2>", "m", 10),
		javaFailure("AssertionError: expected:<1> but was:<null>", "m", 10),
		javaFailure("AssertionError: expected:<1> but was:<2>", "setUp", 10),
		javaFailure("IllegalStateException: expected:<1> but was:<2>", "m", 10),
		javaFailure("AssertionError: expected: <true> but was: <false>", "m", 10),
		javaFailure("AssertionError: expected: <true> but was: <false>", "m", 11),
		javaFailure("AssertionError", "m", 10),
		javaFailure("AssertionError", "m", 11),
		javaFailure("Error: status 500", "m", 10),
		javaFailure("Error: status 503", "m", 10),
		javaFailure("Error: "+long+"a", "m", 10),
		javaFailure("Error: "+long+"b", "m", 10),
		NewFailure("E", "wrapped", "E: wrapped\nCaused by: Timeout"),
		NewFailure("E", "wrapped", "E: wrapped\nCaused by: NullPointer"),
		goFailure("a_test.go:5: slow\n"),
		goFailure("a_test.go:5: slow\na_test.go:9: wrong total\n"),
	} {
		if signature := failure.Signature(); seen[signature] {
			t.Errorf("%q stands for two failures", signature)
		} else {
			seen[signature] = true
		}
	}
}

// Users' files hold these texts.
func TestSignaturesKeepTheirForm(t *testing.T) {
	t.Parallel()
	for want, failure := range map[string]*Failure{
		"a.TimeoutException: waited <duration> in p.ATest.lambda$m": javaFailure("a.TimeoutException: waited 3 seconds", "lambda$m$0", 7),
		"AssertionError at ATest.java:7":                            javaFailure("AssertionError", "m", 7),
		"a_test.go: got <n>, want 100":                              goFailure("=== RUN   TestA\n    a_test.go:5: got 98, want 100\n--- FAIL: TestA (0.00s)\n"),
		"assert <n> == 42":                                          NewFailure("", "assert 41 == 42", "a.py:3: AssertionError"),
	} {
		if got := failure.Signature(); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestDiagnostics(t *testing.T) {
	t.Parallel()
	for log, want := range map[string]string{
		"[ERROR] /a/B.java:[3,9] cannot find symbol\n  symbol:   method c()\n[ERROR] /a/B.java:[3,9] cannot find symbol\n[ERROR]   symbol:   method c()": "/a/B.java:3 cannot find symbol\nsymbol: method c()",
		"src/B.java:4: error: ';' expected":                   "src/B.java:4 ';' expected",
		"# p\n./a.go:5:2: undefined: x":                       "./a.go:5 undefined: x",
		"a.ts(6,1): error TS2304: Cannot find name 'x'.":      "a.ts:6 TS2304: Cannot find name 'x'.",
		"error[E0425]: cannot find `x`\n --> src/lib.rs:7:5":  "src/lib.rs:7 cannot find `x`",
		"warning: unused\n --> src/lib.rs:7:5\na.go:3: a log": "",
		"[WARNING] /a/B.java:[3,9] deprecated":                "",
	} {
		got := ""
		for _, d := range Diagnostics(log) {
			got += fmt.Sprintf("%s:%d %s", d.File, d.Line, d.Message)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", log, got, want)
		}
	}
}
