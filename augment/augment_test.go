package augment

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"neuroflake/features"
)

// fixtures are the sources that the rewriting is tested on.
const fixtures = "../internal/lang/java/perturb/testdata"

func apply(t testing.TB, source, form string, options Options) string {
	t.Helper()
	parsed, err := Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	result, err := parsed.Apply(form, options)
	if err != nil {
		t.Fatal(err)
	}
	return string(result.Source)
}

func TestEachCauseSteersTheDecoys(t *testing.T) {
	t.Parallel()
	methods := strings.Repeat("void t() { go(); }\n", 20)
	for _, label := range features.Causes() {
		if apply(t, methods, "log-text", Options{Label: label}) == apply(t, methods, "log-text", Options{Label: features.NonFlaky}) {
			t.Errorf("the decoys do not know the cause %s", label)
		}
	}
}

func TestSavedFormsGiveOneResult(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile(fixtures + "/HazardsTest.java")
	if err != nil {
		t.Fatal(err)
	}
	source := string(content)
	saved := "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n") + " \r\n"
	if apply(t, saved, "all-removable", Options{}) != apply(t, source, "all-removable", Options{})+" \n" {
		t.Error("a byte-order mark, CRLF or a blank line changes the result")
	}
}

func TestLookupGivesThePublicGroups(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]Group{"print": Training, "print+rename": Removable, "rewrite-loop": Surviving} {
		if got, err := Lookup(name); err != nil || got.Group != want {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestTrainingSharesFollowThePaper(t *testing.T) {
	t.Parallel()
	for label, want := range map[features.Class]float64{features.NonFlaky: 0.5, features.Time: 0.95} {
		const samples = 500
		copies := 0
		for i := range samples {
			source := fmt.Sprintf("void t() { check%d(); }", i)
			if perturbed, ok := ForTraining([]byte(source), Options{Seed: 1, Label: label}); ok && string(perturbed) != source {
				copies++
			}
		}
		if got := float64(copies) / samples; got < want-0.05 || got > want+0.045 {
			t.Errorf("%s: %.2f of the samples got a copy, want about %.2f", label, got, want)
		}
	}
}
