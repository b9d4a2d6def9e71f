package golang_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/core"
	"neuroflake/internal/testutil/archivetest"
)

// analyse returns the tests in files, of which no other is on disk unless root is given.
func analyse(t testing.TB, root string, files ...txtar.File) []*features.Test {
	t.Helper()
	return archivetest.Tests(t, root, files)
}

func fixtures(t testing.TB) map[string][]txtar.File {
	paths, _ := filepath.Glob("testdata/*.txtar")
	archives := map[string][]txtar.File{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		archives[filepath.Base(path)] = archive.Files
	}
	if len(archives) == 0 {
		t.Fatal("no fixtures")
	}
	return archives
}

// A test's first line says what it gets: "want" names its definite findings, "hint" one that only ranks, and "lacks" a rule that must not match at all.
var expectation = regexp.MustCompile(`(?m)^func (\w+)\(.*// (want|hint|lacks) (.+)$`)

func rulesOf(test *features.Test) (definite, all []string) {
	for _, finding := range test.Findings {
		if all = append(all, finding.Rule); finding.Definite {
			definite = append(definite, finding.Rule)
		}
	}
	slices.Sort(definite)
	return slices.Compact(definite), all
}

func TestFixtures(t *testing.T) {
	t.Parallel()
	for name, files := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			expected := map[string][]string{}
			for _, file := range files {
				for _, match := range expectation.FindAllStringSubmatch(string(file.Data), -1) {
					expected[match[1]] = match[2:]
				}
			}
			for _, test := range analyse(t, "", files...) {
				function := core.NameOf(test.ID)
				definite, all := rulesOf(test)
				verb, rules := "want", ""
				if e := expected[function]; e != nil {
					verb, rules = e[0], e[1]
				}
				delete(expected, function)
				if verb == "want" && strings.Join(definite, " ") != rules || verb != "want" && (len(definite) > 0 || slices.Contains(all, rules) != (verb == "hint")) {
					t.Errorf("%s: %s %q, but %q are definite among %q", function, verb, rules, definite, all)
				}
			}
			if len(expected) > 0 {
				t.Errorf("not found: %v", expected)
			}
		})
	}
}
