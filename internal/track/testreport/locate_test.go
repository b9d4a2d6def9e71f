package testreport

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"neuroflake/internal/project/checkout"
)

func projectWith(t *testing.T, files map[string]string) *checkout.Checkout {
	t.Helper()
	project := &checkout.Checkout{Root: checkout.RootOf(t.TempDir())}
	for name, text := range files {
		file := project.Abs(name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return project
}

func TestPlace(t *testing.T) {
	t.Parallel()
	c := projectWith(t, map[string]string{"a/src/test/java/p/ATest.java": "", "b/src/test/java/p/ATest.java": "", "b/src/test/java/p/BTest.java": "",
		"py/pyproject.toml": "", "py/tests/test_y.py": ""})
	for _, test := range []struct {
		report, id string
		want       checkout.Place
	}{
		{"b/target/surefire-reports/r.xml", "p.ATest#one", checkout.Place{Module: "b", File: "b/src/test/java/p/ATest.java"}},
		{"artifacts/1/a/build/test-results/r.xml", "p.ATest#one", checkout.Place{Module: "a", File: "a/src/test/java/p/ATest.java"}},
		{"r.xml", "p.BTest$Inner#two", checkout.Place{Module: "b", File: "b/src/test/java/p/BTest.java"}},
		{"r.xml", "p.ATest#one", checkout.Place{}},
		{"c/target/r.xml", "p.Unknown#one", checkout.Place{Module: "c"}},
		{"r.xml", "tests.test_y.TestY#test_y", checkout.Place{Module: "py", File: "py/tests/test_y.py"}},
	} {
		locator := (&Report{Path: c.Abs(test.report), Dialect: JUnit}).Locator(c, "")
		if got := locator.Place(t.Context(), &Test{ID: test.id}); got != test.want {
			t.Errorf("%s in %s: %+v, want %+v", test.id, test.report, got, test.want)
		}
	}
}
