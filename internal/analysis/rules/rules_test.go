package rules_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/analysis/rules"
	"neuroflake/internal/lang/languages"
)

// analyse returns the tests in sources, which are given by path.
func analyse(t *testing.T, sources map[string]string) (tests []*features.Test) {
	t.Helper()
	builder := features.NewBuilder(features.Options{})
	for path, source := range sources {
		if info, err := builder.Add(path, []byte(source)); err != nil || info.ErrorLine != 0 {
			t.Fatalf("%s: syntax error on line %d, %v", path, info.ErrorLine, err)
		}
	}
	index, err := builder.Build()
	if err != nil {
		t.Fatal(err)
	}
	for i := range index.Len() {
		tests = append(tests, index.Test(i))
	}
	return tests
}

func stem(rule *rules.Rule) string { return strings.ReplaceAll(rule.ID, "-", "_") }

var expectation = regexp.MustCompile(`( want| root)+$`)

// readFixture returns the files of a rule's fixture, and their `// want` and `// root` comments as "file:line: word".
func readFixture(t *testing.T, rule *rules.Rule) (sources map[string]string, wanted map[string]bool) {
	t.Helper()
	sources, wanted = map[string]string{}, map[string]bool{}
	paths, _ := filepath.Glob(filepath.Join("testdata", stem(rule)+".*"))
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(path)
		sources[name] = string(source)
		for i, line := range strings.Split(string(source), "\n") {
			for _, word := range strings.Fields(expectation.FindString(line)) {
				wanted[fmt.Sprintf("%s:%d: %s", name, i+1, word)] = true
			}
		}
	}
	return sources, wanted
}

// matchesOf returns where a rule matches in a test, and each root cause that is not on the line of its match.
func matchesOf(rule *rules.Rule, test *features.Test) (places []string) {
	for _, fact := range test.Facts {
		if fact.Rule == rule.ID {
			places = append(places, fmt.Sprintf("%s:%d: want", fact.Span.File, fact.Span.Line))
		}
	}
	for _, finding := range test.Findings {
		if finding.Rule != rule.ID {
			continue
		}
		for _, occurrence := range finding.Occurrences {
			places = append(places, fmt.Sprintf("%s:%d: want", occurrence.At.File, occurrence.At.Line))
			if root := finding.Root; root.File != occurrence.At.File || root.Line != occurrence.At.Line {
				places = append(places, fmt.Sprintf("%s:%d: root", root.File, root.Line))
			}
		}
	}
	return places
}

func TestEachRuleAgainstItsFixture(t *testing.T) {
	t.Parallel()
	for _, rule := range rules.All {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			sources, wanted := readFixture(t, rule)
			found, lookAlikes := map[string]bool{}, 0
			for _, test := range analyse(t, sources) {
				places := matchesOf(rule, test)
				if len(places) == 0 {
					lookAlikes++
				}
				for _, place := range places {
					found[place] = true
				}
			}
			if len(wanted) == 0 || lookAlikes == 0 {
				t.Errorf("testdata/%s.* needs a true case and a harmless look-alike", stem(rule))
			}
			if !maps.Equal(found, wanted) {
				t.Errorf("found %q\nwant  %q", slices.Sorted(maps.Keys(found)), slices.Sorted(maps.Keys(wanted)))
			}
		})
	}
}

func TestEachRuleIsComplete(t *testing.T) {
	t.Parallel()
	for _, rule := range rules.All {
		if source, err := os.ReadFile(stem(rule) + ".go"); err != nil || !strings.Contains(string(source), `"`+rule.ID+`"`) {
			t.Errorf("%s is not defined in %s.go", rule.ID, stem(rule))
		}
		if rules.ByID(rule.ID) != rule || rule.Summary == "" {
			t.Errorf("%s is listed twice, or has no summary", rule.ID)
		}
		if isHazard := rule.Kind == rules.Hazard; isHazard != (rule.Fix != "") || isHazard != (rule.Prior.Risk > 0 && rule.Kind != rules.Usage) {
			t.Errorf("%s: a hazard, and only a hazard, has a fix and a prior risk; a usage may have the latter", rule.ID)
		}
		for _, part := range strings.Split(rule.Summary+rule.Fix, "{")[1:] {
			placeholder, _, _ := strings.Cut(part, "}")
			for _, language := range languages.All {
				if language.Dialect().Term(placeholder) == "" {
					t.Errorf("%s: %T has no term for {%s}", rule.ID, language, placeholder)
				}
			}
		}
	}
}

func TestEachFixtureHasItsRuleInTheList(t *testing.T) {
	t.Parallel()
	files, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		name, _, _ := strings.Cut(file.Name(), ".")
		if rules.ByID(strings.ReplaceAll(name, "_", "-")) == nil {
			t.Errorf("no rule in All belongs to testdata/%s", file.Name())
		}
	}
}
