package triage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/sqlite"
	"neuroflake/internal/track/testreport"
)

const (
	cart     = "src/main/java/p/Cart.java"
	cartTest = "src/test/java/p/CartTest.java"
	clock    = "src/main/java/p/Clock.java"

	wrongTotal = "java.lang.AssertionError: expected:<30> but was:<13>\n\tat p.CartTest.totals(CartTest.java:5)"
	refused    = "java.net.ConnectException: Connection refused\n\tat p.CartTest.totals(CartTest.java:4)"
	race       = "java.lang.Error: WARNING: ThreadSanitizer: data race\n\tat p.CartTest.totals(CartTest.java:4)"
	unresolved = "[ERROR] Failed to execute goal on project a: Could not resolve dependencies for project p:a:jar:1: Could not find artifact p:pay-api:jar:2.1"
	noTotal    = cartTest + ":5: error: cannot find symbol\n  symbol:   method total()"
)

// scene is a git repository and a history in which a failure happens.
type scene struct {
	t       *testing.T
	dir, db string
	runs    int
}

func newScene(t *testing.T) *scene {
	s := &scene{t: t, dir: t.TempDir(), db: filepath.Join(t.TempDir(), "h.db")}
	s.git("init", "-q")
	s.write(cart, "package p;\nclass Cart {\n    int total() {\n        return 10 * 3;\n    }\n}\n")
	s.write(clock, "package p;\nclass Clock {\n    int hour = 1;\n}\n")
	s.write(cartTest, "package p;\nclass CartTest {\n    @Test void totals() {\n        Cart cart = new Cart();\n        assertEquals(30, cart.total());\n    }\n\n"+
		"    @Test void other() {\n        assertTrue(true);\n    }\n}\n")
	return s.commit("Start")
}

func (s *scene) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) git(args ...string) {
	cmd := exec.Command("git", append([]string{"-C", s.dir, "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("git %v: %s", args, out)
	}
}

func (s *scene) write(file, text string) *scene {
	path := filepath.Join(s.dir, file)
	s.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
	return s
}

func (s *scene) edit(file, old, replacement string) *scene {
	text, err := os.ReadFile(filepath.Join(s.dir, file))
	if err != nil || !strings.Contains(string(text), old) {
		s.t.Fatalf("%s lacks %q: %v", file, old, err)
	}
	return s.write(file, strings.Replace(string(text), old, replacement, 1))
}

func (s *scene) commit(subject string) *scene {
	s.git("add", "-A")
	s.git("commit", "-qm", subject)
	return s
}

func (s *scene) breakSource() *scene { return s.edit(cart, "10 * 3", "10 + 3") }

func (s *scene) report(trace string) *testreport.Report {
	attempt := testreport.Attempt{Outcome: core.Passed}
	if trace != "" {
		attempt = testreport.Attempt{Outcome: core.Failed, Failure: testreport.NewFailure("", "", trace)}
	}
	return &testreport.Report{Digest: trace, Tests: []*testreport.Test{{ID: "p.CartTest#totals", Attempts: []testreport.Attempt{attempt}}}}
}

func (s *scene) open() (*checkout.Checkout, checkout.Origin, history.Store) {
	ctx := s.t.Context()
	project, err := checkout.Open(ctx, s.dir)
	s.check(err)
	db, err := sqlite.Create(ctx, s.db)
	s.check(err)
	s.t.Cleanup(func() { db.Close() })
	return project, project.Origin(ctx, checkout.Origin{}, func(string) string { return "" }, nil), db
}

// ran records one run for each trace. An empty one is a pass.
func (s *scene) ran(traces ...string) *scene {
	project, origin, db := s.open()
	for _, trace := range traces {
		s.runs++
		origin.Run, origin.Guessed = fmt.Sprint(s.runs), false
		_, err := db.Import(s.t.Context(), history.Stream(history.NewIngestion(project, origin, "").Convert(s.t.Context(), s.report(trace))))
		s.check(err)
	}
	return s
}

func (s *scene) triage(failure string, rerun RerunFunc) Failure {
	ctx := s.t.Context()
	project, origin, db := s.open()
	triage := &Triage{Project: project, Origin: origin, Rerun: rerun, MaxReruns: 1}
	if strings.HasPrefix(failure, "java.") {
		triage.AddReport(ctx, s.report(failure))
	} else {
		triage.AddLog("log", failure)
	}
	records, err := history.Lookup(ctx, db, triage.IDs())
	s.check(err)
	doc, err := triage.Run(ctx, records)
	if s.check(err); len(doc.Failures) == 0 {
		s.t.Fatal("no failure was found")
	}
	return doc.Failures[0]
}

func TestTree(t *testing.T) {
	t.Parallel()
	tenPasses := make([]string, 10)
	for name, c := range map[string]struct {
		setUp   func(s *scene)
		failure string
		want    Label
		reason  string
	}{
		"nothing changed": {func(*scene) {}, wrongTotal, Uncertain, "neither"},
		"source changed":  {func(s *scene) { s.breakSource() }, wrongTotal, RealBug, "uncommitted"},
		"source, then a comment and another test": {func(s *scene) {
			s.breakSource().commit("a").edit(cartTest, "total());", "total()); // sum").edit(cartTest, "(true)", "(!false)").commit("b")
		}, wrongTotal, RealBug, "Cart.java changed"},
		"assertion changed": {func(s *scene) { s.edit(cartTest, "30", "31").commit("a") }, wrongTotal, TestBug, "failing assertion"},
		"assertion moved by a later edit": {func(s *scene) {
			s.edit(cartTest, "30", "31").edit(cartTest, "package p;\n", "\n\npackage p;\n").commit("a").edit(cartTest, "\n\npackage", "package").commit("b")
		}, wrongTotal, TestBug, "failing assertion"},
		"both changed":           {func(s *scene) { s.breakSource().edit(cartTest, "30", "31") }, wrongTotal, Uncertain, "both"},
		"source, then assertion": {func(s *scene) { s.breakSource().commit("a").edit(cartTest, "30", "31") }, wrongTotal, Uncertain, "shortly before"},
		"source, a pass, then assertion": {func(s *scene) {
			s.edit(cart, "10 * 3", "3 * 10").commit("a").ran("").edit(cartTest, "30", "31")
		}, wrongTotal, TestBug, "failing assertion"},
		"new assertion": {func(s *scene) { s.edit(cartTest, "Cart();\n", "Cart();\n        assertNull(cart);\n") }, wrongTotal, Uncertain, "is new"},
		"new value": {func(s *scene) {
			s.edit(cart, "10 * 3", "30").commit("a").ran("").edit(cart, "30", "13")
		}, wrongTotal, Uncertain, "may be meant"},

		"renamed": {func(s *scene) { s.edit(cart, "total", "sum").commit("a") }, noTotal, TestBug, "renamed to sum"},
		"renamed, three tests left": {func(s *scene) {
			s.write("src/test/java/p/BTest.java", "cart.total();").write("src/test/java/p/CTest.java", "cart.total();").commit("a").edit(cart, "total", "sum")
		}, noTotal, RealBug, "unfinished refactoring"},
		"renamed, a caller left": {func(s *scene) {
			s.edit(clock, "= 1", "= cart.total()").commit("a").edit(cart, "total", "sum")
		}, noTotal, RealBug, "Clock.java still uses"},
		"removed":                 {func(s *scene) { s.write(cart, "class Cart {}").commit("Tidy") }, noTotal, Uncertain, "whether that was meant"},
		"removed on purpose":      {func(s *scene) { s.write(cart, "class Cart {}").commit("Remove total") }, noTotal, TestBug, "on purpose"},
		"source does not compile": {func(*scene) {}, cart + ":4: error: ';' expected", RealBug, "does not compile"},

		"service down":                  {func(s *scene) { s.breakSource() }, refused, Environment, "unreachable"},
		"service down, address changed": {func(s *scene) { s.edit(cart, "10 * 3", "connect(8081)") }, refused, Uncertain, "can cause that"},

		"no Docker": {func(s *scene) { s.breakSource() },
			"java.lang.IllegalStateException: Previous attempts to find a Docker environment failed. Will not retry.", Environment, "Docker"},
		"service down after a release": {func(s *scene) {
			s.write("pom.xml", "<version>1-SNAPSHOT</version>").git("add", "-A")
			s.git("commit", "-q", "--amend", "-m", "Start")
			s.edit("pom.xml", "-SNAPSHOT", "").commit("[maven-release-plugin] prepare release 1")
		}, refused, Environment, "no recent change"},
		"dependency upgraded": {func(s *scene) {
			s.write("pom.xml", "<version>1</version>").commit("a").ran("").edit("pom.xml", "1", "2").commit("Upgrade")
		}, wrongTotal, RealBug, "pom.xml changed"},

		"unresolved dependency": {func(s *scene) { s.edit(cart, "10 * 3", "execute(connect(8081))") }, unresolved, Environment, "no manifest changed"},
		"unresolved in Gradle": {func(s *scene) { s.breakSource() },
			"Execution failed for task ':c:test'.\n> Could not resolve all files for configuration ':c:testRuntimeClasspath'.\n   > Could not find p:pay-api:2.1.", Environment, "dependency"},
		"unresolved, just declared": {func(s *scene) {
			s.breakSource().write("pom.xml", "<artifactId>pay-api</artifactId>").commit("a")
		}, unresolved, RealBug, "pom.xml began to ask"},
		"unresolved, another declared": {func(s *scene) { s.write("pom.xml", "<artifactId>tax-api</artifactId>").commit("a") }, unresolved, Uncertain, "pom.xml changed"},
		"unresolved, no network": {func(s *scene) { s.write("pom.xml", "<artifactId>pay-api</artifactId>").commit("a") },
			unresolved + ": Connection refused", Environment, "unreachable"},

		"race that passed on a retry": {func(s *scene) { s.ran("") }, race + "\n\tat p.Cart.total(Cart.java:4)", RealBug, "data race"},
		"race within the test":        {func(s *scene) { s.ran("") }, race, TestBug, "data race"},

		"known flake":                 {func(s *scene) { s.ran("", wrongTotal).edit(clock, "1", "2").commit("a") }, wrongTotal, Environment, "known flake"},
		"flake of another kind":       {func(s *scene) { s.ran("", refused).breakSource().commit("a") }, wrongTotal, RealBug, "Cart.java changed"},
		"known flake, source changed": {func(s *scene) { s.ran("", wrongTotal).breakSource().commit("a") }, wrongTotal, Uncertain, "not passed since"},
		"flaky since a source change": {func(s *scene) {
			s.ran(tenPasses...).breakSource().commit("a").ran("", wrongTotal).edit(clock, "1", "2").commit("b")
		}, wrongTotal, RealBug, "10 runs in a row"},
		"flaky since another change": {func(s *scene) {
			s.ran(tenPasses...).edit(clock, "1", "2").commit("a").ran("", wrongTotal)
		}, wrongTotal, Environment, "same code"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			c.setUp(s)
			if got := s.triage(c.failure, nil); got.Label != c.want || !strings.Contains(strings.Join(got.Reasons, "\n"), c.reason) {
				t.Errorf("%s %v %q, want %s because of %q", got.Label, got.Confidence, got.Reasons, c.want, c.reason)
			}
		})
	}
}

func TestARerunSettlesADoubt(t *testing.T) {
	t.Parallel()
	rerun := func(failure *testreport.Failure, err error) RerunFunc {
		return func(context.Context, string, string) (*testreport.Failure, error) { return failure, err }
	}
	s := newScene(t).ran("", wrongTotal).breakSource().commit("a")
	for want, run := range map[Label]RerunFunc{
		Environment: rerun(nil, nil),
		RealBug:     rerun(testreport.NewFailure("", "", wrongTotal), nil),
		Uncertain:   rerun(nil, errors.New("not found")),
	} {
		if got := s.triage(wrongTotal, run); got.Label != want {
			t.Errorf("%s %q, want %s", got.Label, got.Reasons, want)
		}
	}
}

func TestOtherLanguages(t *testing.T) {
	t.Parallel()
	const rust = "pub fn total() -> i32 {\n    10 * 3\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn totals() {\n        assert_eq!(super::total(), 30);\n    }\n}\n"
	const cargoLog = "     Running unittests src/lib.rs (target/debug/deps/cart-0123456789abcdef)\n---- tests::totals stdout ----\n" +
		"thread 'tests::totals' panicked at src/lib.rs:9:9:\nassertion `left == right` failed\n\nfailures:\n"
	for _, c := range []struct {
		file, text, old, replacement, log string
		want                              Label
	}{
		{"src/lib.rs", rust, "*", "+", cargoLog, RealBug},
		{"src/lib.rs", rust, "30", "31", cargoLog, TestBug},
		{"src/lib.rs", rust, "fn total(", "fn sum(", "error[E0425]: cannot find function `total` in module `super`\n --> src/lib.rs:9:27", TestBug},
		{"src/a.ts", "export function total() {\n}\n", "total", "sum", "src/a.test.ts(1,10): error TS2305: Module './a' has no exported member 'total'.", TestBug},
		{"requirements.txt", "left-pad\nsix\n", "six", "six==1", "ModuleNotFoundError: No module named 'left_pad'", Environment},
		{"app.py", "import os\n", "os", "oss", "ModuleNotFoundError: No module named 'oss'", RealBug},
	} {
		s := newScene(t).write(c.file, c.text).commit("a").edit(c.file, c.old, c.replacement)
		if got := s.triage(c.log, nil); got.Label != c.want {
			t.Errorf("%s with %q: %s %q, want %s", c.file, c.replacement, got.Label, got.Reasons, c.want)
		}
	}
}

func FuzzParseChanges(f *testing.F) {
	f.Add([]byte("\x01abc Subject\ndiff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1,2 +1 @@\n-def a():\n--- b\n+@x\n"))
	f.Fuzz(func(t *testing.T, patch []byte) {
		for _, file := range []string{"A.java", "a.py", "a.rs"} {
			s := newSource(file, string(patch))
			for line := range min(len(s.lines), 50) {
				if block := s.enclosing(line + 1); !block.has(line+1) || block.last > len(s.tokens()) {
					t.Errorf("line %d of %s lies in %v", line+1, file, block)
				}
			}
		}
		for _, change := range parseChanges(patch) {
			for _, file := range change.files {
				change.weigh(file)
				file.linesBefore([]int{1, 2, 9})
			}
		}
	})
}
