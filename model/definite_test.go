package model

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"neuroflake/features"
)

const (
	bindsAPort     = "new ServerSocket(8080);"
	printsAHashSet = `assertEquals("[a, b]", new HashSet<>(tags()).toString());`
)

// withRuleExamples adds families in which a number of every ten tests with the statement are flaky.
func withRuleExamples(t *testing.T, examples []Example, statement string, cause features.Class, flakyOfTen int) []Example {
	test := method(t, statement)
	for family := range 12 {
		for i := range 10 {
			e := Example{Test: test, Label: features.NonFlaky, Family: fmt.Sprint(family), Origin: features.Rerun, Weight: 4}
			if i < flakyOfTen {
				e.Label, e.Weight = cause, 1
			}
			examples = append(examples, e)
		}
	}
	return examples
}

func TestADefiniteFindingIsAsRiskyAsItsRuleIsPrecise(t *testing.T) {
	t.Parallel()
	examples := withRuleExamples(t, inventedExamples(t, 12), bindsAPort, features.AsyncWait, 10)
	m := train(t, withRuleExamples(t, examples, printsAHashSet, features.UnorderedCollections, 0), preset(t, "default"))
	if p := predict(t, m, method(t, bindsAPort)); p.Risk < 0.8 || p.Class != features.AsyncWait {
		t.Errorf("a rule that was always right: %+v", p)
	}
	if risk := m.stored.Definite.ByRule["hash-order"]; risk > minPrecision {
		t.Errorf("a rule that was never right adds a risk of %v", risk)
	}
}

func TestAnUnmeasuredDefiniteRuleDecidesClassAndCause(t *testing.T) {
	t.Parallel()
	m := train(t, inventedExamples(t, 12), preset(t, "default"))
	// The words were learned for another cause, and for stable tests.
	for _, word := range []string{"cedar", "fern"} {
		p := predict(t, m, method(t, word+"(); "+bindsAPort))
		shown := slices.ContainsFunc(p.Evidence, func(e Evidence) bool { return e.Rule == "fixed-port" && e.Span.Line == 2 })
		if p.Class != features.AsyncWait || !shown || causes[floats.MaxIdx(p.Probabilities[:numCauses])] != p.Cause {
			t.Errorf("%s: %+v", word, p)
		}
	}
}

func TestTheCauseIsThatOfAHazardShown(t *testing.T) {
	t.Parallel()
	p := predict(t, defaultModel(t), method(t, "calendar.date(); clock.instant(); duration.hours(); Thread.sleep(5);"))
	if p.Cause != features.AsyncWait || !slices.ContainsFunc(p.Evidence, func(e Evidence) bool { return e.Rule == "fixed-sleep" }) {
		t.Errorf("got %+v", p)
	}
}

func TestRepairsTeachWhatLowersTheRisk(t *testing.T) {
	t.Parallel()
	examples, before, after := inventedExamples(t, 6), method(t, "gather();"), method(t, "gather(); tidy();")
	for family := range 20 {
		e := Example{Test: before, Label: features.Flaky, Family: fmt.Sprint("x", family), Set: "repairs"}
		examples = append(examples, e, Example{Test: after, Label: features.NonFlaky, Family: e.Family, Set: e.Set, Origin: features.Repaired})
	}
	for _, weight := range []float64{0, 5} {
		c := preset(t, "default")
		c.RepairWeight = weight
		m := train(t, examples, c)
		if lower := predict(t, m, after).Risk < predict(t, m, before).Risk; lower != (weight > 0) {
			t.Errorf("with a weight of %v, lower = %v", weight, lower)
		}
	}
}
