package checkout

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func project(t *testing.T) *Checkout {
	c := &Checkout{Root: RootOf(t.TempDir())}
	for name, text := range map[string]string{
		"a/src/test/java/p/ATest.java": "class ATest {\n  @Test void one() {}\n}",
		"b/src/test/java/p/ATest.java": "class ATest {\n\n  @Test void one() {}\n}",
		"b/src/test/java/p/BTest.java": "class BTest { class Inner {\n  void two() {}\n} }",
		"go/go.mod":                    "// module other\nmodule \"example.com/m\" // ours\n",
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

func TestDeclaration(t *testing.T) {
	t.Parallel()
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
	t.Parallel()
	env := map[string]string{"GITHUB_SHA": "abc", "GITHUB_HEAD_REF": "topic", "GITHUB_REF_NAME": "7/merge", "GITHUB_RUN_ID": "9", "GITHUB_RUN_ATTEMPT": "2"}
	got := project(t).Origin(t.Context(), Origin{Commit: "def"}, func(name string) string { return env[name] }, nil)
	if got.Commit != "def" || got.Branch != "topic" || got.Run != "9.2" || got.Guessed {
		t.Errorf("%+v", got)
	}
}
