package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/analysis/rules"
	"neuroflake/internal/lang/languages"
)

const (
	page = "../../../docs/rules.md"
	// generatedFrom begins the part of the page that is generated.
	generatedFrom = "<!-- The rest of this page is generated: UPDATE=1 go test ./internal/analysis/rules -->\n"
)

var sections = []struct {
	kind        rules.Kind
	title, lead string
}{
	{rules.Hazard, "Hazards", "A hazard can only raise the risk. Its prior is what it adds to the score before training; [its precision](#measured-precision) is below."},
	{rules.Safeguard, "Safeguards", "A safeguard takes the place of the hazard that it prevents, and can only lower the risk."},
	{rules.Usage, "Usages", "A usage records a family of APIs, in the test, its fixtures or the code under test. None is a fault in itself."},
}

// examples returns the name of a rule's fixture: the Java one, unless only another language needs the rule.
func examples(rule *rules.Rule) string {
	paths, _ := filepath.Glob(filepath.Join("testdata", stem(rule)+".*"))
	if len(paths) == 0 || slices.Contains(paths, filepath.Join("testdata", stem(rule)+".java")) {
		return stem(rule) + ".java"
	}
	return filepath.Base(paths[0])
}

func reference() string {
	var text strings.Builder
	dialect := languages.Default.Dialect()
	for _, section := range sections {
		fmt.Fprintf(&text, "\n## %s\n\n%s\n\n", section.title, section.lead)
		if section.kind == rules.Hazard {
			text.WriteString("| Rule | Cause | Meaning | Usual fix | Prior |\n|---|---|---|---|--:|\n")
		} else {
			text.WriteString("| Rule | Cause | Meaning |\n|---|---|---|\n")
		}
		for _, rule := range rules.All {
			if rule.Kind != section.kind {
				continue
			}
			fmt.Fprintf(&text, "| [`%s`](../internal/analysis/rules/testdata/%s) | %s | %s |", rule.ID, examples(rule), rule.Class, rules.Worded(rule.Summary, dialect))
			if rule.Kind == rules.Hazard {
				fmt.Fprintf(&text, " %s | %g |", rules.Worded(rule.Fix, dialect), rule.Prior.Risk)
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}

func TestThePageListsTheRules(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	written, generated, found := strings.Cut(string(text), generatedFrom)
	want := reference() + precisionTable(t)
	switch {
	case !found:
		t.Fatalf("%s lacks the line %s", page, generatedFrom)
	case generated == want:
	case os.Getenv("UPDATE") == "":
		t.Errorf("%s is out of date; run this test with UPDATE=1", page)
	default:
		if err := os.WriteFile(page, []byte(written+generatedFrom+want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
