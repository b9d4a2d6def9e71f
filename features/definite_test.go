package features

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each file in testdata/definite holds tests, their repairs and harmless look-alikes. A test's
// first line ends in a comment that names the rules of its definite findings, if it has any.
// The classes after the line that says so are the code under test.
func TestDefiniteFindingsAndTheirRepairs(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob("testdata/definite/*.java")
	if err != nil || len(paths) == 0 {
		t.Fatal("no fixtures: ", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			suite, code, _ := strings.Cut(string(source), "// The code under test.\n")
			lines := strings.Split(suite, "\n")
			tests := project(t, Options{}, "src/test/java/Suite.java", suite, "src/main/java/Code.java", code)
			if len(tests) != strings.Count(suite, "@Test ") {
				t.Fatalf("found %d tests", len(tests))
			}
			for id, test := range tests {
				var got []string
				for _, finding := range test.Findings {
					if finding.Definite {
						got = append(got, finding.Rule)
					}
				}
				slices.Sort(got)
				_, want, _ := strings.Cut(lines[test.Line-1], "{ // ")
				if got := strings.Join(slices.Compact(got), " "); got != want {
					t.Errorf("%s: got %q, want %q", id, got, want)
				}
			}
		})
	}
}
