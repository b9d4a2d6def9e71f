package checkout

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"neuroflake/internal/track/testreport"
)

func project(t *testing.T) *Checkout {
	c := &Checkout{Root: RootOf(t.TempDir())}
	for name, text := range map[string]string{
		"a/src/test/java/p/ATest.java": "class ATest {\n  @Test void one() {}\n}",
		"b/src/test/java/p/ATest.java": "class ATest {\n\n  @Test void one() {}\n}",
		"b/src/test/java/p/BTest.java": "class BTest { class Inner {\n  void two() {}\n} }",
		"go/go.mod":                    "module example.com/m\n",
		"go/x/x_test.go":               "package x\nfunc TestX(t *testing.T) {}",
		"py/pyproject.toml":            "",
		"py/tests/test_y.py":           "class TestY:\n    def test_y(self): pass",
		"web/z.test.ts":                "describe('z', () => {\n  it('works well', () => {})\n})",
		"src/lib.rs":                   "mod tests {\n  fn adds() {}\n}",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(c.Abs(name)), 0o777), os.WriteFile(c.Abs(name), []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func TestPlace(t *testing.T) {
	c := project(t)
	for _, test := range []struct {
		report, id string
		want       Place
	}{
		{"b/target/surefire-reports/r.xml", "p.ATest#one", Place{"b", "b/src/test/java/p/ATest.java"}},
		{"artifacts/1/a/build/test-results/r.xml", "p.ATest#one", Place{"a", "a/src/test/java/p/ATest.java"}},
		{"r.xml", "p.BTest$Inner#two", Place{"b", "b/src/test/java/p/BTest.java"}},
		{"r.xml", "p.ATest#one", Place{}},
		{"c/target/r.xml", "p.Unknown#one", Place{Module: "c"}},
		{"r.xml", "tests.test_y.TestY#test_y", Place{"py", "py/tests/test_y.py"}},
	} {
		locator := c.Locator(&testreport.Report{Path: c.Abs(test.report), Dialect: testreport.JUnit}, "")
		if got := locator.Place(t.Context(), &testreport.Test{ID: test.id}); got != test.want {
			t.Errorf("%s in %s: %+v, want %+v", test.id, test.report, got, test.want)
		}
	}
}

func TestDeclaration(t *testing.T) {
	c := project(t)
	for id, want := range map[string]Declaration{
		"p.ATest#one":                {"b/src/test/java/p/ATest.java", 3},
		"p.BTest#inherited":          {"b/src/test/java/p/BTest.java", 0},
		"example.com/m/x#TestX":      {"go/x/x_test.go", 2},
		"example.com/m/x#TestGone":   {},
		"tests.test_y.TestY#test_y":  {"py/tests/test_y.py", 2},
		"web/z.test.ts#z works well": {"web/z.test.ts", 2},
		"z#z works well":             {"web/z.test.ts", 2},
		"crate#tests::adds":          {"src/lib.rs", 2},
	} {
		if got := c.Declaration(t.Context(), id, Place{Module: "b"}); got != want {
			t.Errorf("%s: %+v, want %+v", id, got, want)
		}
	}
}

func TestFlagsOutrankTheCI(t *testing.T) {
	env := map[string]string{"GITHUB_SHA": "abc", "GITHUB_HEAD_REF": "topic", "GITHUB_REF_NAME": "7/merge", "GITHUB_RUN_ID": "9", "GITHUB_RUN_ATTEMPT": "2"}
	got := project(t).Origin(t.Context(), Origin{Commit: "def"}, func(name string) string { return env[name] }, nil)
	if got.Commit != "def" || got.Branch != "topic" || got.Run != "9.2" || got.Guessed {
		t.Errorf("%+v", got)
	}
}
