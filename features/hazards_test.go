package features

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestHazards compares the hazards and safeguards found in testdata with its `// want` comments.
func TestHazards(t *testing.T) {
	paths, _ := filepath.Glob("testdata/hazards/*.java")
	exercised := map[string]bool{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		wanted, found := map[string]bool{}, map[string]bool{}
		for i, line := range strings.Split(string(source), "\n") {
			_, rules, _ := strings.Cut(line, "// want ")
			for rule := range strings.FieldsSeq(rules) {
				wanted[fmt.Sprintf("%s:%d: %s", path, i+1, rule)], exercised[rule] = true, true
			}
		}
		for _, test := range extract(t, string(source)) {
			for _, fact := range test.Facts {
				if rule, _ := RuleByID(fact.Rule); rule.Kind != Usage {
					found[fmt.Sprintf("%s:%d: %s", path, fact.Span.Line, fact.Rule)] = true
				}
			}
		}
		reportMissing(t, "missed", wanted, found)
		reportMissing(t, "unexpected", found, wanted)
	}
	for _, rule := range Rules() {
		if rule.Kind != Usage && !exercised[rule.ID] {
			t.Errorf("no example of %s", rule.ID)
		}
	}
}

func reportMissing(t *testing.T, label string, all, present map[string]bool) {
	t.Helper()
	for _, finding := range slices.Sorted(maps.Keys(all)) {
		if !present[finding] {
			t.Errorf("%s: %s", label, finding)
		}
	}
}

func extract(t *testing.T, source string) []*Test {
	t.Helper()
	tests, err := Extract("Test.java", []byte(source), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return tests
}

// project analyses files given as path, source, path, source, and returns the tests by id.
func project(t *testing.T, options Options, files ...string) map[string]*Test {
	t.Helper()
	b := NewBuilder(options)
	for pair := range slices.Chunk(files, 2) {
		if _, err := b.Add(pair[0], []byte(pair[1])); err != nil {
			t.Fatal(err)
		}
	}
	index, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	tests := map[string]*Test{}
	for i := range index.Len() {
		tests[index.Entry(i).ID] = index.Test(i)
	}
	return tests
}

func factOf(test *Test, rule string) *Fact {
	if i := slices.IndexFunc(test.Facts, func(f Fact) bool { return f.Rule == rule }); i >= 0 {
		return &test.Facts[i]
	}
	return nil
}
