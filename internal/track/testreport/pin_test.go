package testreport

import (
	"fmt"
	"strings"
	"testing"
)

func pinned(t *testing.T, failure *Failure, file, source string) *Failure {
	t.Helper()
	failure.Pin(t.Context(), projectWith(t, map[string]string{file: source}), file)
	return failure
}

func TestABareAssertionKeepsItsSignatureWhenLinesMove(t *testing.T) {
	t.Parallel()
	const source = "class ATest {\n  @Test void m() {\n    assertTrue(warm()); // Soon.\n    assertTrue(full());\n    assertTrue(warm());\n  }\n}"
	at := func(line int, source string) *Failure {
		return pinned(t, javaFailure("AssertionError", "m", line), "src/p/ATest.java", source)
	}
	stored := []string{at(3, source).Signature()}
	if want := "AssertionError in p.ATest.m at assertTrue(warm());"; stored[0] != want {
		t.Errorf("%q, want %q", stored[0], want)
	}
	edited := "import p.B;\n" + strings.Replace(source, "{\n", "{\n  @Test void other() {\n    assertTrue(warm());\n  }\n", 1)
	for line, want := range map[int]bool{7: true, 8: false, 9: false} {
		if got := at(line, edited).Matches(stored); got != want {
			t.Errorf("the assertion on line %d matches: %v", line, got)
		}
	}
	if !at(3, strings.Replace(source, "(warm())", "(\n      warm()\n    )", 1)).Matches(stored) {
		t.Error("a wrapped assertion does not match")
	}
	if !at(3, source).Matches([]string{"AssertionError at ATest.java:3"}) {
		t.Error("the signature of release 1.0.0 does not match")
	}
}

func TestGoSignaturesLeaveOutWhatIsOnlyLogged(t *testing.T) {
	t.Parallel()
	const source = "func TestA(t *testing.T) {\n\tt.Logf(\"using %s\", name)\n\tt.Errorf(\"late\")\n\tt.Log(\"wrong total\")\n\tt.Fail()\n}"
	run := func(name, more string) *Failure {
		return pinned(t, goFailure(fmt.Sprintf("=== RUN   TestA\nstarted %s\n    a_test.go:2: using %[1]s\n    a_test.go:3: late\n%s", name, more)), "a_test.go", source)
	}
	stored := []string{run("brave_turing", "").Signature()}
	if stored[0] != "a_test.go: late" || !run("calm_noether", "").Matches(stored) {
		t.Errorf("%q depends on the log", stored[0])
	}
	for _, more := range []string{"    a_test.go:4: wrong total\n", "panic: boom\n", "        and wrong\n"} {
		if run("brave_turing", more).Matches(stored) {
			t.Errorf("%q is hidden", more)
		}
	}
	if !run("brave_turing", "").Matches([]string{"started brave_turing a_test.go: using brave_turing a_test.go: late"}) {
		t.Error("the signature of release 1.0.0 does not match")
	}
}

func TestOrderAndGeneratedNamesDoNotCount(t *testing.T) {
	t.Parallel()
	const jest = "expect(received).toEqual(expected) // deep equality\n\n- Expected  - %d\n+ Received  + %[1]d\n\n  Array [\n%s  ]"
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"expected: <[a, b, c]> but was: <[b, a, c]>", "expected: <[a, b, c]> but was: <[c, b, a]>", true},
		{"expected: <[a, b, c]> but was: <[b, a, c]>", "expected: <[a, b, c]> but was: <[b, a]>", false},
		{"open: {a=1, b=2}", "open: {b=2, a=1}", true},
		{"assert ['b', 'a', 'c'] == ['a', 'b', 'c']\nAt index 0 diff: 'b' != 'a'", "assert ['a', 'c', 'b'] == ['a', 'b', 'c']\nAt index 1 diff: 'c' != 'b'", true},
		{"assert [2, 1] == [1, 2]\nAt index 0 diff: 2 != 1", "assert [2, 1] == [1, 2]\nAt index 0 diff: 2 != 1\nfailed on teardown", false},
		{fmt.Sprintf(jest, 1, "-   1,\n    2,\n+   1,\n    3,\n"), fmt.Sprintf(jest, 2, "-   1,\n-   2,\n    3,\n+   2,\n+   1,\n"), true},
		{fmt.Sprintf(jest, 1, "-   1,\n    2,\n+   1,\n    3,\n"), fmt.Sprintf(jest, 1, "-   1,\n    2,\n+   4,\n    3,\n"), false},
		{"a_test.go:3: got [b a c], want [a b c]", "a_test.go:3: got [c a b], want [a b c]", true},
		{"a_test.go:3: bucket test-x7k2p9 is busy", "a_test.go:3: bucket test-qzkfhw is busy", true},
		{"a_test.go:3: no user_48213 in db 9f86d081", "a_test.go:3: no user_7754 in db 2c26b46b", true},
		{"a_test.go:3: queue order-items is busy", "a_test.go:3: queue order-totals is busy", false},
		{"a_test.go:3: status 500", "a_test.go:3: status 503", false},
	} {
		a, b := NewFailure("", c.a, "trace"), NewFailure("", c.b, "trace")
		if got := a.Signature() == b.Signature(); got != c.same || b.Matches([]string{a.Signature()}) != c.same {
			t.Errorf("%q and %q: same is %v", a.Signature(), b.Signature(), got)
		}
		if old := a.compose(steady(a.Message), ""); !a.Matches([]string{old}) {
			t.Errorf("%q, as release 1.0.0 stored it, does not match", old)
		}
	}
}
